package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/git"
)

func init() {
	register[logCommand](command{name: "log", group: groupTasks, rank: 5,
		summary: "Show what was done here, and how it ended"})
}

type logCommand struct {
	Count  int  `short:"n" long:"count" value-name:"n" default:"20" description:"Show this many of the latest entries"`
	Follow bool `short:"f" long:"follow" description:"Then show each new entry as it is made, until interrupted"`
}

func (c *logCommand) run(ctx context.Context, in *invocation) error {
	if c.Follow {
		return in.repo.FollowLog(ctx, c.Count, func(entry arbor.LogEntry) error {
			return in.print(entry, func(out *printer) { out.table(nil, [][]any{followedRow(out, entry)}) })
		})
	}
	entries, err := in.repo.Log(ctx, c.Count)
	if err != nil {
		return err
	}
	return in.print(entries, func(out *printer) {
		if len(entries) == 0 {
			out.line("nothing recorded yet")
			return
		}
		rows := make([][]any, len(entries))
		for i, entry := range entries {
			rows[i] = logRow(out, entry)
		}
		out.table([]string{"WHEN", "ACTION", "TASK", "RESULT", "TOOK", "COMMIT"}, rows)
	})
}

func logRow(out *printer, entry arbor.LogEntry) []any {
	result, remarks := out.green("ok"), entry.Detail
	if entry.Reason != nil {
		result, remarks = out.red(*entry.Reason), remarks+" "+entry.Output
	}
	return []any{arbor.Age(entry.At), entry.Action, valueOr(entry.Task, "-"), result,
		shortDuration(entry.DurationMs), git.Short(entry.Commit), strings.TrimSpace(remarks)}
}

// followedRow has the time of day, since an age would not stay true, and fixed
// widths, since later rows are unknown.
func followedRow(out *printer, entry arbor.LogEntry) []any {
	row := logRow(out, entry)
	row[0] = out.dim(entry.At.Local().Format("Jan 02 15:04:05"))
	row[1], row[2] = fmt.Sprintf("%-11s", row[1]), fmt.Sprintf("%-16s", row[2])
	return row
}

// shortDuration keeps about two figures: 40ms, 2.1s, 3m5s.
func shortDuration(milliseconds int64) string {
	duration := time.Duration(milliseconds) * time.Millisecond
	switch {
	case duration >= 10*time.Second:
		duration = duration.Round(time.Second)
	case duration >= time.Second:
		duration = duration.Round(100 * time.Millisecond)
	}
	return duration.String()
}
