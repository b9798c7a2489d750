package git

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Worktree is one entry of git's register of worktrees. Its directory may be gone.
type Worktree struct {
	Path   string
	GitDir string
}

func (r *Repo) registry() string { return filepath.Join(r.CommonDir, "worktrees") }

// Worktrees lists the main worktree, unless the repository is bare, then the
// linked ones. It reads git's register itself: `git worktree list` dies on an
// entry that another process is halfway through writing.
func (r *Repo) Worktrees() []Worktree {
	var worktrees []Worktree
	if !r.Bare {
		worktrees = append(worktrees, Worktree{Path: r.Main, GitDir: r.CommonDir})
	}
	entries, _ := os.ReadDir(r.registry())
	for _, entry := range entries {
		gitDir := filepath.Join(r.registry(), entry.Name())
		if link, _ := os.ReadFile(filepath.Join(gitDir, "gitdir")); len(link) > 0 {
			path := filepath.Dir(relativeTo(gitDir, strings.TrimSpace(string(link))))
			worktrees = append(worktrees, Worktree{Path: path, GitDir: gitDir})
		}
	}
	return worktrees
}

// WorktreeAt finds the register's entry for a directory.
func (r *Repo) WorktreeAt(path string) (Worktree, bool) {
	if tree, err := r.Tree(path); err == nil {
		return Worktree{Path: tree.Path, GitDir: tree.GitDir}, true
	}
	path = RealPath(path)
	for _, worktree := range r.Worktrees() {
		if RealPath(worktree.Path) == path {
			return worktree, true
		}
	}
	return Worktree{}, false
}

// Operation reports what the worktree is in the middle of.
func (w Worktree) Operation() Operation { return operationIn(w.GitDir) }

// Locked reports whether someone has asked git to keep the worktree.
func (w Worktree) Locked() bool {
	_, err := os.Stat(filepath.Join(w.GitDir, "locked"))
	return err == nil
}

// HeadRef names a worktree's HEAD from anywhere in the repository.
func (r *Repo) HeadRef(w Worktree) string {
	if w.GitDir == r.CommonDir {
		return "HEAD"
	}
	return "worktrees/" + filepath.Base(w.GitDir) + "/HEAD"
}

// Head gives the commit that a worktree is on, even if its directory is gone; "" if none.
func (r *Repo) Head(ctx context.Context, w Worktree) (string, error) {
	head, err := r.line(ctx, "rev-parse", "--quiet", "--verify", r.HeadRef(w)+"^{commit}")
	if exited(err, 1) {
		return "", nil
	}
	return head, err
}

// BranchOf gives the branch that a worktree has checked out, or is rebasing or bisecting.
func (r *Repo) BranchOf(ctx context.Context, w Worktree) (string, error) {
	file := filepath.Join(w.GitDir, "HEAD")
	if ref, err := os.Readlink(file); err == nil { // core.preferSymlinkRefs
		return BranchName(ref), nil
	}
	head, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	ref := strings.TrimPrefix(strings.TrimSpace(string(head)), "ref: ")
	if ref == BranchRef(".invalid") { // reftable keeps HEAD in its tables
		if ref, err = r.SymbolicRef(ctx, r.HeadRef(w)); exited(err, 128) {
			return "", nil // it was unregistered just now
		}
	}
	if branch := BranchName(ref); branch != "" || err != nil {
		return branch, err
	}
	return w.Operation().Branch, nil
}

// Holder finds the worktree that has a branch, or nil.
func (r *Repo) Holder(ctx context.Context, branch string) (*Worktree, error) {
	holds := func(w Worktree) (*Worktree, error) {
		if held, err := r.BranchOf(ctx, w); err != nil || held != branch {
			return nil, err
		}
		return &w, nil
	}
	// Nearly always the main tree, so do not read a register of hundreds for it.
	if !r.Bare {
		if holder, err := holds(Worktree{Path: r.Main, GitDir: r.CommonDir}); holder != nil || err != nil {
			return holder, err
		}
	}
	for _, worktree := range r.Worktrees() {
		if holder, err := holds(worktree); holder != nil || err != nil {
			return holder, err
		}
	}
	// An alias, such as master for main, moves the branch that it names.
	target, err := r.SymbolicRef(ctx, BranchRef(branch))
	if named := BranchName(target); named != "" {
		if tip, _ := r.Tip(ctx, named); tip != "" { // a loop of aliases has none
			return r.Holder(ctx, named)
		}
	}
	return nil, err
}

// Register adds a worktree at path, detached at a commit and with no files yet.
// Git's register has no lock of its own: callers take turns.
func (r *Repo) Register(ctx context.Context, path, commit string) (*Tree, error) {
	if _, err := r.write(ctx, "worktree", "add", "--quiet", "--no-checkout", "--detach", "--", path, commit); err != nil {
		return nil, err
	}
	return r.Tree(path)
}

// Relocate moves a worktree's directory.
func (r *Repo) Relocate(ctx context.Context, from, to string) (*Tree, error) {
	if _, err := r.write(ctx, "worktree", "move", "--", from, to); err != nil {
		return nil, err
	}
	return r.Tree(to)
}

// Relink gives a registered worktree its .git file back.
func (r *Repo) Relink(w Worktree) error {
	file, err := os.OpenFile(filepath.Join(w.Path, ".git"), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString("gitdir: " + w.GitDir + "\n")
	return errors.Join(err, file.Close())
}

// Excludes reports whether the repository's own ignore list has a pattern.
func (r *Repo) Excludes(pattern string) bool {
	content, _ := os.ReadFile(r.excludeFile())
	return slices.ContainsFunc(bytes.Split(content, []byte("\n")), func(line []byte) bool {
		return string(bytes.TrimSpace(line)) == pattern
	})
}

// Exclude adds a pattern to the ignore list that every worktree shares and no commit holds.
func (r *Repo) Exclude(pattern string) error {
	if r.Excludes(pattern) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(r.excludeFile()), 0o777); err != nil {
		return err
	}
	if content, _ := os.ReadFile(r.excludeFile()); len(content) > 0 && !bytes.HasSuffix(content, []byte("\n")) {
		pattern = "\n" + pattern
	}
	file, err := os.OpenFile(r.excludeFile(), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(pattern + "\n")
	return errors.Join(err, file.Close())
}

func (r *Repo) excludeFile() string { return filepath.Join(r.CommonDir, "info", "exclude") }
