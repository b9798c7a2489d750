package arbor

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/replica"
)

const (
	// copyStage, in a new worktree, holds copies until they are whole.
	copyStage = ".arbor-copying"
	// copiesFile, in a worktree's git directory, has a digest of each small file that was copied in.
	copiesFile = "arbor-copies.json"
)

// copyFiles gives a new worktree the ignored files that copyFiles and the includeFile ask for.
func (r *Repo) copyFiles(ctx context.Context, tree *git.Tree) error {
	source := r.copySource(ctx)
	if source == nil {
		if len(r.config.CopyFiles) > 0 {
			warn(ctx, "copyFiles: no worktree has %s checked out, so there is nothing to copy from", r.trunk)
		}
		return nil
	}
	selection, named := r.selection(ctx, source)
	if len(selection.Patterns) == 0 && selection.File == "" {
		return nil
	}
	matched, err := source.Select(ctx, selection)
	if err != nil {
		return err
	}
	ours := map[string]bool{r.root: true, r.git.CommonDir: true}
	for _, worktree := range r.git.Worktrees() {
		ours[worktree.Path] = true
	}
	picker := copyPicker{source: source, target: tree, isOurs: func(path string) bool { return ours[path] }}
	if err := picker.pick(ctx, matched); err != nil {
		return err
	}
	picker.explain(ctx, named)
	if len(picker.picked) == 0 {
		return nil
	}

	step(ctx, "copying ignored files from %s", source.Path)
	stage := filepath.Join(tree.Path, copyStage)
	if err := errors.Join(r.trash(ctx, stage), os.Mkdir(stage, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	// Should we die, what is half copied is not the task's work.
	if err := os.WriteFile(filepath.Join(stage, ".gitignore"), []byte("*\n"), 0o666); err != nil {
		return err
	}
	unreadable, err := replica.Make(ctx, replica.Order{From: source.Path, To: tree.Path, Paths: picker.picked, Stage: stage, Skip: picker.isOurs})
	if err != nil {
		return err
	} else if len(unreadable) > 0 {
		warn(ctx, "left out %s that could not be read, such as %s", Count(len(unreadable), "path"), unreadable[0])
	}
	return noteCopies(tree, picker.picked)
}

func noteCopies(tree *git.Tree, paths []string) error {
	copies := readCopies(tree)
	for _, path := range paths {
		if digest := smallFileDigest(filepath.Join(tree.Path, path)); digest != "" {
			copies[path] = digest
		}
	}
	data, err := json.Marshal(copies)
	return errors.Join(err, os.WriteFile(filepath.Join(tree.GitDir, copiesFile), data, 0o666))
}

func readCopies(tree *git.Tree) map[string]string {
	copies := map[string]string{}
	data, _ := os.ReadFile(filepath.Join(tree.GitDir, copiesFile))
	_ = json.Unmarshal(data, &copies) // without it, a removal only saves more
	return copies
}

// smallFileDigest is "" for anything but a file or link that a removal would save.
func smallFileDigest(path string) string {
	info, err := os.Lstat(path)
	if err != nil || info.Size() > maxIgnoredFile {
		return ""
	} else if info.Mode()&fs.ModeSymlink != 0 {
		link, _ := os.Readlink(path)
		return "link to " + link
	} else if !info.Mode().IsRegular() {
		return ""
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(content))
}

// withoutCopies drops the ignored files that are as they were copied in, while
// the original is still there. They are not work, and a restore takes them afresh.
func (r *Repo) withoutCopies(ctx context.Context, tree *git.Tree, ignored []string) []string {
	copies := readCopies(tree)
	if len(copies) == 0 {
		return ignored
	}
	source := r.copySource(ctx)
	return slices.DeleteFunc(slices.Clone(ignored), func(path string) bool {
		return source != nil && copies[path] != "" && exists(filepath.Join(source.Path, path)) &&
			copies[path] == smallFileDigest(filepath.Join(tree.Path, path))
	})
}
