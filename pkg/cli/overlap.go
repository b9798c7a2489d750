package cli

import (
	"context"
	"slices"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[overlapCommand](command{name: "overlap", group: groupBacklog, rank: 3, summary: "Forecast conflicts between tasks"})
}

type overlapCommand struct {
	Args struct {
		Task string `positional-arg-name:"task" description:"Show only what concerns this task"`
	} `positional-args:"yes"`
}

func (c *overlapCommand) run(ctx context.Context, in *invocation) error {
	overlaps, err := in.repo.Overlap(ctx, c.Args.Task)
	if err != nil {
		return err
	}
	return in.print(overlaps, func(out *printer) {
		if len(overlaps) == 0 {
			out.line("no overlap")
		}
		for _, overlap := range overlaps {
			writeOverlap(out, overlap)
		}
	})
}

func writeOverlap(out *printer, overlap arbor.Overlap) {
	if overlap.Base {
		out.line("%s and its base %s", out.bold(overlap.Task), out.bold(overlap.Other))
	} else {
		out.line("%s and %s", out.bold(overlap.Task), out.bold(overlap.Other))
	}
	var rows [][]any
	for _, path := range overlap.Conflicts {
		rows = append(rows, []any{out.red("conflict"), path})
	}
	for _, path := range overlap.Files {
		if _, conflicts := slices.BinarySearch(overlap.Conflicts, path); !conflicts {
			rows = append(rows, []any{out.dim("shared"), path})
		}
	}
	out.indented().table(nil, rows)
}
