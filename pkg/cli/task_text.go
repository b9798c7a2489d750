package cli

import (
	"fmt"
	"strings"

	"git-arbor/pkg/internal/arbor"
)

// fields writes "name: value" lines with the values aligned, from alternating
// names and values. An empty value is left out.
func (p *printer) fields(pairs ...any) {
	var rows [][]any
	for i := 0; i+1 < len(pairs); i += 2 {
		if value := p.cell(pairs[i+1]); value.text != "" {
			rows = append(rows, []any{fmt.Sprint(pairs[i], ":"), value})
		}
	}
	p.indented().table(nil, rows)
}

// paths lists paths under a title, as many as a person would read.
func (p *printer) paths(title string, paths []string) {
	const most = 20
	if len(paths) == 0 {
		return
	}
	p.line("  %s (%d):", title, len(paths))
	for _, path := range paths[:min(len(paths), most)] {
		p.line("    %s", path)
	}
	if len(paths) > most {
		p.line("    and %d more", len(paths)-most)
	}
}

func (p *printer) status(status arbor.Status) styled {
	switch status {
	case arbor.Merging:
		return p.cyan(status)
	case arbor.Escalated:
		return p.yellow(status)
	case arbor.Treeless, arbor.Unknown:
		return p.red(status)
	default:
		return p.cell(status)
	}
}

// valueOr gives what a nullable field holds, or a stand-in.
func valueOr[T any](value *T, standIn string) string {
	if value == nil {
		return standIn
	}
	return fmt.Sprint(*value)
}

func diffStat(task arbor.Task) string {
	if task.Added == nil || task.Removed == nil {
		return ""
	}
	return fmt.Sprintf("+%d -%d", *task.Added, *task.Removed)
}

func attemptsLeft(task arbor.Task) string {
	return arbor.Count(task.AttemptsLeft, "attempt") + " left"
}

// savedText is "" when nothing needed saving.
func savedText(saved arbor.Saved) string {
	var parts []string
	for _, part := range []struct {
		count int
		noun  string
	}{{saved.Commits, "unlanded commit"}, {len(saved.Files), "uncommitted file"}, {len(saved.Ignored), "ignored file"}} {
		if part.count > 0 {
			parts = append(parts, arbor.Count(part.count, part.noun))
		}
	}
	if saved.Plan {
		parts = append(parts, "the plan")
	}
	return strings.Join(parts, ", ")
}

func writeRestacked(out *printer, moved []arbor.Restacked) {
	for _, child := range moved {
		out.line("  %s was stacked on it, and now lands on %s", child.Task, child.Base)
	}
}

func writeEmptied(out *printer, base string, subjects []string) {
	for _, subject := range subjects {
		out.line("  dropped an empty commit, as %s already has its changes: %s", base, subject)
	}
}
