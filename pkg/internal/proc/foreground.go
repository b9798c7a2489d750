package proc

import (
	"context"
	"os"
	"os/exec"
)

// Foreground runs a command on this process's terminal, for a pager. The
// terminal sends it the person's signals itself, so ctx does not end it.
func Foreground(ctx context.Context, c Command) (int, error) {
	cmd := exec.CommandContext(context.WithoutCancel(ctx), c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Env = c.Dir, c.environment()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	code, err := exitCode(cmd.Run())
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return code, err
}
