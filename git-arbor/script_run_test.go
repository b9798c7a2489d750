package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"github.com/rogpeppe/go-internal/testscript"

	"git-arbor/pkg/testrepo"
)

// exitCodes is written out again here, since it is a contract that the product's
// own table must not be able to change unnoticed.
var exitCodes = map[string]int{
	"usage": 1, "conflict": 2, "tests_failed": 3, "lease_lost": 4, "budget_exhausted": 5,
	"lease_held": 6, "dirty": 7, "not_found": 8, "hook_failed": 9, "exists": 10, "orphaned": 11,
	"merge_failed": 12, "already_removed": 13, "timeout": 14, "blocked": 16, "cycle": 18, "outdated": 19,
}

var signals = map[string]syscall.Signal{
	"KILL": syscall.SIGKILL, "TERM": syscall.SIGTERM, "INT": syscall.SIGINT,
	"HUP": syscall.SIGHUP, "STOP": syscall.SIGSTOP, "CONT": syscall.SIGCONT,
}

func init() {
	commands["git"] = shorthand("git")
	commands["sh"] = shorthand("sh", "-ec")
	commands["exits"] = exits
	commands["start"] = start
	commands["finish"] = finish
	commands["running"] = running
	commands["signal"] = sendSignal
	commands["await"] = await
}

func shorthand(program string, leading ...string) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if code := run(ts, append(append([]string{program}, leading...), args...)); (code != 0) != negated {
			ts.Fatalf("%s exited %d", program, code)
		}
	}
}

func run(ts *testscript.TestScript, command []string) int {
	err := ts.Exec(command[0], command[1:]...)
	var exit *exec.ExitError
	if errors.As(err, &exit) && exit.Exited() {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	expectArgs(ts, negated, args, 2, "exits CODE|REASON COMMAND...")
	code := run(ts, args[1:])
	expectEnd(ts, args[0], testrepo.Result{Code: code, Stdout: ts.ReadFile("stdout"), Stderr: ts.ReadFile("stderr")})
}

// expectEnd holds a refusal to its whole contract: the code, one line of JSON
// with the reason, and an explanation.
func expectEnd(ts *testscript.TestScript, wanted string, result testrepo.Result) {
	code, isReason := exitCodes[wanted]
	if !isReason {
		var err error
		code, err = strconv.Atoi(wanted)
		ts.Check(err)
	}
	if result.Code != code {
		ts.Fatalf("exited %d, not %d", result.Code, code)
	}
	if !isReason {
		return
	}
	var refusal struct{ Reason string }
	if err := json.Unmarshal([]byte(result.Stdout), &refusal); err != nil || strings.Count(result.Stdout, "\n") != 1 {
		ts.Fatalf("stdout is not one line of JSON")
	}
	if refusal.Reason != wanted || result.Stderr == "" {
		ts.Fatalf("wanted the reason %s, with an explanation on stderr", wanted)
	}
}

func start(ts *testscript.TestScript, negated bool, args []string) {
	expectArgs(ts, negated, args, 2, "start NAME COMMAND...")
	s, command := scenarioOf(ts), args[1:]
	if len(command) > 1 && command[0] == "git" && command[1] == "arbor" {
		// Signals are meant for git-arbor, not for the git that would start it.
		command = append([]string{"git-arbor"}, command[2:]...)
	}
	// testscript has no accessor for the whole environment.
	ts.Check(ts.Exec("sh", "-c", `env -0 >"$TMPDIR/environment"`))
	env := strings.FieldsFunc(ts.ReadFile(ts.Getenv("TMPDIR")+"/environment"), func(c rune) bool { return c == 0 })
	s.processes[args[0]] = testrepo.Start(s, ts.MkAbs("."), env, command[0], command[1:]...)
}

func process(ts *testscript.TestScript, name string) *testrepo.Process {
	p := scenarioOf(ts).processes[name]
	if p == nil {
		ts.Fatalf("no process was started as %q", name)
	}
	return p
}

func finish(ts *testscript.TestScript, negated bool, args []string) {
	expectArgs(ts, negated, args, 1, "finish NAME [CODE|REASON]")
	result := process(ts, args[0]).Wait()
	_, _ = fmt.Fprint(ts.Stdout(), result.Stdout)
	_, _ = fmt.Fprint(ts.Stderr(), result.Stderr)
	expectEnd(ts, append(args, "0")[1], result)
}

func running(ts *testscript.TestScript, negated bool, args []string) {
	expectArgs(ts, negated, args, 1, "running NAME...")
	for _, name := range args {
		if p := process(ts, name); !p.Running() {
			ts.Fatalf("it has ended: %s", p.Wait())
		}
	}
}

func sendSignal(ts *testscript.TestScript, negated bool, args []string) {
	const usage = "signal [-group] KILL|TERM|INT|HUP|STOP|CONT NAME"
	expectArgs(ts, negated, args, 2, usage)
	p, signal := process(ts, args[len(args)-1]), signals[args[len(args)-2]]
	switch {
	case signal == 0:
		ts.Fatalf("usage: %s", usage)
	case args[0] == "-group":
		p.SignalGroup(signal)
	default:
		p.Signal(signal)
	}
}

func await(ts *testscript.TestScript, negated bool, args []string) {
	expectArgs(ts, negated, args, 2, "await exists|missing|dead|output|json|exec ...")
	if testrepo.Eventually(condition(ts, args[0], args[1:])) {
		return
	}
	for name, p := range scenarioOf(ts).processes {
		ts.Logf("[%s]\n%s%s", name, p.Stderr(), p.Stdout())
	}
	ts.Fatalf("gave up waiting")
}

func condition(ts *testscript.TestScript, kind string, args []string) func() bool {
	switch {
	case kind == "exists", kind == "missing":
		return func() bool {
			for _, name := range args {
				if testrepo.Exists(ts.MkAbs(name)) != (kind == "exists") {
					return false
				}
			}
			return true
		}
	case kind == "dead":
		pid, err := strconv.Atoi(strings.TrimSpace(ts.ReadFile(args[0])))
		ts.Check(err)
		return func() bool { return !testrepo.Alive(pid) }
	case kind == "output" && len(args) == 2:
		p := process(ts, args[0])
		pattern, err := regexp.Compile("(?m)" + args[1])
		ts.Check(err)
		return func() bool {
			ended := !p.Running()
			found := pattern.MatchString(p.Stderr() + p.Stdout())
			if ended && !found {
				ts.Fatalf("it ended without printing that: %s", p.Wait())
			}
			return found
		}
	case kind == "json" && len(args) > 2:
		return func() bool {
			run(ts, args[2:])
			found, err := query(ts.ReadFile("stdout"), args[0])
			return err == nil && found == args[1]
		}
	case kind == "exec":
		return func() bool { return run(ts, args) == 0 }
	}
	ts.Fatalf("cannot await %s %q", kind, args)
	return nil
}
