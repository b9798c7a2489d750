package arbor

import (
	"context"
	"slices"

	"git-arbor/pkg/internal/git"
)

// measurement is the size of a task's own commits. Its head is "" if the branch is gone.
type measurement struct {
	git.Stat

	head, fork string
	ahead      int
}

// measure is ownWork for many tasks at once, from one walk of everything that
// trunk lacks. It does not read reflogs, so landing never relies on it.
func (r *Repo) measure(ctx context.Context, records []*record) ([]measurement, error) {
	branches, err := r.git.Branches(ctx)
	if err != nil {
		return nil, err
	}
	var tips []string
	for _, rec := range records {
		tips = append(append(tips, branches[rec.Branch], branches[rec.Base]), rec.foreign()...)
	}
	slices.Sort(tips)
	tips = slices.DeleteFunc(slices.Compact(tips), func(tip string) bool { return tip == "" })
	commits, err := r.git.Walk(ctx, tips, []string{branches[r.trunk]})
	if err != nil {
		return nil, err
	}
	history := make(graph, len(commits))
	for _, commit := range commits {
		history[commit.ID] = commit
	}

	measures := make([]measurement, len(records))
	var spans []git.Span
	var spanned []*measurement
	for i, rec := range records {
		m := &measures[i]
		m.head, m.fork = branches[rec.Branch], branches[rec.Branch]
		seen := map[string]bool{}
		history.reach(seen, append(slices.Clip(rec.foreign()), branches[rec.Base]))
		own := history.reach(seen, []string{m.head})
		m.ahead = len(own)
		if edge := boundary(own); len(edge) > 0 {
			m.fork = edge[0]
			spans, spanned = append(spans, git.Span{From: m.fork, To: m.head}), append(spanned, m)
		}
	}
	stats, err := r.git.Stats(ctx, spans)
	for i, stat := range stats {
		spanned[i].Stat = stat
	}
	return measures, err
}

// graph is a part of history, by commit id.
type graph map[string]git.Commit

// reach lists and marks the unseen commits that tips lead to. A merge comes
// before what it merged, so the first boundary found is the latest merged in.
func (g graph) reach(seen map[string]bool, tips []string) (found []git.Commit) {
	for len(tips) > 0 {
		id := tips[len(tips)-1]
		tips = tips[:len(tips)-1]
		if commit, ok := g[id]; ok && !seen[id] {
			seen[id], found = true, append(found, commit)
			tips = append(slices.Clip(tips), commit.Parents...)
		}
	}
	return found
}
