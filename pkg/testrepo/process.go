package testrepo

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Process is a running program that leads a process group of its own.
type Process struct {
	Pid int
	// Limit is how long Wait waits. It starts as Patience.
	Limit time.Duration

	t              TB
	cmd            *exec.Cmd
	stdout, stderr output
	done           chan struct{}
}

// Result is how a program ended.
type Result struct {
	Command        string
	Code           int // 128 plus the signal's number, if one ended it
	Stdout, Stderr string
}

func (r Result) String() string {
	return fmt.Sprintf("%s: exit %d\n%s%s", r.Command, r.Code, r.Stderr, r.Stdout)
}

// Start starts a program from env's PATH. It is killed if it outlives the test.
func Start(t TB, dir string, env []string, program string, args ...string) *Process {
	t.Helper()
	p := &Process{t: t, Limit: Patience, done: make(chan struct{})}
	p.cmd = &exec.Cmd{
		Path: LookPath(env, program), Args: append([]string{program}, args...), Dir: dir, Env: env,
		Stdout: &p.stdout, Stderr: &p.stderr,
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	check(t, p.cmd.Start())
	p.Pid = p.cmd.Process.Pid
	go func() {
		_ = p.cmd.Wait() // Wait reports the state
		close(p.done)
	}()
	t.Cleanup(func() { p.SignalGroup(syscall.SIGKILL) })
	return p
}

// Wait returns once the program has ended and nothing holds its output open.
func (p *Process) Wait() Result {
	p.t.Helper()
	command := strings.Join(p.cmd.Args, " ")
	select {
	case <-p.done:
	case <-time.After(p.Limit):
		p.t.Fatalf("%s has not ended after %v\n%s%s", command, p.Limit, p.Stderr(), p.Stdout())
	}
	code := p.cmd.ProcessState.ExitCode()
	if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		code = 128 + int(status.Signal())
	}
	return Result{Command: command, Code: code, Stdout: p.Stdout(), Stderr: p.Stderr()}
}

// Done is closed when Wait would return.
func (p *Process) Done() <-chan struct{} { return p.done }

// Running reports whether Wait would wait.
func (p *Process) Running() bool {
	select {
	case <-p.done:
		return false
	default:
		return true
	}
}

// Signal signals the process alone, if it has not ended.
func (p *Process) Signal(signal syscall.Signal) { _ = p.cmd.Process.Signal(signal) }

// SignalGroup signals the process's group, if it has not ended.
func (p *Process) SignalGroup(signal syscall.Signal) {
	if p.Running() {
		_ = syscall.Kill(-p.Pid, signal)
	}
}

// Stdout is what the program has printed so far.
func (p *Process) Stdout() string { return p.stdout.String() }

// Stderr is what the program has printed there so far.
func (p *Process) Stderr() string { return p.stderr.String() }

// Alive reports whether any process has this id. One that has ended but has not
// been reaped, as happens in containers, is not alive.
func Alive(pid int) bool {
	if errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
		return false
	}
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return !bytes.Contains(stat, []byte(") Z "))
}

// LookPath finds a program on env's PATH, or returns its name unchanged.
func LookPath(env []string, program string) string {
	if strings.Contains(program, "/") {
		return program
	}
	for _, dir := range filepath.SplitList(getenv(env, "PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path
		}
	}
	return program
}

func getenv(env []string, name string) string {
	for _, variable := range slices.Backward(env) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

// output can be read while the process writes it.
type output struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (o *output) Write(data []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.text.Write(data)
}

func (o *output) String() string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.text.String()
}
