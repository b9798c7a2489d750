package store_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"git-arbor/pkg/internal/store"
)

// A landed worktree is moved aside and then deleted, which fsnotify reports as an error.
func TestLookoutOutlivesDirectoriesMovedAndDeleted(t *testing.T) {
	root := t.TempDir()
	signal := filepath.Join(root, "signal")
	spots := func() []store.Spot[uint] {
		trees, _ := filepath.Glob(filepath.Join(root, "tree*"))
		all := []store.Spot[uint]{{Path: signal, Means: 1}}
		for _, tree := range trees {
			all = append(all, store.Spot[uint]{Path: tree, Means: 2, Dir: true})
		}
		return all
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	reports := store.Lookout[uint]{Spots: spots}.Start(ctx)
	await := func(round int) {
		_ = os.WriteFile(signal, fmt.Append(nil, round), 0o600)
		for deadline := time.After(10 * time.Second); ; {
			select {
			case news := <-reports:
				if news&1 != 0 {
					return
				}
			case <-deadline:
				t.Fatalf("the lookout fell silent in round %d", round)
			}
		}
	}
	for round := range 40 {
		for i := range 1000 {
			_ = os.Mkdir(filepath.Join(root, fmt.Sprint("tree", i)), 0o700)
		}
		await(round)
		for i := range 1000 {
			_ = os.Rename(filepath.Join(root, fmt.Sprint("tree", i)), filepath.Join(root, "trash"))
			_ = os.Remove(filepath.Join(root, "trash"))
		}
		await(round)
	}
}
