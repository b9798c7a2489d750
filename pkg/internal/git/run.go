package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-arbor/pkg/internal/proc"
)

// Error is a git command that exited nonzero.
type Error struct {
	Command string
	Code    int
	Stderr  string
}

func (e *Error) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("git %s failed (exit %d): %s", e.Command, e.Code, e.Stderr), ": ")
}

// exited reports whether err is git exiting with code.
func exited(err error, code int) bool {
	var failure *Error
	return errors.As(err, &failure) && failure.Code == code
}

// IsLocked reports whether git failed because another process holds one of its lock files.
func IsLocked(err error) bool {
	return said(err, ".lock': File exists", "cannot lock references", "config: File exists", "failed: "+refLocked)
}

// refLocked is all that git 2.51 says of a ref's lock file, in a fetch or a push.
const refLocked = "reference already exists"

// IsTorn reports whether git may have failed partway through writing files: it
// ran, and did not say that it found something in its way before it began.
func IsTorn(err error) bool {
	var failure *Error
	return errors.As(err, &failure) && !said(err, "index.lock': File exists", "would be overwritten", "would be removed",
		"would lose untracked", "not uptodate", "cannot rebase:", "Not possible to fast-forward", "unmerged files", "not concluded")
}

// said is the one place that reads git's messages. Steady keeps them in English.
func said(err error, phrases ...string) bool {
	var failure *Error
	return errors.As(err, &failure) &&
		slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(failure.Stderr, phrase) })
}

// steady makes git behave the same whatever the user's environment says.
var steady = []string{
	"LANGUAGE=C", "GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=:", "GIT_DIFF_OPTS=", "GIT_FLUSH=0",
	"GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0", "GIT_LITERAL_PATHSPECS=0",
}

const (
	// lockPatience is how long a write retries while someone, an editor say, holds a git lock.
	lockPatience = 3 * time.Second
	// writeLimit ends a write that one of the user's git hooks has hung.
	writeLimit = 30 * time.Minute
)

// runner is a place to run git in. It is a value: with and input return copies.
type runner struct {
	dir     string
	options []string // before the subcommand
	env     []string
	stdin   []byte
}

// treeRunner never climbs out of path: a worktree that has lost its .git file
// must not become a directory of the repository around it.
func treeRunner(path string) runner {
	return runner{dir: path, env: []string{"GIT_CEILING_DIRECTORIES=" + filepath.Dir(path)}}
}

// with adds NAME=value entries to git's environment.
func (r runner) with(env ...string) runner {
	r.env = slices.Concat(r.env, env)
	return r
}

// configured overrides settings, each as key=value.
func (r runner) configured(settings ...string) runner {
	for _, setting := range settings {
		r.options = append(slices.Clip(r.options), "-c", setting)
	}
	return r
}

// input gives git text on its standard input.
func (r runner) input(text string) runner {
	r.stdin = []byte(text)
	return r
}

func (r runner) command(args []string) proc.Command {
	return proc.Command{
		Args: slices.Concat([]string{"git"}, r.options, args),
		Dir:  r.dir, Env: slices.Concat(steady, r.env), Stdin: r.stdin,
	}
}

// readCommand takes none of git's locks, so it never gets in an agent's way.
func (r runner) readCommand(args []string) proc.Command {
	return r.with("GIT_OPTIONAL_LOCKS=0").command(args)
}

// read runs a command that changes no ref, index or file. Its output comes back even when it fails.
func (r runner) read(ctx context.Context, args ...string) ([]byte, error) {
	result, err := proc.Output(ctx, r.readCommand(args))
	return result.Stdout, failure(args, result, err)
}

// stream is read for output that may be large.
func (r runner) stream(ctx context.Context, stdout io.Writer, args ...string) error {
	result, err := proc.Stream(ctx, r.readCommand(args), stdout)
	return failure(args, result, err)
}

// line is read for a command that prints one value.
func (r runner) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.read(ctx, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// writeOnce runs a command that changes something, to its end even if we die.
func (r runner) writeOnce(ctx context.Context, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, writeLimit)
	defer cancel()
	// Housekeeping would take locks behind our back; the agents' own commits still start it.
	r = r.configured("maintenance.auto=false", "gc.auto=0", "submodule.recurse=false")
	result, err := proc.Finish(ctx, r.command(args))
	return result.Stdout, failure(args, result, err)
}

// write is writeOnce for a command that is safe to repeat when a git lock stopped it.
func (r runner) write(ctx context.Context, args ...string) (out []byte, err error) {
	err = WhileLocked(ctx, func() error {
		out, err = r.writeOnce(ctx, args...)
		return err
	})
	return out, err
}

// WhileLocked repeats attempt for a few seconds while a git lock stops it.
// The lock is someone else's, and is never deleted.
func WhileLocked(ctx context.Context, attempt func() error) error {
	deadline := time.Now().Add(lockPatience)
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		err := attempt()
		if !IsLocked(err) || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

func failure(args []string, result proc.Result, err error) error {
	if err != nil || result.Code == 0 {
		return err
	}
	const most = 4000
	stderr := bytes.TrimSpace(result.Stderr)
	if len(stderr) > most {
		stderr = slices.Concat(stderr[:most/2], []byte("\n…\n"), stderr[len(stderr)-most/2:])
	}
	return &Error{Command: args[0], Code: result.Code, Stderr: string(stderr)}
}

// fields splits output whose entries each end in separator.
func fields(out []byte, separator string) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), separator), separator)
}

// script is write for a few git commands that must all run even if we die.
func (r runner) script(ctx context.Context, name, script string, args ...string) error {
	command := r.command(nil)
	command.Args = append([]string{"/bin/sh", "-c", script, "git-arbor"}, args...)
	return WhileLocked(ctx, func() error {
		result, err := proc.Finish(ctx, command)
		return failure([]string{name}, result, err)
	})
}
