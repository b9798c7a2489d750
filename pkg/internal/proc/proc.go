// Package proc starts every child process. Its functions differ in what
// becomes of the child when git-arbor is interrupted or dies: a read (Output)
// is dropped, a write (Finish) runs to its end, a hook or an agent (Tether)
// dies too, and a chore (Detach) was never attached.
package proc

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Command is a program to run. No shell reads its arguments.
type Command struct {
	Args  []string // the program, then its arguments
	Dir   string
	Env   []string // NAME=value, on top of the inherited environment
	Stdin []byte

	// Locating keeps the variables that point git at a repository. Only the
	// call that finds the user's repository may see them.
	Locating bool
}

// Result is how a child that ran ended.
type Result struct {
	Stdout, Stderr []byte
	Code           int // 128 plus the signal's number, if one ended it
}

// locators would send a child in another directory to the wrong repository.
var locators = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE",
	"GIT_PREFIX", "GIT_INTERNAL_SUPER_PREFIX", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_CONFIG",
	"GIT_REFERENCE_BACKEND",
}

// private describe one hook's task, or are a secret: a child gets its own or none.
var private = []string{
	"ARBOR_TASK", "ARBOR_TASKS", "ARBOR_WORKTREE", "ARBOR_TRUNK", "ARBOR_BASE", "ARBOR_SLOT", "ARBOR_TOKEN",
}

func (c Command) environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(private, name) || !c.Locating && slices.Contains(locators, name)
	})
	if c.Dir != "" {
		env = append(env, "PWD="+c.Dir)
	}
	return append(env, c.Env...)
}

// prepare builds the child in a session of its own: no signal to our group
// reaches it, and with no terminal it cannot prompt.
func (c Command) prepare(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env = c.Dir, c.environment()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	return cmd
}

// Output runs a command that changes nothing, and collects what it prints.
// A nonzero exit is in the result, not an error.
func Output(ctx context.Context, c Command) (Result, error) {
	var stdout bytes.Buffer
	result, err := Stream(ctx, c, &stdout)
	result.Stdout = stdout.Bytes()
	return result, err
}

// Stream is Output for a command whose stdout may be too large to hold.
func Stream(ctx context.Context, c Command, stdout io.Writer) (Result, error) {
	var stderr bytes.Buffer
	cmd := c.prepare(ctx, c.Args...)
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	if c.Stdin != nil {
		cmd.Stdin = bytes.NewReader(c.Stdin)
	}
	code, err := exitCode(cmd.Run())
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return Result{Stderr: stderr.Bytes(), Code: code}, err
}

// Detach starts a chore that outlives this process, and does not wait for it.
func Detach(c Command) error {
	cmd := c.prepare(context.Background(), c.Args...)
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // a long-lived caller must not collect zombies
	return nil
}

// exitCode separates how a child ended from a failure to run it.
func exitCode(err error) (int, error) {
	var exit *exec.ExitError
	switch {
	case errors.Is(err, exec.ErrWaitDelay):
		return 0, nil // it succeeded, and something it left behind holds its output
	case !errors.As(err, &exit):
		return 0, err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return exit.ExitCode(), nil
}
