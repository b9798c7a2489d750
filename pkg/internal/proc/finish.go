package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// ErrFenced means that a write did not start, because a lock it was made under
// has passed to someone else.
var ErrFenced = errors.New("the lock was taken over")

// Fence ties writes to a lock, so that whoever holds the lock next can wait
// for a write that outlived its holder, and a write cannot start late.
type Fence struct {
	LockPath    string // its first line is Token for as long as the lock is ours
	Token       string
	WitnessPath string // share-locked while a write runs
}

type fencesKey struct{}

// WithFence puts every Finish under the returned context behind f as well.
func WithFence(ctx context.Context, f Fence) context.Context {
	return context.WithValue(ctx, fencesKey{}, append(slices.Clip(fences(ctx)), f))
}

func fences(ctx context.Context) []Fence {
	held, _ := ctx.Value(fencesKey{}).([]Fence)
	return held
}

// CheckFences is for a write that this process makes itself, not through
// Finish: it gives ErrFenced if any of the context's locks has changed hands.
func CheckFences(ctx context.Context) error {
	for _, fence := range fences(ctx) {
		if holder, _ := os.ReadFile(fence.LockPath); !strings.HasPrefix(string(holder), fence.Token+"\n") {
			return ErrFenced
		}
	}
	return nil
}

const fencedCode = 117

// fenceScript checks the tokens, then holds the witnesses (descriptors 3 and
// up) for as long as the command runs. The command does not get them: a daemon
// that it starts would keep them for ever.
const fenceScript = `n=$1; shift
while [ "$n" -gt 0 ]; do
	{ read -r token <"$1"; } 2>/dev/null && [ "$token" = "$2" ] || exit 117
	shift 2; n=$((n - 1))
done
"$@" 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-
exit $?`

// finishGrace is how long an interrupted write may take before it is told to stop.
const finishGrace = 5 * time.Second

// Finish runs a command that must not be cut in half. It survives this
// process, and so talks through files: a pipe would break under it.
func Finish(ctx context.Context, c Command) (Result, error) {
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	var open []*os.File
	defer func() { closeAll(open) }()
	for range 3 {
		file, err := unnamedFile()
		if err != nil {
			return Result{}, err
		}
		open = append(open, file)
	}
	if _, err := open[0].WriteAt(c.Stdin, 0); err != nil {
		return Result{}, err
	}
	args := []string{"/bin/sh", "-c", fenceScript, "git-arbor", strconv.Itoa(len(fences(ctx)))}
	for _, fence := range fences(ctx) {
		witness, err := os.OpenFile(fence.WitnessPath, os.O_CREATE|os.O_RDONLY, 0o666)
		if err != nil {
			return Result{}, err
		}
		open = append(open, witness)
		// Only a probe holds it exclusively, and only a stopped one for long.
		for try := 0; syscall.Flock(int(witness.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil && try < 1000; try++ {
			time.Sleep(time.Millisecond)
		}
		args = append(args, fence.LockPath, fence.Token)
	}

	cmd := c.prepare(context.WithoutCancel(ctx), append(args, c.Args...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = open[0], open[1], open[2], open[3:]
	if err := cmd.Start(); err != nil {
		return Result{}, err
	}
	closeAll(open[3:])
	open = open[:3]

	ended := make(chan struct{})
	defer context.AfterFunc(ctx, func() { stopGroup(cmd.Process.Pid, finishGrace, ended) })()
	code, err := exitCode(cmd.Wait())
	close(ended)
	switch {
	case err != nil:
		return Result{}, err
	case code == fencedCode && len(fences(ctx)) > 0:
		return Result{}, ErrFenced
	case code != 0 && ctx.Err() != nil:
		return Result{}, context.Cause(ctx)
	}
	stdout, outErr := readAll(open[1])
	stderr, errErr := readAll(open[2])
	return Result{Stdout: stdout, Stderr: stderr, Code: code}, errors.Join(outErr, errErr)
}

// stopGroup asks a process group to end after a delay, and then makes it.
func stopGroup(leader int, delay time.Duration, ended <-chan struct{}) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		select {
		case <-ended:
			return
		case <-time.After(delay):
			_ = syscall.Kill(-leader, signal)
		}
		delay = 2 * time.Second
	}
}

func unnamedFile() (*os.File, error) {
	file, err := os.CreateTemp("", "git-arbor-")
	if err != nil {
		return nil, fmt.Errorf("no place for a child's output: %w", err)
	}
	return file, os.Remove(file.Name())
}

func readAll(file *os.File) ([]byte, error) {
	const most = 64 << 20 // the user's git hooks print here too
	return io.ReadAll(io.NewSectionReader(file, 0, most))
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
