package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/backlog"
)

func init() {
	registerFamily(command{name: "todo", group: groupBacklog, rank: 1, summary: "Keep the list of work to do later"})
	completers["id"] = completeTodos
	completers["ids"] = completeTodos
}

func completeTodos(ctx context.Context, in *invocation) (entries []entry, err error) {
	board, err := in.repo.Backlog(ctx)
	for _, todo := range board.Todos {
		entries = append(entries, entry{strconv.Itoa(todo.ID), todo.Subject})
	}
	return entries, err
}

// todoID is a todo's number, typed as 7 or #7.
type todoID int

func (id *todoID) UnmarshalFlag(typed string) error {
	number, err := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(typed), "#"))
	if err != nil || number < 1 {
		return fmt.Errorf("%q is not the number of a todo", typed)
	}
	*id = todoID(number)
	return nil
}

// todoIDs gathers numbers from any mix of repeats and commas.
type todoIDs []int

func (ids *todoIDs) UnmarshalFlag(typed string) error {
	for word := range strings.SplitSeq(strings.TrimSuffix(typed, ","), ",") {
		var id todoID
		if err := id.UnmarshalFlag(word); err != nil {
			return err
		}
		*ids = append(*ids, int(id))
	}
	return nil
}

// splitAtCommas leaves whole a value that names something as it stands.
func splitAtCommas(values []string, names func(string) bool) (parts []string) {
	for _, value := range values {
		if names(value) {
			parts = append(parts, value)
			continue
		}
		for part := range strings.SplitSeq(value, ",") {
			parts = append(parts, strings.TrimSpace(part))
		}
	}
	return parts
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// readDetail takes "-" for standard input, since a long detail does not fit
// in an argument.
func readDetail(in *invocation, typed string) (string, error) {
	if typed != "-" {
		return typed, nil
	}
	detail, err := io.ReadAll(io.LimitReader(in.stdin, backlog.MaxDetail+1))
	return string(detail), err
}

// todoState says in a few words what stands between a todo and its start.
func todoState(out *printer, todo arbor.Todo) styled {
	switch {
	case todo.Problem != "":
		return out.red("unreadable")
	case todo.Task != nil:
		return out.cyan("taken by " + *todo.Task)
	case len(todo.BlockedBy) > 0:
		return out.yellow("blocked by " + truncate(backlog.Hashes(todo.BlockedBy), 24))
	case todo.Stale:
		return out.dim("stale")
	}
	return out.green("ready")
}

// describeRef reads "#177 sign the builds (in Licensing, taken by signing)".
func describeRef(ref arbor.TodoRef) string {
	var notes []string
	if ref.LaneName != nil {
		notes = append(notes, "in "+*ref.LaneName)
	}
	if ref.Task != nil {
		notes = append(notes, "taken by "+*ref.Task)
	}
	if notes == nil {
		return fmt.Sprintf("#%d %s", ref.ID, ref.Subject)
	}
	return fmt.Sprintf("#%d %s (%s)", ref.ID, ref.Subject, strings.Join(notes, ", "))
}

func printTodos(in *invocation, verb string, todos []arbor.Todo) error {
	return in.print(todos, func(out *printer) {
		for _, todo := range todos {
			out.line("%s todo %d: %s", verb, todo.ID, todo.Subject)
		}
	})
}
