package runner_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/thread"
	"git-arbor/pkg/runner"
	"git-arbor/pkg/testrepo"
	"git-arbor/scripts/scripted"
)

// The test binary is also the scripted agent, and a runner that dies on cue.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "as-agent":
		scripted.Main(os.Getenv("SCRIPT"))
	case "as-dying-runner":
		dyingRunner()
	default:
		// The tests mostly wait for agents, so more of them than there are cores is quicker.
		_ = flag.Set("test.parallel", strconv.Itoa(3*runtime.GOMAXPROCS(0)))
		m.Run()
	}
}

// helpers are for the agents' scripts. turn counts this role's runs on this task.
const helpers = `who=$ARBOR_ROLE${ARBOR_STAGE:+:$ARBOR_STAGE}
echo "$ARBOR_TASK $who" >>"$NOTES/runs"
turn=$(grep -cx "$ARBOR_TASK $who" "$NOTES/runs")
printf %s "$PROMPT" >"$NOTES/prompt.$ARBOR_TASK.$who.$turn"
commit() { echo "${2:-$1}" >"$1" && git add "$1" && git commit -qm "$1"; }
handoff() { call handoff "{\"summary\": \"${1:-finished}\"}"; }
decide() { call decide "{\"action\": \"$1\", \"text\": \"$2\"${3:+, $3}}"; }
build() { commit "$ARBOR_TASK"; handoff; }
note() { echo "$*" >>"$NOTES/notes"; }
await() { until [ -e "$NOTES/$1" ]; do sleep 0.02; done; }
hang() { sleep 600 & echo $PPID $$ $! >"$NOTES/pids.$ARBOR_TASK.new"; mv "$NOTES/pids.$ARBOR_TASK.new" "$NOTES/pids.$ARBOR_TASK"; wait; }
`

const (
	buildStage   = "[[stages]]\nname = 'build'\nagent = 'a'\nprompt = 'You build.'\n"
	checkStage   = "[[stages]]\nname = 'check'\nagent = 'a'\nprompt = 'You check.'\n"
	orchestrator = "[orchestrator]\nagent = 'a'\nprompt = 'You route.'\n"
	product      = "[productOrchestrator]\nagent = 'a'\nprompt = 'You oversee.'\n"
)

type fixture struct {
	*testrepo.Repo

	t     *testing.T
	notes *testrepo.Repo // a directory that the agents and the test share
	self  string
}

// setUp makes a repository whose agent "a" runs script. tables follows that
// agent's command in arbor.toml.
func setUp(t *testing.T, tables, script string, todos ...string) *fixture {
	t.Parallel()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	repo := testrepo.New(t)
	f := &fixture{t: t, notes: repo.In(repo.Scratch + "/notes"), self: self}
	f.Repo = repo.With("NOTES="+f.notes.Dir, "SCRIPT="+f.notes.Path("script"), "GORACE=atexit_sleep_ms=0")
	f.notes.Write("script", helpers+script)
	f.notes.Write("notes", "")
	f.Commit("arbor.toml", fmt.Sprintf("[agents.a]\ncommand = [%q, 'as-agent']\n%s", self, tables))
	for _, subject := range todos {
		f.Arbor("todo", "add", subject)
	}
	return f
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

// once runs the board until nothing moves, and checks the summary, written as
// "merged a b; parked c".
func (f *fixture) once(want string, flags ...string) {
	f.t.Helper()
	result := f.Run("git-arbor", append([]string{"run", "--once", "--json"}, flags...)...)
	summary := decode[runner.Summary](f.t, result.Stdout)
	var parts []string
	for i, tasks := range [][]string{summary.Merged, summary.Done, summary.Parked, summary.Waiting} {
		if slices.Sort(tasks); len(tasks) > 0 {
			parts = append(parts, []string{"merged ", "done ", "parked ", "waiting "}[i]+strings.Join(tasks, " "))
		}
	}
	if got := strings.Join(parts, "; "); got != want || result.Code != 0 {
		f.t.Fatalf("the run came to %q, want %q\n%s", got, want, result)
	}
}

func (f *fixture) refuses(reason arbor.Reason, args ...string) string {
	f.t.Helper()
	result := f.Run("git-arbor", args...)
	if result.Code != reason.ExitCode() || decode[map[string]any](f.t, result.Stdout)["reason"] != string(reason) {
		f.t.Fatalf("want a refusal for %s:\n%s", reason, result)
	}
	return result.Stderr
}

// thread reads a task's thread, or with "" the product's.
func (f *fixture) thread(task string) arbor.Thread {
	f.t.Helper()
	return decode[arbor.Thread](f.t, f.Arbor(strings.Fields("thread --json "+task)...))
}

func (f *fixture) messages(task string, kind thread.Kind) []thread.Message {
	f.t.Helper()
	return slices.DeleteFunc(f.thread(task).Messages, func(m thread.Message) bool { return m.Kind != kind })
}

// ran checks who has run for a task, in order.
func (f *fixture) ran(task, want string) {
	f.t.Helper()
	var got []string
	for line := range strings.Lines(f.notes.Read("runs")) {
		if who, ok := strings.CutPrefix(line, task+" "); ok {
			got = append(got, strings.TrimPrefix(strings.TrimSpace(who), "stage:"))
		}
	}
	f.equal("the runs of "+task, strings.Join(got, " "), want)
}

func (f *fixture) prompt(task, who string, turn int) string {
	return f.notes.Read(fmt.Sprintf("prompt.%s.%s.%d", task, who, turn))
}

// landed checks the subjects of the commits that trunk gained, sorted.
func (f *fixture) landed(want string) {
	f.t.Helper()
	subjects := strings.Split(f.Git("log", "--reverse", "--format=%s", "main"), "\n")[2:]
	slices.Sort(subjects)
	f.equal("what landed", strings.Join(subjects, " "), want)
}

func (f *fixture) equal(what string, got, want any) {
	f.t.Helper()
	if got != want {
		f.t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (f *fixture) contains(text string, wanted ...string) {
	f.t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			f.t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

// hanging waits until a task's agent has called hang, and returns its processes.
func (f *fixture) hanging(task string) (pids []int) {
	f.t.Helper()
	testrepo.Await(f.t, task+" to hang", func() bool { return testrepo.Exists(f.notes.Path("pids." + task)) })
	for field := range strings.FieldsSeq(f.notes.Read("pids." + task)) {
		pid, _ := strconv.Atoi(field)
		pids = append(pids, pid)
	}
	return pids
}

func (f *fixture) awaitDeath(pids []int) {
	f.t.Helper()
	testrepo.Await(f.t, "the agent's processes to end", func() bool { return !slices.ContainsFunc(pids, testrepo.Alive) })
}
