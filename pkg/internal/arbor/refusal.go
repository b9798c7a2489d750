package arbor

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"git-arbor/pkg/internal/proc"
	"git-arbor/pkg/internal/store"
)

// Reason is why a verb refused. Programs steer by it and by its exit code.
type Reason string

// The reasons, as they appear in JSON and in the log.
const (
	Usage           Reason = "usage"
	Conflict        Reason = "conflict"
	TestsFailed     Reason = "tests_failed"
	LeaseLost       Reason = "lease_lost"
	BudgetExhausted Reason = "budget_exhausted"
	LeaseHeld       Reason = "lease_held"
	Dirty           Reason = "dirty"
	NotFound        Reason = "not_found"
	HookFailed      Reason = "hook_failed"
	Exists          Reason = "exists"
	Orphaned        Reason = "orphaned"
	MergeFailed     Reason = "merge_failed"
	AlreadyRemoved  Reason = "already_removed"
	Timeout         Reason = "timeout"
	Blocked         Reason = "blocked"
	Cycle           Reason = "cycle"
	Outdated        Reason = "outdated"
	Interrupted     Reason = "interrupted"
)

var exitCodes = map[Reason]int{
	Usage: 1, Conflict: 2, TestsFailed: 3, LeaseLost: 4, BudgetExhausted: 5, LeaseHeld: 6,
	Dirty: 7, NotFound: 8, HookFailed: 9, Exists: 10, Orphaned: 11, MergeFailed: 12,
	AlreadyRemoved: 13, Timeout: 14, Blocked: 16, Cycle: 18, Outdated: 19, Interrupted: 130,
}

// ExitCode is the status a command exits with for this reason.
func (r Reason) ExitCode() int { return max(exitCodes[r], 1) }

// Refusal is the one kind of failure a verb reports: what happened, where
// things stand now, and what to run next.
type Refusal struct {
	Reason   Reason
	Message  string         // what happened, then where things stand, a line each
	Commands []string       // what to run next
	Fields   map[string]any // facts for programs, beside the reason
}

// Refuse starts a refusal with what happened.
func Refuse(reason Reason, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Message: fmt.Sprintf(format, args...), Fields: map[string]any{}}
}

// AsRefusal gives any error the shape of a refusal.
func AsRefusal(err error) *Refusal {
	var refusal *Refusal
	switch {
	case errors.As(err, &refusal):
		return refusal
	case errors.Is(err, proc.ErrFenced), errors.Is(err, store.ErrLost):
		return Refuse(LeaseLost, "another command took over while this one was stopped or forced out, so this one went no further").
			With("lease", nil)
	case errors.Is(err, store.ErrNewerFormat):
		return Refuse(Outdated, "%v", err).Say("Nothing was changed. Install a newer git-arbor.")
	case errors.Is(err, context.Canceled):
		return Refuse(Interrupted, "interrupted")
	case errors.Is(err, context.DeadlineExceeded):
		return Refuse(Timeout, "%v", err)
	}
	return Refuse(Usage, "%v", err)
}

// Say adds a line to the explanation.
func (r *Refusal) Say(format string, args ...any) *Refusal {
	r.Message += "\n" + fmt.Sprintf(format, args...)
	return r
}

// Next adds commands that deal with the refusal.
func (r *Refusal) Next(commands ...string) *Refusal {
	r.Commands = append(r.Commands, commands...)
	return r
}

// With adds a field to the refusal's JSON.
func (r *Refusal) With(name string, value any) *Refusal {
	if r.Fields == nil {
		r.Fields = map[string]any{}
	}
	r.Fields[name] = value
	return r
}

// For names the task that was refused.
func (r *Refusal) For(task string) *Refusal { return r.With("task", task) }

// withPaths lists paths in the explanation, and all of them in the JSON.
func (r *Refusal) withPaths(paths []string) *Refusal {
	return r.list(paths).With("paths", append([]string{}, paths...))
}

// list adds indented lines to the explanation, as many as a person would read.
func (r *Refusal) list(lines []string) *Refusal {
	const most = 20
	for _, line := range lines[:min(len(lines), most)] {
		r.Say("  %s", line)
	}
	if len(lines) > most {
		r.Say("  and %d more", len(lines)-most)
	}
	return r
}

// Error is the explanation for a person or an agent to read.
func (r *Refusal) Error() string {
	if len(r.Commands) == 0 {
		return r.Message
	}
	return r.Message + "\nNext: " + strings.Join(r.Commands, "\n      ")
}

// MarshalJSON writes one flat object that starts with the reason.
func (r *Refusal) MarshalJSON() ([]byte, error) {
	fields := map[string]any{"task": nil, "message": r.Message, "next": append([]string{}, r.Commands...)}
	maps.Copy(fields, r.Fields)
	var rest bytes.Buffer
	encoder := json.NewEncoder(&rest)
	encoder.SetEscapeHTML(false) // agents read the commands as they stand
	if err := encoder.Encode(fields); err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, `{"reason":%q,%s`, r.Reason, bytes.TrimSpace(rest.Bytes()[1:])), nil
}

// refusedAs reports whether err is a refusal for this reason.
func refusedAs(err error, reason Reason) bool {
	var refusal *Refusal
	return errors.As(err, &refusal) && refusal.Reason == reason
}
