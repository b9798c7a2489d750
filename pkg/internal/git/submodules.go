package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

const gitlinkMode = "160000"

// Gitlink is a path at which a commit of another repository belongs.
type Gitlink struct{ Path, Commit string }

// Gitlinks lists the index's, but for those in conflict.
func (t *Tree) Gitlinks(ctx context.Context) (links []Gitlink, err error) {
	out, err := t.read(ctx, "ls-files", "-z", "--stage", "--sparse")
	for _, entry := range fields(out, "\x00") {
		if rest, ok := strings.CutPrefix(entry, gitlinkMode+" "); ok {
			if commit, path, merged := strings.Cut(rest, " 0\t"); merged {
				links = append(links, Gitlink{Path: path, Commit: commit})
			}
		}
	}
	return links, err
}

// GitlinksAt lists a commit's.
func (t *Tree) GitlinksAt(ctx context.Context, commit string) (links []Gitlink, err error) {
	out, err := t.read(ctx, "ls-tree", "-r", "-d", "-z", commit)
	for _, entry := range fields(out, "\x00") {
		if rest, ok := strings.CutPrefix(entry, gitlinkMode+" commit "); ok {
			commit, path, _ := strings.Cut(rest, "\t")
			links = append(links, Gitlink{Path: path, Commit: commit})
		}
	}
	return links, err
}

// GitlinksSetBy lists those that commits add or move.
func (r runner) GitlinksSetBy(ctx context.Context, commits []string) (links []Gitlink, err error) {
	out, err := r.input(strings.Join(commits, "\n")+"\n").read(ctx, "diff-tree", "--stdin", "--no-commit-id", "--root",
		"-m", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none")
	for rest := fields(out, "\x00"); len(rest) >= 2; rest = rest[2:] {
		if meta := strings.Fields(rest[0]); len(meta) == 5 && meta[1] == gitlinkMode {
			links = append(links, Gitlink{Path: rest[1], Commit: meta[3]})
		}
	}
	return links, err
}

// Nested opens the repository that is checked out at a path in the worktree, or gives nil.
func (t *Tree) Nested(path string) *Tree {
	path = filepath.Join(t.Path, path)
	if info, err := os.Lstat(path); err != nil || !info.IsDir() {
		return nil
	}
	gitDir := linkedGitDir(path)
	if gitDir == "" {
		gitDir = filepath.Join(path, ".git")
	}
	if !isGitDir(gitDir) {
		return nil
	}
	return &Tree{runner: treeRunner(path), Path: path, GitDir: gitDir}
}

// isGitDir is false for a linked worktree's, which has no objects of its own.
func isGitDir(dir string) bool {
	head, err := os.Lstat(filepath.Join(dir, "HEAD"))
	_, noObjects := os.Stat(filepath.Join(dir, "objects"))
	return err == nil && !head.IsDir() && noObjects == nil
}

// ModulesDir holds the repositories of the worktree's submodules. Each worktree has its own.
func (t *Tree) ModulesDir() string { return filepath.Join(t.GitDir, "modules") }

// SubmoduleNames maps the paths in .gitmodules to their names.
func (t *Tree) SubmoduleNames(ctx context.Context) (map[string]string, error) {
	out, err := t.read(ctx, "config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	if err != nil && !exited(err, 1) {
		return nil, err
	}
	names := map[string]string{}
	for _, entry := range fields(out, "\x00") {
		key, path, _ := strings.Cut(entry, "\n")
		if name := strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path"); filepath.IsLocal(name) {
			names[path] = name
		}
	}
	return names, nil
}

// RegisterSubmodule puts a submodule's address in the config, unless it is there. Callers take turns.
func (r *Repo) RegisterSubmodule(ctx context.Context, t *Tree, path string) error {
	run := t.with("GIT_LITERAL_PATHSPECS=1")
	// With no remote, git would resolve a relative address against this worktree.
	if _, err := r.Tree(t.Path); err == nil && !r.HasRemote("origin") {
		run = run.configured("remote.origin.url=" + r.Main)
	}
	_, err := run.write(ctx, "submodule", "--quiet", "init", "--", path)
	return err
}

// SeedSubmodule makes a submodule's repository from another clone of it on
// this machine, with no network and no second copy of its objects.
func (t *Tree) SeedSubmodule(ctx context.Context, name string, from Module) error {
	return t.with("GIT_ALLOW_PROTOCOL=file").script(ctx, "clone", seedScript, name, from.GitDir, filepath.Join(t.ModulesDir(), name))
}

// seedScript leaves what a clone from the submodule's address would: none of the other's own branches.
const seedScript = `set -e
url=$(git config "submodule.$1.url")
rm -rf "$3.seed"
git -c clone.defaultRemoteName=origin clone --quiet --bare -- "$2" "$3.seed"
export GIT_DIR="$3.seed"
git update-ref --no-deref HEAD HEAD
git for-each-ref --format='delete %(refname)' refs/heads | git update-ref --stdin
git fetch --quiet --no-tags --no-auto-maintenance --update-shallow "$2" '+refs/remotes/origin/*:refs/remotes/origin/*' '+HEAD:` + keptRefs + `seed'
git config remote.origin.url "$url"
git config remote.origin.fetch '+refs/heads/*:refs/remotes/origin/*'
git config core.bare false
mv "$3.seed" "$3"`

// CloneSubmodule checks out a registered submodule that is empty, cloning it if
// need be. It passes over one that is set to update = none.
func (t *Tree) CloneSubmodule(ctx context.Context, path string) error {
	_, err := t.unattended().with("GIT_LITERAL_PATHSPECS=1").writeOnce(ctx, "submodule", "--quiet", "update", "--no-fetch", "--", path)
	return err
}

// HeadCommit is the commit that the worktree is on, or "".
func (t *Tree) HeadCommit(ctx context.Context) string {
	head, _ := t.line(ctx, "rev-parse", "--quiet", "--verify", "HEAD^{commit}")
	return head
}

// IsCheckedOut is false for a clone that never got as far as its files.
func (t *Tree) IsCheckedOut() bool {
	_, err := os.Stat(filepath.Join(t.GitDir, "index"))
	return err == nil
}

// SwitchTo detaches the worktree at a commit. It overwrites nothing, not even an ignored file.
func (t *Tree) SwitchTo(ctx context.Context, commit string) error {
	_, err := t.write(ctx, "checkout", "--quiet", "--detach", "--no-overwrite-ignore", commit, "--")
	return err
}

// Connect ties a submodule's files, at a path in the worktree, to its repository.
func (t *Tree) Connect(ctx context.Context, path, gitDir string) error {
	dir := filepath.Join(t.Path, path)
	there, err := filepath.Rel(dir, gitDir)
	if err != nil {
		return err
	}
	back, _ := filepath.Rel(gitDir, dir)
	_ = os.Remove(filepath.Join(dir, ".git")) // it may be a hard link to a saved file
	if err := os.WriteFile(filepath.Join(dir, ".git"), []byte("gitdir: "+there+"\n"), 0o666); err != nil {
		return err
	}
	_, err = t.write(ctx, "config", "--file", filepath.Join(gitDir, "config"), "core.worktree", back)
	return err
}
