package arbor

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-arbor/pkg/internal/git"
)

// footprint is the paths that one side of a forecast touches.
type footprint struct {
	changed pathSet
	claimed pathSet // changed or planned
	vacated pathSet // directories that it has moved or deleted
}

func taskFootprint(task Task) footprint {
	var vacated []string
	looked := map[string]bool{".": true}
	for _, file := range task.Files.Changed {
		for dir := path.Dir(file); !looked[dir]; dir = path.Dir(dir) {
			looked[dir] = true
			if _, err := os.Lstat(filepath.Join(task.rec.Worktree, dir)); err != nil {
				vacated = append(vacated, dir)
			}
		}
	}
	return footprint{
		changed: newPathSet(task.Files.Changed), claimed: newPathSet(slices.Concat(task.Files.Changed, task.Files.Planned)),
		vacated: newPathSet(vacated),
	}
}

func (r *Repo) spanFootprint(ctx context.Context, span git.Span) (footprint, error) {
	changes, err := r.git.Changes(ctx, span.From, span.To)
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	var vacated []string
	if slices.ContainsFunc(changes, func(c git.Change) bool { return c.Kind == 'D' }) && err == nil {
		vacated, err = r.git.RemovedDirectories(ctx, span)
	}
	changed := newPathSet(paths)
	return footprint{changed: changed, claimed: changed, vacated: newPathSet(vacated)}, err
}

// meets reports whether merging the two could conflict. Git will not guess
// where a new file goes when the other side has renamed its directory.
func (f footprint) meets(other footprint) bool {
	return len(f.changed.shared(other.changed))+len(f.vacated.shared(other.changed))+len(f.changed.shared(other.vacated)) > 0
}

// pathSet is sorted paths, any of which may be a directory.
type pathSet []string

func newPathSet(paths []string) pathSet {
	set := make(pathSet, len(paths))
	for i, file := range paths {
		set[i] = strings.TrimSuffix(file, "/")
	}
	slices.Sort(set)
	return slices.Compact(set)
}

// shared lists the paths that are in both sets, or in one and under a path of
// the other. It searches the larger, so a huge task does not slow every pair.
func (s pathSet) shared(other pathSet) []string {
	if len(other) < len(s) {
		s, other = other, s
	}
	var both []string
	for _, file := range s {
		if other.covers(file) {
			both = append(both, file)
		}
		dir := file + "/"
		at, _ := slices.BinarySearch(other, dir)
		for ; at < len(other) && strings.HasPrefix(other[at], dir); at++ {
			both = append(both, other[at])
		}
	}
	slices.Sort(both)
	return slices.Compact(both)
}

func (s pathSet) covers(file string) bool {
	for end := len(file); end > 0; end = strings.LastIndexByte(file[:end], '/') {
		if _, found := slices.BinarySearch(s, file[:end]); found {
			return true
		}
	}
	return false
}
