package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

func init() {
	register("todos", "the cost of a long list of todos", func(b *bench) {
		few, many := b.size(500, 10), b.size(5000, 100)
		shorter, longer := withTodos(b, few), withTodos(b, many)
		for _, work := range []struct {
			name string
			args func(run int) []string
		}{
			{"list", func(int) []string { return []string{"todo", "list", "--json"} }},
			{"add at the top", func(int) []string { return []string{"todo", "add", "new", "--position", "1"} }},
			{"move to the top", func(run int) []string { return []string{"todo", "update", strconv.Itoa(few - run), "--position", "1"} }},
		} {
			cost := func(p project) time.Duration {
				return median(b.size(9, 1), func(run int) time.Duration { return p.time(p.Repo, work.args(run)...) })
			}
			ofFew, ofMany := cost(shorter), cost(longer)
			b.atMost(fmt.Sprintf("%s, %d todos", work.name, many), ratio(ofMany, ofFew), 10,
				fmt.Sprint("× the cost at ", few), versus(ofMany, "against", ofFew))
		}
	})

	register("overlap", "forecasting conflicts among many tasks", func(b *bench) {
		tasks := b.size(50, 4)
		p := b.project(ours, "")
		p.addTasks(0, tasks)
		forecast := func(work string, conflicts int) time.Duration {
			if got := strings.Count(p.Arbor("overlap", "--json"), `"conflicts":["shared.txt"]`); got != conflicts {
				b.Fatalf("%s: %d conflicts were forecast, of %d", work, got, conflicts)
			}
			return median(b.size(5, 1), func(int) time.Duration { return p.time(p.Repo, "overlap") })
		}
		apart := fmt.Sprint(tasks, " tasks that share nothing")
		b.atMost(apart, forecast(apart, 0).Seconds(), 1, "s", "")

		for i := range tasks {
			p.tree(taskName(i)).Write("shared.txt", taskName(i))
		}
		together, pairs := fmt.Sprint(tasks, " tasks in one untracked file"), tasks*(tasks-1)/2
		b.note(together, "%s for %d merges", short(forecast(together, pairs)), pairs)
	})
}

// withTodos writes todos' files directly, and has one command put them all on the board.
func withTodos(b *bench, count int) project {
	p := b.project(ours, "")
	for id := 1; id < count; id++ {
		p.Write(fmt.Sprintf(".git/arbor/todos/%d.json", id), fmt.Sprintf(
			`{"subject": "Look into case %d", "detail": "It follows from #%d, in @src/case.go. %s"}`,
			id, id+1, strings.Repeat("More detail. ", 20)))
	}
	if added := p.Arbor("todo", "add", "last"); !strings.Contains(added, fmt.Sprint("position ", count)) {
		b.Fatalf("the list is not %d long: %s", count, added)
	}
	return p
}
