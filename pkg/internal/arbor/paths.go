package arbor

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
)

const mostPaths = 50

// FindPaths completes a path in the main tree, best first. Directories end in
// a slash. No query gives the top level, and a directory what is inside it.
func (r *Repo) FindPaths(ctx context.Context, query string) ([]string, error) {
	files, err := r.mainFiles(ctx)
	if err != nil {
		return nil, err
	}
	query = strings.ToLower(strings.TrimPrefix(query, "./"))
	ranks := map[string]int{}
	seen := map[string]bool{}
	for _, entry := range files {
		for ; entry != "" && !seen[entry]; entry, _ = path.Split(strings.TrimSuffix(entry, "/")) {
			seen[entry] = true
			if rank, matches := rankPath(strings.ToLower(entry), query); matches {
				ranks[entry] = rank
			}
		}
	}
	found := make([]string, 0, len(ranks))
	for entry := range ranks {
		found = append(found, entry)
	}
	slices.SortFunc(found, func(a, b string) int {
		return cmp.Or(ranks[a]-ranks[b], depthOf(a)-depthOf(b), strings.Compare(a, b))
	})
	return found[:min(len(found), mostPaths)], nil
}

func depthOf(entry string) int { return strings.Count(strings.TrimSuffix(entry, "/"), "/") }

// rankPath prefers what a shell would offer, then names that begin with the query.
func rankPath(entry, query string) (rank int, matches bool) {
	bare := strings.TrimSuffix(entry, "/")
	if rest, begins := strings.CutPrefix(bare, query); begins && !strings.Contains(rest, "/") {
		return 0, true
	}
	switch {
	case query == "" || strings.HasSuffix(query, "/") && strings.HasPrefix(entry, query):
		return 0, false
	case strings.HasPrefix(path.Base(bare), query):
		return 1, true
	case strings.Contains(path.Base(bare), query):
		return 2, true
	}
	return 3, strings.Contains(entry, query)
}

// mainFiles falls back on trunk's files where there is no main tree.
func (r *Repo) mainFiles(ctx context.Context) ([]string, error) {
	if tree, err := r.git.Tree(r.git.Main); err == nil && !r.git.Bare {
		return tree.Files(ctx)
	}
	tip, err := r.git.Tip(ctx, r.trunk)
	if tip == "" {
		return nil, err
	}
	return r.git.FilesAt(ctx, tip)
}
