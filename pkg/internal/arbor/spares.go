package arbor

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/proc"
	"git-arbor/pkg/internal/store"
)

// MakeSparesCommand is the hidden command that calls MakeSpares.
const MakeSparesCommand = "make-spares"

// A spare is a detached worktree in spareHome. It is ready once it has a marker
// in sparesDir; one without is half made, unless the sparesLock is held.
const (
	sparesDir  = "spares"
	sparesLock = "spares"
)

func (r *Repo) spareHome() string { return filepath.Join(r.root, ".spares") }

func spareMarker(name string) string { return filepath.Join(sparesDir, name+".ready") }

func (r *Repo) readySpares() []string {
	names, _ := r.store.Names(sparesDir, ".ready")
	return names
}

// takeSpare moves a ready spare to path, or gives nil. The caller holds the registerLock.
func (r *Repo) takeSpare(ctx context.Context, path string) *git.Tree {
	if r.config.SpareTrees == 0 {
		return nil
	}
	for _, name := range r.readySpares() {
		_ = os.Remove(path) // into an empty directory, git would move it one level too deep
		if exists(path) || r.store.Remove(spareMarker(name)) != nil {
			return nil
		}
		if tree, err := r.git.Relocate(ctx, filepath.Join(r.spareHome(), name), path); err == nil {
			return tree
		}
	}
	return nil
}

// replenishSpares has a short-lived process make up the number of spares.
func (r *Repo) replenishSpares(ctx context.Context) {
	if len(r.readySpares()) == r.config.SpareTrees {
		return
	}
	self, err := os.Executable()
	if err == nil {
		err = proc.Detach(proc.Command{Args: []string{self, MakeSparesCommand}, Dir: r.git.Main})
	}
	if err != nil {
		warn(ctx, "could not start making a spare checkout: %v", err)
	}
}

// MakeSpares brings the spares to the configured number, unless another process is at it.
func (r *Repo) MakeSpares(ctx context.Context) error {
	lock, err := r.store.TryLock(ctx, sparesLock, store.Claim{Action: MakeSparesCommand})
	if held := (*store.HeldError)(nil); errors.As(err, &held) {
		return nil
	} else if err != nil {
		return err
	}
	defer lock.Discard()
	ctx = lock.Fence(ctx)
	if err := r.dropBrokenSpares(ctx); err != nil {
		return err
	}
	for len(r.readySpares()) < r.config.SpareTrees {
		if err := r.makeSpare(ctx); err != nil {
			return errors.Join(err, r.dropBrokenSpares(ctx))
		}
	}
	return nil
}

func (r *Repo) makeSpare(ctx context.Context) error {
	tip, err := r.baseTip(ctx, r.trunk)
	if err != nil {
		return err
	}
	name := "spare-" + newStamp()
	var tree *git.Tree
	if err := r.locked(ctx, registerLock, func(ctx context.Context) error {
		tree, err = r.git.Register(ctx, filepath.Join(r.spareHome(), name), tip)
		return err
	}); err != nil {
		return err
	}
	began := time.Now()
	if err := tree.Populate(ctx); err != nil {
		return err
	}
	// Git rereads every file written in the same second as the index. Where
	// that is many, wait the second out and pay now, while nobody is waiting.
	if time.Since(began) > 100*time.Millisecond {
		time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(1020 * time.Millisecond)))
		if err := tree.RefreshIndex(ctx); err != nil {
			return err
		}
	}
	return r.store.WriteBytes(spareMarker(name), nil)
}

// brokenSpares lists the spares that are half made, damaged or no longer wanted.
func (r *Repo) brokenSpares() (broken []string) {
	ready := r.readySpares()
	names := slices.Clone(ready)
	entries, _ := os.ReadDir(r.spareHome())
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	for _, worktree := range r.git.Worktrees() {
		if filepath.Dir(worktree.Path) == r.spareHome() {
			names = append(names, filepath.Base(worktree.Path))
		}
	}
	slices.Sort(names)
	wanted := r.config.SpareTrees
	for _, name := range slices.Compact(names) {
		if _, err := r.git.Tree(filepath.Join(r.spareHome(), name)); err == nil && slices.Contains(ready, name) && wanted > 0 {
			wanted--
		} else {
			broken = append(broken, name)
		}
	}
	return broken
}

// dropBrokenSpares needs the sparesLock.
func (r *Repo) dropBrokenSpares(ctx context.Context) error {
	return r.locked(ctx, registerLock, func(ctx context.Context) (err error) {
		for _, name := range r.brokenSpares() {
			path := filepath.Join(r.spareHome(), name)
			worktree, _ := r.git.WorktreeAt(path)
			err = errors.Join(err, r.store.Remove(spareMarker(name)), r.trash(ctx, path, worktree.GitDir))
		}
		return err
	})
}
