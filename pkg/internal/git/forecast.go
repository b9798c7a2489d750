package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Scratch is the repository with a temporary place for new objects, so that
// trying merges out leaves nothing in it.
type Scratch struct {
	*Repo

	objects string
}

// NewScratch makes a Scratch, which the caller must Close.
func (r *Repo) NewScratch() (*Scratch, error) {
	objects, err := os.MkdirTemp("", "git-arbor-scratch-")
	if err != nil {
		return nil, err
	}
	repo := *r
	repo.runner = r.with("GIT_OBJECT_DIRECTORY=" + objects)
	s := &Scratch{Repo: &repo, objects: objects}
	if err = os.Mkdir(filepath.Join(objects, "info"), 0o700); err == nil {
		err = os.WriteFile(filepath.Join(objects, "info", "alternates"), []byte(filepath.Join(r.CommonDir, "objects")+"\n"), 0o600)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close deletes every object made in the Scratch.
func (s *Scratch) Close() { _ = os.RemoveAll(s.objects) }

// TreeOfFiles makes a tree of a worktree's files as they are now, untracked
// ones included, through a copy of its index.
func (s *Scratch) TreeOfFiles(ctx context.Context, t *Tree) (string, error) {
	index := filepath.Join(s.objects, "index-"+filepath.Base(t.GitDir))
	if err := copyIndex(filepath.Join(t.GitDir, "index"), index); err != nil {
		return "", err
	}
	run := t.with("GIT_OBJECT_DIRECTORY="+s.objects, "GIT_INDEX_FILE="+index).
		configured("core.splitIndex=false", "core.fsmonitor=false", "core.safecrlf=false", "core.hooksPath="+os.DevNull)
	// Exit 1 is for what could not be added, such as an empty repository inside.
	if _, err := run.read(ctx, "add", "--all", "--sparse", "--ignore-errors"); err != nil && !exited(err, 1) {
		return "", err
	}
	return run.line(ctx, "write-tree")
}

// copyIndex keeps the index's time, by which git knows which entries to distrust.
func copyIndex(from, to string) error {
	info, statErr := os.Stat(from)
	data, readErr := os.ReadFile(from)
	if err := errors.Join(statErr, readErr); err != nil {
		return err
	}
	if err := os.WriteFile(to, data, 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

// TrialMerge is two commits to merge in memory, and what came of it.
type TrialMerge struct {
	Ours, Theirs string

	Tree      string
	Conflicts []string
}

// Try fills in the outcome of each merge, all in one process where git can.
func (s *Scratch) Try(ctx context.Context, merges []*TrialMerge) (err error) {
	if len(merges) > 1 && !strings.HasPrefix(s.Version, "2.38.") {
		err = s.tryTogether(ctx, merges)
	} else {
		for i := 0; i < len(merges) && err == nil; i++ {
			merges[i].Tree, merges[i].Conflicts, err = s.MergeTrees(ctx, merges[i].Ours, merges[i].Theirs)
		}
	}
	for _, m := range merges {
		// Git moves a file aside, to "name~side", when a directory is in its way.
		for i, path := range m.Conflicts {
			m.Conflicts[i] = strings.TrimSuffix(strings.TrimSuffix(path, "~"+m.Ours), "~"+m.Theirs)
		}
		slices.Sort(m.Conflicts)
		m.Conflicts = slices.Compact(m.Conflicts)
	}
	return err
}

func (s *Scratch) tryTogether(ctx context.Context, merges []*TrialMerge) error {
	var pairs strings.Builder
	for _, m := range merges {
		pairs.WriteString(m.Ours + " " + m.Theirs + "\n")
	}
	out, err := s.input(pairs.String()).read(ctx, "merge-tree", "--stdin", "--name-only", "--no-messages", "--allow-unrelated-histories")
	if err != nil {
		return err
	}
	outcomes := fields(out, "\x00\x00")
	if len(outcomes) != len(merges) {
		return fmt.Errorf("git merge-tree answered %d merges of %d", len(outcomes), len(merges))
	}
	for i, outcome := range outcomes {
		if entries := strings.Split(outcome, "\x00"); len(entries) >= 2 { // the status, the tree, the conflicts
			merges[i].Tree, merges[i].Conflicts = entries[1], entries[2:]
		}
	}
	return nil
}
