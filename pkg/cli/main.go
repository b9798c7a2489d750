// Package cli is the command line: it parses arguments, calls a verb, renders
// the result as text or JSON, and is the one place that exits.
//
// A command is a file that calls register, and a page in manual/.
package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"
	"syscall"

	"git-arbor/pkg/internal/arbor"
)

// otherPrograms are the names under which the binary is a different tool, with
// arguments and exit statuses of its own. Under any other name it is git-arbor.
var otherPrograms = map[string]func(ctx context.Context, in *invocation, args []string) (exitCode int){}

// Main runs the command named by the process's arguments, and exits.
func Main() {
	program := runArbor
	if other, ok := otherPrograms[filepath.Base(os.Args[0])]; ok {
		program = other
	}
	in := newInvocation(os.Stdin, os.Stdout, os.Stderr)
	ctx := arbor.WithProgress(cancelOnSignal(context.Background()), in.progress.report)
	code := program(ctx, in, os.Args[1:])
	in.progress.clear()
	os.Exit(code)
}

func runArbor(ctx context.Context, in *invocation, args []string) int {
	err := dispatch(ctx, in, args)
	if err == nil || errors.Is(err, errReaderLeft) {
		return 0
	}
	refusal := arbor.AsRefusal(err)
	code := refusal.Reason.ExitCode()
	var signalled interrupt
	if errors.As(context.Cause(ctx), &signalled) {
		// Whatever broke while stopping broke because of the signal.
		if refusal.Reason == arbor.Usage {
			refusal = arbor.Refuse(arbor.Interrupted, "%v", signalled)
		}
		if refusal.Reason == arbor.Interrupted {
			code = signalled.exitCode()
		}
	}
	in.printRefusal(refusal)
	return code
}

func dispatch(ctx context.Context, in *invocation, args []string) (err error) {
	// Go exits 2 on a panic, which an agent would take for a conflict.
	defer func() {
		if fault := recover(); fault != nil {
			err = arbor.Refuse(arbor.Usage, "git-arbor has a bug: %v\n%s", fault, debug.Stack())
		}
	}()
	cmd, args, err := findCommand(args)
	if err != nil {
		return err
	}
	if cmd == nil {
		return in.printText(writeOverview)
	}
	parsed, err := parse(cmd, args)
	if err != nil {
		return err
	}
	if parsed.help {
		return in.printText(func(out *printer) { writeUsage(out, cmd) })
	}
	in.json = parsed.json
	if !cmd.noRepo {
		if err := in.openRepo(ctx); err != nil {
			return err
		}
	}
	return parsed.action.run(ctx, in)
}

// workingDirectory explains the commonest way to have none: merge and remove
// delete the worktree that the shell is standing in.
func workingDirectory() (string, error) {
	dir, err := os.Getwd()
	if errors.Is(err, syscall.ENOENT) {
		return "", arbor.Refuse(arbor.Usage, "the current directory no longer exists: cd to the main tree or to another worktree")
	}
	return dir, err
}
