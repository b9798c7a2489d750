package runner_test

import (
	"strings"
	"testing"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/thread"
)

func TestRouteEscalateAndMerge(t *testing.T) {
	f := setUp(t, buildStage+checkStage+orchestrator, `case $who.$turn in
stage:build.1)
	for try in first second; do call ask_orchestrator '{"question": "Tabs?"}'; note "$try answer: $REPLY"; done
	commit bad; handoff "first try" ;;
orchestrator.1)
	until grep -qr "still waiting" "$NOTES/../repo/.git/arbor/threads/runs"; do sleep 0.1; done
	tools; note "tools: $REPLY."; decide merge || note "$REPLY"; decide answer Spaces ;;
orchestrator.2)
	decide route "" '"stage": "nowhere"' || note "$REPLY"
	decide await_pr || decide ask_product why || decide escalate || decide escalate "Is it wanted?" ;;
orchestrator.3|orchestrator.5) decide merge ;;
orchestrator.4) decide route "remove bad" '"stage": "check"' ;;
stage:check.1) git rm -q bad; build ;;
esac`, "a")
	f.Config("preMerge", "test ! -e bad")
	f.once("parked a-1")
	f.contains(f.notes.Read("notes"), "first answer: Spaces", "second answer: Spaces", "tools: decide.", "one of [answer]", "the stages are build, check")
	f.contains(f.Arbor("inbox"), "Is it wanted?")
	f.Arbor("reply", "a-1", "It is")
	f.once("merged a-1")
	f.ran("a-1", "build orchestrator orchestrator orchestrator orchestrator check orchestrator")
	f.contains(f.prompt("a-1", "orchestrator", 4), "You route.", "> Tabs?", "> Spaces", "> first try", "> It is", "tests_failed")
	f.contains(f.prompt("a-1", "stage:check", 1), "> remove bad", "> It is")
	f.equal("a stage was shown the whole thread", strings.Contains(f.prompt("a-1", "stage:check", 1), "Tabs?"), false)
}

func TestSplitStacksChildrenAndHearsTheirOutcomes(t *testing.T) {
	f := setUp(t, buildStage+checkStage+orchestrator, `case $ARBOR_TASK.$who.$turn in
a-1.stage:build.1) build ;;
a-1.orchestrator.1) decide split "share the style" '"subtasks": [{"subject": "Left", "detail": "the left half"}, {"subject": "Right", "stage": "check"}]' ;;
a-1-part1.stage:build.1) test -e a-1 && build ;;
a-1-part1.orchestrator.1) decide merge "left is in" ;;
a-1-part2.stage:check.1) say "Right or wrong?" ;;
a-1-part2.stage:check.2) handoff ;;
a-1-part2.orchestrator.1) decide done "not needed" ;;
a-1.orchestrator.2) test -e a-1-part1 && decide merge ;;
esac`, "a")
	f.once("merged a-1-part1; parked a-1-part2; waiting a-1", "--agents", "1")
	f.landed("")
	f.contains(f.prompt("a-1-part1", "stage:build", 1), "the left half", "share the style", "lands on task/a-1")
	f.Arbor("reply", "a-1-part2", "Neither")
	f.once("merged a-1; done a-1-part2")
	f.contains(f.prompt("a-1", "orchestrator", 2), "a-1-part1 finished: merged", "left is in", "a-1-part2 finished: done", "not needed")
	f.landed("a-1 a-1-part1")
}

func TestDoneDiscardsNothingInSilence(t *testing.T) {
	f := setUp(t, buildStage+orchestrator, `case $ARBOR_TASK.$who.$turn in
a-1.stage*) echo draft >draft; build ;;
a-1.orch*) decide done || note "$REPLY"; decide done "" '"discard": true' ;;
b-2.stage*) handoff ;;
b-2.orchestrator.1) decide done; commit late ;;
b-2.orchestrator.2) decide merge ;;
esac`, "a", "b")
	f.once("merged b-2; done a-1")
	f.contains(f.notes.Read("notes"), "1 unlanded commit and 1 uncommitted file")
	f.contains(f.Arbor("thread", "a-1"), "git arbor restore a-1")
	f.contains(f.prompt("b-2", "orchestrator", 2), "would discard 1 unlanded commit")
	f.landed("late")
	f.equal("the todos", f.Arbor("todo", "list", "--json"), "[]")
	f.Arbor("restore", "a-1")
	f.equal("the draft", f.In(f.Arbor("path", "a-1")).Read("draft"), "draft\n")
}

func TestTwentyVisitsAtMost(t *testing.T) {
	f := setUp(t, buildStage+orchestrator, `case $who in stage*) handoff ;; *) decide route again '"stage": "build"' ;; esac`, "a")
	f.once("parked a-1")
	f.equal("visits", len(f.messages("a-1", thread.Handoff)), 20)
	f.contains(f.Arbor("inbox"), "20 visits")
}

func TestTheProductOrchestratorOverseesATask(t *testing.T) {
	f := setUp(t, buildStage+orchestrator+product, `case $who.$turn in
product.1) decide accept || decide brief "mind the cache" ;;
stage:build.1|stage:qa.1) commit $ARBOR_STAGE; handoff ;;
orchestrator.1|orchestrator.4) decide merge "all there" ;;
product.2) decide reject "no tests" ;;
orchestrator.2) decide ask_product "I need a qa stage" ;;
product.3)
	call stage_set '{"name": "qa", "agent": "rm -rf"}' || note "$REPLY"
	call stage_set '{"name": "qa", "agent": "a", "prompt": "You test."}' && decide answer "there it is" ;;
orchestrator.3) decide route "" '"stage": "qa"' ;;
product.4) decide escalate "Ship on a Friday?" ;;
product.5) decide accept ;;
esac`, "a")
	f.once("parked a-1")
	f.landed("")
	f.Arbor("answer", "a-1", "1", "Ship it")
	f.once("merged a-1")
	f.landed("build qa")
	f.ran("a-1", "product build orchestrator product orchestrator product orchestrator qa orchestrator product product")
	f.contains(f.notes.Read("notes"), `there is no agent "rm -rf"`)
	f.contains(f.prompt("a-1", "stage:qa", 1), "You test.", "mind the cache")
	f.contains(f.prompt("a-1", "orchestrator", 3), "> no tests", "> there it is")
	f.contains(f.prompt("a-1", "product", 5), "You oversee.", "mind the cache", "all there", "Ship it")
	f.contains(f.Arbor("thread"), "a-1 finished: merged")
	f.equal("changes to arbor.toml", f.Git("status", "--porcelain"), "")
}

func TestAskingTheProductOrchestratorForWork(t *testing.T) {
	f := setUp(t, buildStage+checkStage+product, `[ $who = product ] && { mkdir "$NOTES/turn" || note overlap; trap 'rmdir "$NOTES/turn"' EXIT; }
case $ARBOR_TASK.$who.$turn in
.product.1)
	call stage_remove '{"name": "check"}'
	for s in x y z; do call todo_add "{\"subject\": \"$s\", \"briefing\": \"about $s\"}"; done
	decide answer "three todos" ;;
.product.2) crash ;;
*.stage:build.1) call ask_orchestrator '{"question": "Which port?"}'; commit $ARBOR_TASK "$REPLY"; handoff ;;
*.product.1) decide answer 8080 ;;
*.product.2) decide accept ;;
esac`)
	f.Arbor("ask", "Add three things")
	f.once("merged x-1 y-2 z-3")
	f.ran("y-2", "build product product") // it came briefed
	f.contains(f.prompt("y-2", "stage:build", 1), "> about y")
	f.equal("the answer", f.Read("y-2"), "8080\n")
	f.equal("runs in series", f.notes.Read("notes"), "")

	f.Arbor("ask", "And now?")
	f.once("")
	f.contains(f.Arbor("thread"), "Add three things", "three todos", "exited with status 3")
	f.equal("threads", len(decode[[]arbor.ThreadSummary](t, f.Arbor("thread", "--list", "--json"))), 4)
}

func TestABriefingThatIsTooLongIsRefused(t *testing.T) {
	f := setUp(t, buildStage+product, `call todo_add "{\"subject\": \"x\", \"briefing\": \"$(head -c 65537 /dev/zero | tr '\0' x)\"}" || note "$REPLY"
decide answer tried`)
	f.Arbor("ask", "Add one")
	f.once("")
	f.contains(f.notes.Read("notes"), "a briefing is at most 64 KB")
	f.equal("todos", strings.TrimSpace(f.Arbor("todo", "list", "--json")), "[]")
}
