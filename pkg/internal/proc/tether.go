package proc

import (
	"context"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// tetherScript leaves a watcher in the child's process group. The watcher
// reads a pipe that only this process writes: the end of the pipe, which the
// kernel delivers however we die, kills the child's session, as
// killSession does. A line lets it go.
const tetherScript = `kill_session() {
	for file in /proc/[0-9]*/stat; do
		read -r stat <"$file" && set -- ${stat##*) } && [ "$4" = $$ ] && [ "$3" != $$ ] && kill -KILL "-$3"
	done
	kill -KILL 0
}
( (trap '' TERM; read -r _ <&3 || kill_session) </dev/null >/dev/null 2>&1 & )
exec "$@" 3<&-`

// Streams are a tethered child's standard streams; nil is the null device.
type Streams struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Child is a process group that cannot outlive this process.
type Child struct {
	// SpareLeftovers lets what the child left running go on after it exits by itself.
	SpareLeftovers bool

	ctx    context.Context
	cmd    *exec.Cmd
	tether *os.File
	ended  chan struct{}
	unhook func() bool
}

// Tether starts a command whose whole process group ends when ctx does, or
// when this process dies, even by SIGKILL. The caller must call Wait.
func Tether(ctx context.Context, c Command, streams Streams) (*Child, error) {
	watched, tether, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer watched.Close()
	cmd := c.prepare(context.WithoutCancel(ctx), append([]string{"/bin/sh", "-c", tetherScript, "git-arbor"}, c.Args...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = streams.Stdin, streams.Stdout, streams.Stderr
	cmd.ExtraFiles = []*os.File{watched}
	cmd.WaitDelay = 200 * time.Millisecond // a daemon may hold the output open
	if err := cmd.Start(); err != nil {
		_ = tether.Close()
		return nil, err
	}
	child := &Child{ctx: ctx, cmd: cmd, tether: tether, ended: make(chan struct{})}
	child.unhook = context.AfterFunc(ctx, func() { stopGroup(cmd.Process.Pid, 0, child.ended) })
	return child, nil
}

// Wait returns the child's exit code, or the context's cause if that ended it.
func (c *Child) Wait() (int, error) {
	code, err := exitCode(c.cmd.Wait())
	close(c.ended)
	stopped := !c.unhook()
	if c.SpareLeftovers && !stopped {
		_, _ = c.tether.WriteString("\n")
	} else {
		// The watcher would do it too, but the next gate may want the port now.
		killSession(c.cmd.Process.Pid)
	}
	_ = c.tether.Close()
	if stopped {
		return code, context.Cause(c.ctx)
	}
	return code, err
}

// killSession kills a child's process group and, where there is a /proc, the
// groups that it started: timeout(1) and job control each make one.
func killSession(leader int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		group, err := syscall.Getpgid(pid)
		if session, _ := unix.Getsid(pid); session == leader && err == nil && group != leader {
			_ = syscall.Kill(-group, syscall.SIGKILL)
		}
	}
	_ = syscall.Kill(-leader, syscall.SIGKILL)
}
