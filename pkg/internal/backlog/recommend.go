package backlog

import "time"

// Stale reports whether a todo has waited longer than limit. A limit of 0 is none.
func (t *Text) Stale(now time.Time, limit time.Duration) bool {
	return limit > 0 && now.Sub(t.CreatedAt) > limit
}

// Recommend picks what to start after a task has landed: the highest ready
// todo that came up in that task, whose context is freshest, or else the
// highest ready one. Only todos that are in candidates count.
func (b *Board) Recommend(landed string, candidates map[int]*Text) *Todo {
	var highest *Todo
	for _, t := range b.Todos {
		text, eligible := candidates[t.ID]
		if !eligible || !t.Ready() {
			continue
		}
		if text.From == landed {
			return t
		}
		if highest == nil {
			highest = t
		}
	}
	return highest
}
