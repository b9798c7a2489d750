package runner_test

import (
	"strings"
	"syscall"
	"testing"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/thread"
	"git-arbor/pkg/testrepo"
)

func TestStagesRunInOrderAndTheTaskLands(t *testing.T) {
	f := setUp(t, buildStage+checkStage, `case $who in
stage:build)
	permit; note "permit $REPLY"
	git arbor claim >>"$NOTES/notes"; note "claim $?"
	call handoff '{}'; note "no summary $?"
	call ask_orchestrator '{"question": "Tabs?"}'; note "$REPLY"
	commit work
	call note_add '{"path": "work", "line": 1, "text": "look here"}'
	call todo_add '{"subject": "Later", "blockedBy": [1], "lane": "new"}'
	say all built; burst 5000 1; handoff "built it"
	handoff again; note "second hand-off $?" ;;
stage:check)
	tools; note "$REPLY"
	call note_list '{}'; note "$REPLY"
	call note_reply '{"id": 1, "text": "seen"}' && call note_resolve '{"id": 1}' && handoff ;;
esac`)
	f.Arbor("todo", "add", "Fix login", "The **cookie** expires.", "--lane", "new")
	f.once("merged fix-login-1", "--lane", "1")

	f.ran("fix-login-1", "build check")
	name, email := arbor.Identity("fix-login-1")
	f.equal("the commit", f.Git("log", "-1", "--format=%s %an %ae %cn"), strings.Join([]string{"work", name, email, name}, " "))
	f.contains(f.notes.Read("notes"), "permit once", "claim 6", "If you are its agent", "no summary 1", "no orchestrator", "second hand-off 1", "look here",
		"ask_orchestrator handoff note_add note_list note_reply note_resolve sync todo_add")
	f.contains(f.prompt("fix-login-1", "stage:build", 1), "You build.", "Fix login", "The **cookie** expires.")
	f.contains(f.prompt("fix-login-1", "stage:check", 1), "You check.", "> built it")
	todos := decode[[]arbor.Todo](t, f.Arbor("todo", "list", "--json"))
	if len(todos) != 1 || todos[0].Subject != "Later" || *todos[0].From != "fix-login-1" {
		t.Errorf("the todos are %+v", todos)
	}

	f.contains(f.Arbor("thread", "fix-login-1"), "fix-login-1 merged", "build handed off", "built it", "Landed on main")
	f.contains(f.Arbor("thread", "--list"), "fix-login-1", "merged")
	f.contains(f.Arbor("thread", "--run", f.messages("fix-login-1", thread.Handoff)[0].Run), "You build.", "all built", strings.Repeat("x", 5000))
	f.refuses(arbor.AlreadyRemoved, "reply", "fix-login-1", "too late")
}

func TestRefusals(t *testing.T) {
	f := setUp(t, buildStage, "")
	f.Task("by-hand")
	f.refuses(arbor.NotFound, "reply", "by-hand", "hello")
	f.refuses(arbor.NotFound, "thread", "by-hand")
	f.refuses(arbor.NotFound, "thread", "--run", "../live/x")
	f.refuses(arbor.NotFound, "run", "--once", "--lane", "7")
	f.refuses(arbor.NotFound, "run-tools", f.notes.Path("gone"))
	f.refuses(arbor.Usage, "run", "--once", "--agents", "0")
	f.refuses(arbor.Usage, "reply", "by-hand", " ")
	f.refuses(arbor.Usage, "reply", "by-hand", strings.Repeat("x", thread.MaxText+1))
	f.contains(f.refuses(arbor.Usage, "ask", "hello"), "[productOrchestrator]")

	f.Write("arbor.toml", "")
	_, lines, _ := strings.Cut(f.refuses(arbor.Usage, "run", "--once"), "arbor.toml:")
	f.Write("arbor.toml", lines)
	f.once("") // the lines are a valid configuration; with no todo, no agent starts
}

func TestALaneIsWorkedOneTodoAtATime(t *testing.T) {
	f := setUp(t, buildStage, `case $ARBOR_TASK in
first-1) await loose; note "$(git arbor list)" ;;
second-2) test -e first-1 || exit ;;
loose-3) touch "$NOTES/loose" ;;
after-4) test -e second-2 || exit ;;
esac; build`)
	f.Arbor("todo", "add", "first", "--lane", "new")
	f.Arbor("todo", "add", "second", "--lane", "1")
	f.Arbor("todo", "add", "loose")
	f.Arbor("todo", "add", "after", "--blocked-by", "2")
	f.Arbor("todo", "add", "mine")
	f.Task("by-hand", "--todo", "5")
	f.once("merged after-4 first-1 loose-3 second-2")
	f.equal("second-2 began beside first-1", strings.Contains(f.notes.Read("notes"), "second-2"), false)
}

func TestAFailedGateGoesBackUntilTheBudgetIsSpent(t *testing.T) {
	f := setUp(t, buildStage, `case $turn in 1|2) commit bad $turn ;; *) git rm -q bad; commit good ;; esac; handoff`, "a")
	f.Config("preMerge", "test ! -e bad || { echo bad is there; exit 1; }")
	f.once("parked a-1")
	f.ran("a-1", "build build")
	f.contains(f.prompt("a-1", "stage:build", 2), "tests_failed", "bad is there")
	f.contains(f.Arbor("inbox"), "a-1", "merge attempts")
	f.once("parked a-1")
	f.landed("")

	f.Arbor("retry", "a-1")
	f.once("merged a-1")
	f.landed("bad bad good")
}

func TestAConflictGoesBackToTheAgent(t *testing.T) {
	f := setUp(t, buildStage, `case $turn in
1) commit shared ours; (cd "$(git arbor path)" && commit shared theirs) ;;
2) echo both >shared; git add shared; git rebase --continue; echo left >forgotten ;;
3) commit forgotten ;;
esac; handoff`, "a")
	f.once("merged a-1")
	f.contains(f.prompt("a-1", "stage:build", 2), "(conflict)", "shared")
	f.contains(f.prompt("a-1", "stage:build", 3), "(dirty)", "forgotten")
	f.equal("the file", f.Read("shared"), "both\n")
}

// The gate fails only together with trunk's newer commit, which the worktree lacks.
func TestAnAgentCanSeeWhatTheGateSaw(t *testing.T) {
	f := setUp(t, buildStage, `case $turn in
1) commit ours; (cd "$(git arbor path)" && commit theirs) ;;
2) call sync '{"check": true}' || note "$REPLY"; git rm -q theirs && commit mended; call sync '{"check": true}'; note "$REPLY" ;;
esac; handoff`, "a")
	f.Config("preMerge", "test ! -e ours -o ! -e theirs || { echo both are there; exit 1; }")
	f.once("merged a-1")
	f.landed("mended ours theirs")
	f.contains(f.notes.Read("notes"), "both are there", `"checked":true`)
}

func TestTheThreadSaysWhatDidNotLand(t *testing.T) {
	f := setUp(t, buildStage, `case $ARBOR_TASK in a-1) handoff ;; *) build ;; esac`, "a", "b")
	f.Config("preMerge", "test $ARBOR_TASK = a-1 || echo late >late")
	f.once("merged a-1 b-2")
	f.equal("the end of a-1", f.messages("a-1", thread.Finished)[0].Text, "Nothing landed: it had no commits that main lacks.")
	f.contains(f.messages("b-2", thread.Finished)[0].Text, "Landed on main", "1 file", "git arbor restore b-2")
}

func TestARunWithoutAHandOffIsAQuestion(t *testing.T) {
	f := setUp(t, buildStage, `case $turn in 1) say "Which *colour*?" ;; *) build ;; esac`, "a", "b", "c")
	f.Config("notify", `echo "$ARBOR_KIND $ARBOR_TASK" >>"$NOTES/notes"`)
	f.once("parked a-1 b-2 c-3")
	f.equal("items in the inbox", len(decode[[]arbor.InboxItem](t, f.Arbor("inbox", "--json"))), 3)
	f.equal("notifications", strings.Count(f.notes.Read("notes"), "question "), 3)
	f.contains(f.Arbor("inbox"), "colour", "git arbor answer a-1 1")
	f.equal("the lease", decode[arbor.Task](t, f.Arbor("show", "a-1", "--json")).Lease, arbor.LeaseIsNone)

	f.contains(f.Arbor("reply", "a-1", "green"), "reopened")
	f.Arbor("answer", "b-2", "1", "blue")
	f.Arbor("claim", "c-3") // a person has taken it over
	f.equal("a-1 is still in the inbox", strings.Contains(f.Arbor("inbox"), "a-1"), false)
	f.once("merged a-1 b-2; parked c-3")
	f.contains(f.prompt("a-1", "stage:build", 2), "Which *colour*?", "> green")
	f.contains(f.prompt("b-2", "stage:build", 2), "> blue")

	f.Arbor("remove", "c-3")
	f.once("merged c-3") // its todo is open again, and its thread goes on
	f.equal("cards of c-3", len(f.messages("c-3", thread.Opened)), 2)
}

func TestAnAgentsOwnQuestionBlocksTheLanding(t *testing.T) {
	f := setUp(t, buildStage, `[ $turn = 1 ] && printf '\n## Blocked\n\n- [ ] 4. Drop the table?\n' >>ARBOR.md; build`, "a")
	f.once("parked a-1")
	f.Arbor("reply", "a-1", "about something else")
	f.once("parked a-1")
	f.Arbor("answer", "a-1", "4", "keep it")
	f.once("merged a-1")
	f.contains(f.prompt("a-1", "stage:build", 3), "Drop the table? → keep it")
}

func TestTheReviewGateApplies(t *testing.T) {
	f := setUp(t, buildStage, `commit v$turn; handoff`, "a")
	f.Config("requireReview", "true")
	f.once("parked a-1")
	f.contains(f.Arbor("inbox"), "git arbor approve a-1")
	f.Arbor("request-changes", "a-1", "Rename it")
	f.once("parked a-1")
	f.contains(f.prompt("a-1", "stage:build", 2), "Rename it")
	f.landed("")
	f.Arbor("approve", "a-1")
	f.once("merged a-1")
	f.landed("v1 v2")
}

func TestARunningRunnerHearsOfTodosAndReplies(t *testing.T) {
	f := setUp(t, buildStage, `case $turn in 1) say "Go on?" ;; 2) touch "$NOTES/working"; await replied; build ;; 3) handoff ;; esac`)
	f.Config("preMerge", `touch "$NOTES/gating"; until [ -e "$NOTES/pass" ]; do sleep 0.02; done`)
	running := f.Start("git-arbor", "run")
	says := func(text string) {
		testrepo.Await(t, text, func() bool { return strings.Contains(running.Stderr(), text) })
	}
	says("waiting for todos")
	f.Arbor("todo", "add", "a")
	testrepo.Await(t, "the question", func() bool { return strings.Contains(f.Arbor("inbox"), "Go on?") })
	f.Arbor("answer", "a-1", "1", "yes")
	testrepo.Await(t, "the second run", func() bool { return testrepo.Exists(f.notes.Path("working")) })
	f.equal("runs under way", len(f.thread("a-1").Running), 1)
	f.contains(f.Arbor("reply", "a-1", "one more thing"), "its next run reads it")
	f.notes.Write("replied", "")
	testrepo.Await(t, "the gate", func() bool { return testrepo.Exists(f.notes.Path("gating")) })
	f.contains(f.Arbor("reply", "a-1", "and another"), "already landing")
	f.notes.Write("pass", "")
	says("finished: merged")
	f.contains(f.prompt("a-1", "stage:build", 3), "one more thing")
	running.Signal(syscall.SIGTERM)
	f.equal("the exit code", running.Wait().Code, 143)
}

func TestTwoRunnersNeverTakeTheSameTodo(t *testing.T) {
	// Each runner has room for two, so both must be at work before any task ends.
	f := setUp(t, buildStage, `[ $(wc -l <"$NOTES/runs") -ge 3 ] && touch "$NOTES/both"; await both; build`, "a", "b", "c", "d", "e", "f")
	first, second := f.Start("git-arbor", "run", "--once", "--agents", "2"), f.Start("git-arbor", "run", "--once", "--agents", "2")
	for _, result := range []testrepo.Result{first.Wait(), second.Wait()} {
		if result.Code != 0 {
			t.Fatal(result)
		}
	}
	f.landed("a-1 b-2 c-3 d-4 e-5 f-6")
	f.equal("runs", strings.Count(f.notes.Read("runs"), "\n"), 6)
}
