package runner_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/thread"
)

// Each faulty agent is a stage that only its own task is routed to.
func TestAFaultParksItsOwnTask(t *testing.T) {
	self, _ := os.Executable()
	scripted := fmt.Sprintf("[%q, 'as-agent']", self)
	faults := []struct{ name, command, script, reason, says string }{
		{"missing", "['no-such-agent']", "", "missing", "could not be started (no-such-agent)"},
		{"login", fmt.Sprintf("['env', 'SCRIPTED_LOGIN=1', %q, 'as-agent']", self), "", "login", "run scripted login"},
		{"expired", scripted, "fail -32000 token expired", "login", "token expired"},
		{"crash", scripted, "echo out of memory >&2; crash", "crash", "status 3 before its turn ended:\n  out of memory"},
		{"error", scripted, "fail -32603 rate limited", "error", "rate limited"},
		{"mute", "['sleep', '600']\nidleTimeoutMs = 200", "", "hang", "idleTimeoutMs"},
		{"endless", scripted + "\ntimeoutMs = 1000", "while :; do say more; sleep 0.1; done", "hang", "timeoutMs"},
		{"noisy", scripted, "head -c 70000000 /dev/zero >&2; hang", "flood", "more than 64 MB"},
		{"long", "['sh', '-c', 'head -c 9000000 /dev/zero; sleep 600']", "", "flood", "a line of more than 8 MB"},
		{"deaf", `['yes', '{"jsonrpc":"2.0","id":1,"method":"fs/read_text_file"}']`, "", "flood", "without reading"},
		{"babble", "['yes', 'hello']", "", "nonsense", `not ACP: "hello"`},
		{"usage", "['echo', 'usage: agent']", "", "nonsense", "usage: agent"},
		{"version", `['sh', '-c', '''read -r _; echo '{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":9}}' ''']`, "", "nonsense", "version 9"},
	}
	tables, script, todos := buildStage+orchestrator, "case $who in\n", []string{}
	for _, fault := range faults {
		tables += fmt.Sprintf("[agents.%s]\ncommand = %s\n[[stages]]\nname = '%[1]s'\nagent = '%[1]s'\n", fault.name, fault.command)
		script += fmt.Sprintf("stage:%s) %s ;;\n", fault.name, fault.script)
		todos = append(todos, fault.name)
	}
	f := setUp(t, tables, script+`stage:build) raw "a stray line is forgiven"; build; [ $ARBOR_TASK = fine-14 ] && crash ;;
orchestrator) decide route "" "\"stage\": \"${ARBOR_TASK%-*}\"" || decide merge ;;
esac`, append(todos, "fine")...)

	f.Arbor("run", "--once")
	f.landed("fine-14") // its hand-off stands, though it crashed afterwards
	inbox := f.Arbor("inbox")
	for i, fault := range faults {
		task := fmt.Sprint(fault.name, "-", i+1)
		shown := decode[arbor.Task](t, f.Arbor("show", task, "--json"))
		if shown.Status != arbor.Escalated {
			t.Errorf("%s is %s", task, shown.Status)
			continue
		}
		f.equal(task+"'s fault", f.messages(task, thread.Escalation)[0].Reason, fault.reason)
		f.contains(*shown.Escalation, fault.says)
		f.contains(inbox, task)
	}
}

func TestAnAgentThatEveryTaskNeedsStopsTheRunner(t *testing.T) {
	f := setUp(t, buildStage, "build", "a", "b", "c")
	loggedOut := &fixture{Repo: f.With("SCRIPTED_LOGIN=1"), t: t}
	f.contains(loggedOut.refuses(arbor.Usage, "run", "--agents", "1"), "wants a login", "Every task needs this agent")
	f.contains(f.Arbor("inbox"), "a-1", "wants a login")
	f.equal("tasks", len(decode[[]arbor.Task](t, f.Arbor("list", "--json"))), 1)
	f.once("merged a-1 b-2 c-3")
}

func TestTheSameFaultThreeTimesStopsTheRunner(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, hook, says string }{
		"agent":        {"crash", "postMerge", "the agent a failed in the same way (crash)"},
		"postCheckout": {"build", "postCheckout", "postCheckout failed in the same way"},
		"gate":         {"build", "preMerge", "landing failed in the same way (tests_failed)"},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t, buildStage, c.script, "a", "b", "c", "d")
			f.Config(c.hook, "false")
			f.Config("mergeRetryCount", "1")
			f.contains(f.refuses(arbor.Usage, "run", "--agents", "1"), c.says)
			f.equal("parked tasks", strings.Count(f.Arbor("list"), "escalated"), 3)
			f.contains(f.Arbor("todo", "list", "--ready", "--json"), `"subject":"d"`)
		})
	}
}

func TestAnInterruptOrAKillLeavesNoAgentRunning(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			f := setUp(t, buildStage, `case $turn in 1) commit half; hang ;; *) build ;; esac`, "a")
			running := f.Start("git-arbor", "run")
			pids := f.hanging("a-1")
			running.Signal(signal)
			f.equal("the exit code", running.Wait().Code, 128+int(signal))
			f.awaitDeath(pids)
			f.equal("runs under way", len(f.thread("a-1").Running), 0)
			f.equal("the inbox", f.Arbor("inbox", "--json"), "[]")

			f.once("merged a-1")
			f.landed("a-1 half")
			cut := f.messages("a-1", thread.RunEnded)[0]
			f.equal("the cut run", cut.Result+" "+cut.Reason, "failed interrupted")
			f.contains(f.prompt("a-1", "stage:build", 2), "failed (interrupted)")
			f.equal("the agent was asked to cancel", strings.Contains(f.Arbor("thread", "--run", cut.Run), "cancelled; permission: none"), signal == syscall.SIGINT)
		})
	}
}

func TestATaskRemovedByForceEndsItsRun(t *testing.T) {
	f := setUp(t, buildStage, `case $ARBOR_TASK.$turn in a-1.1) hang ;; *) build ;; esac`, "a", "b")
	running := f.Start("git-arbor", "run", "--once", "--agents", "1")
	pids := f.hanging("a-1")
	f.refuses(arbor.LeaseHeld, "remove", "a-1")
	f.Arbor("remove", "--force", "a-1")
	f.awaitDeath(pids)
	if result := running.Wait(); result.Code != 0 {
		t.Fatal(result)
	}
	f.Arbor("run", "--once")
	f.landed("a-1 b-2")
}

func TestATaskThatLosesItsWorktreeIsInTheInbox(t *testing.T) {
	f := setUp(t, buildStage, `commit work; rm -rf "$PWD"; handoff`, "a")
	f.Config("notify", `echo "$ARBOR_KIND $ARBOR_TASK" >>"$NOTES/notes"`)
	f.once("parked a-1")
	f.contains(f.Arbor("inbox"), "a-1 has no worktree")
	f.equal("notifications", f.notes.Read("notes"), "escalation a-1\n")
}

func TestWhatIsNotTheRunnersIsLeftAlone(t *testing.T) {
	f := setUp(t, buildStage, `build`, "a", "b", "c")
	f.Task("a-1").Commit("mine", "mine")
	f.Write(".git/arbor/threads/live/b-2.jsonl", "not a message\n")
	f.once("merged c-3; parked b-2")
	f.landed("c-3")
	f.contains(f.Arbor("thread", "a-1"), "could not be made")
	f.contains(f.refuses(arbor.Usage, "thread", "b-2"), "b-2.jsonl:1")
	f.equal("the thread", f.Read(".git/arbor/threads/live/b-2.jsonl"), "not a message\n")
}

// The script is a second client of the run's tool server, started as the agent's own was.
func TestABadLineDoesNotCostARunItsTools(t *testing.T) {
	f := setUp(t, buildStage, `commit a
run=$(grep -o '"run":"[a-z0-9]*' "$(git rev-parse --git-common-dir)/arbor/threads/live/a-1.jsonl" | cut -d'"' -f4)
socket=${TMPDIR:-/tmp}/git-arbor-$run/tools
[ -e "$socket" ] || socket=/tmp/git-arbor-$run/tools
{
	echo hello
	printf '{"jsonrpc":"2.0","id":1,"method":"ping","params":{"a":"'; head -c 17000000 /dev/zero | tr '\0' x; echo '"}}'
	echo '{"jsonrpc":"2.0","id":2,"method":"ping"}'
	await answered
} | git-arbor run-tools "$socket" | { head -n 3 >"$NOTES/answers"; touch "$NOTES/answered"; }
handoff`, "a")
	f.once("merged a-1")
	f.contains(f.notes.Read("answers"), "not JSON", `at most 16 MB"},"id":1`, `"id":2,"result"`)
}
