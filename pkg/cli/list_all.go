package cli

import (
	"context"
	"fmt"
	"strings"

	"git-arbor/pkg/internal/arbor"
)

func (c *listCommand) listAll(ctx context.Context, in *invocation) error {
	worktrees, err := in.repo.Worktrees(ctx, arbor.WorktreesRequest{Files: c.Files, Size: c.Size})
	if err != nil {
		return err
	}
	return in.print(worktrees, func(out *printer) {
		if len(worktrees) == 0 {
			out.line("no worktrees: run `git arbor add <task>` to start one")
			return
		}
		header, rows := []string{"TASK", "STATUS", "BRANCH", "CLEAN"}, [][]any{}
		if c.Size {
			header = append(header, "SIZE")
		}
		for _, tree := range worktrees {
			row := []any{valueOr(tree.Name, "-"), out.status(tree.Status), valueOr(tree.Branch, "(detached)"), "yes"}
			if !tree.Clean {
				row[3] = out.yellow("no")
			}
			if c.Size {
				row = append(row, sizeText(*tree.SizeBytes))
			}
			remarks := taskRemarks(tree.Task, in.repo.Trunk())
			if tree.Unpushed > 0 {
				remarks = append(remarks, arbor.Count(tree.Unpushed, "commit")+" unpushed")
			}
			if tree.Locked {
				remarks = append(remarks, "locked")
			}
			if tree.Missing {
				remarks = append(remarks, "directory is gone")
			}
			rows = append(rows, append(row, tree.Path, strings.Join(remarks, "; ")))
		}
		out.table(append(header, "WORKTREE"), rows)
		for _, tree := range worktrees {
			writeTaskFiles(out, tree.Task)
		}
	})
}

func sizeText(bytes int64) string {
	size, units := float64(bytes)/1024, "KMGT"
	for ; size >= 1000 && len(units) > 1; units = units[1:] {
		size /= 1024
	}
	return fmt.Sprintf("%.1f%c", size, units[0])
}
