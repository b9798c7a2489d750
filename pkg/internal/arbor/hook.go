package arbor

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-arbor/pkg/internal/proc"
)

// hook is a list of the user's shell commands, and how to run them.
type hook struct {
	name     string
	commands []string
	dir      string
	env      []string
	output   string // the file that takes what they print
	gate     bool   // nothing that a gate starts may outlive it
}

// hookFailure is the command of a hook that failed.
type hookFailure struct {
	command  string
	code     int
	timedOut time.Duration
	tail     []string
	output   string
}

// timeoutCode is the exit code reported for a command that ran out of time, as timeout(1) has it.
const timeoutCode = 124

var errHookTimeout = errors.New("the hook ran out of time")

// hookEnv is what every hook that runs for a task is told.
func (r *Repo) hookEnv(rec *record) []string {
	env := []string{"ARBOR_TASK=" + rec.Task, "ARBOR_WORKTREE=" + rec.Worktree, "ARBOR_TRUNK=" + r.trunk}
	// This fails only where the store cannot be written, and then neither can the hook's output.
	if slot, err := r.slotOf(context.Background(), rec.Task); err == nil {
		env = append(env, "ARBOR_SLOT="+strconv.Itoa(slot))
	}
	return env
}

// outputFile is where a hook's output goes. A task's runs get a file each, so
// that the log's older entries still point at what they saw.
func (r *Repo) outputFile(task, kind string) string {
	return r.store.Path(outputDir, task+"."+kind+"."+newStamp()+".log")
}

// runHook runs a hook's commands in order, and stops at the first that fails.
func (r *Repo) runHook(ctx context.Context, h hook) (*hookFailure, error) {
	if len(h.commands) == 0 {
		return nil, nil
	}
	output, err := proc.CreateOutput(h.output)
	if err != nil {
		return nil, err
	}
	defer r.pruneOutputs()
	defer output.Close()
	for _, command := range h.commands {
		step(ctx, "%s: %s", h.name, firstLine(command))
		code, err := r.runCommand(ctx, h, command, output)
		if code == 0 && err == nil {
			continue
		}
		failure := &hookFailure{command: command, code: code, tail: lastLines(output.Tail(8 << 10)), output: h.output}
		if errors.Is(err, errHookTimeout) {
			failure.code, failure.timedOut = timeoutCode, r.config.HookTimeout
		} else if err != nil {
			return nil, err
		}
		return failure, nil
	}
	return nil, nil
}

func (r *Repo) runCommand(ctx context.Context, h hook, command string, output *proc.OutputFile) (int, error) {
	if r.config.HookTimeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.config.HookTimeout, errHookTimeout)
		defer cancel()
	}
	child, err := proc.Tether(ctx, proc.Command{Args: []string{"/bin/sh", "-c", "--", command}, Dir: h.dir, Env: h.env},
		proc.Streams{Stdout: output, Stderr: output})
	if err != nil {
		return 0, err
	}
	child.SpareLeftovers = !h.gate
	return child.Wait()
}

// refusal says what failed and how, and shows the end of what it printed.
func (f *hookFailure) refusal(reason Reason, what string) *Refusal {
	how := fmt.Sprintf("exit %d", f.code)
	if f.timedOut > 0 {
		how = fmt.Sprintf("timed out after %v, the limit that hookTimeoutMs sets", f.timedOut)
	}
	refusal := Refuse(reason, "%s (%s): %s", what, how, firstLine(f.command))
	for _, line := range f.tail {
		refusal.Say("  %s", line)
	}
	return refusal.Say("  full output: %s", f.output).
		With("exitCode", f.code).With("timedOut", f.timedOut > 0).With("output", f.output)
}

const (
	outputDir   = "gates"
	keptOutputs = 200
)

// pruneOutputs keeps the newest output files.
func (r *Repo) pruneOutputs() {
	names, _ := r.store.Names(outputDir, ".log")
	if len(names) <= keptOutputs {
		return
	}
	slices.SortFunc(names, func(a, b string) int { return strings.Compare(filepath.Ext(a), filepath.Ext(b)) })
	for _, name := range names[:len(names)-keptOutputs] {
		_ = r.store.Remove(filepath.Join(outputDir, name+".log"))
	}
}

func lastLines(output []byte) []string {
	const most = 30
	text := strings.TrimRight(strings.ToValidUTF8(strings.ReplaceAll(string(output), "\r\n", "\n"), "\uFFFD"), "\n")
	if text == "" {
		return nil
	}
	lines := strings.Split(text, "\n")
	return lines[max(0, len(lines)-most):]
}

func firstLine(text string) string {
	if line, _, more := strings.Cut(strings.TrimSpace(text), "\n"); more {
		return line + " …"
	}
	return strings.TrimSpace(text)
}
