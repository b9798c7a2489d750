package runner_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/thread"
	"git-arbor/pkg/runner"
)

// dyingRunner is a real runner that sends itself SIGKILL the first time that
// it writes each sort of message. With FORGET set it first takes the message
// back, which leaves the state of a death just before the write: the step's
// work is done, and nothing says so.
func dyingRunner() {
	repo, err := arbor.Open(context.Background(), ".")
	if err != nil {
		log.Fatal(err)
	}
	options := runner.Options{Agents: 1, Once: true, Tools: []string{"git-arbor", "run-tools"}}
	_, err = runner.Run(context.Background(), repo, options, func(event runner.Event) {
		m := event.Message
		if m == nil {
			return
		}
		step := fmt.Sprint("died.", event.Task, ".", m.Kind, ".", m.Speaker(), ".", m.Action, ".", m.Result)
		if os.Mkdir(filepath.Join(os.Getenv("NOTES"), step), 0o700) != nil {
			return
		}
		path := ".git/arbor/threads/live/" + event.Task + ".jsonl"
		if event.Task == thread.Product {
			path = ".git/arbor/threads/product.jsonl"
		}
		if lines, _ := os.ReadFile(path); os.Getenv("FORGET") != "" {
			if at := bytes.LastIndex(lines, fmt.Appendf(nil, `{"seq":%d,`, m.Seq)); at > 0 {
				_ = os.Truncate(path, int64(at))
			} else {
				_ = os.Remove(path)
			}
		}
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	})
	if err != nil {
		log.Fatal(err)
	}
}

// restartUntilStill starts dying runners until one gets to the end.
func (f *fixture) restartUntilStill(forget string) (deaths int) {
	f.t.Helper()
	for ; ; deaths++ {
		if result := f.With("FORGET="+forget).Run(f.self, "as-dying-runner"); result.Code == 0 {
			return deaths
		} else if result.Code != 128+int(syscall.SIGKILL) {
			f.t.Fatal(result)
		}
	}
}

// The script decides from its prompt alone, as a model would, so that it does
// the same however often it is started.
const longWayRound = `heard() { case $PROMPT in *"$1"*) ;; *) false ;; esac; }
case $ARBOR_TASK.$who in
.product) call todo_add '{"subject": "a", "briefing": "from the top"}'; decide answer added ;;
a-1.product) decide accept ;;
a-1.stage:build)
	heard "> Do" || { say "Carry on?"; exit; }
	heard "> Tabs" || call ask_orchestrator '{"question": "Indent?"}'
	call todo_add '{"subject": "later", "blockedBy": [1], "lane": "new"}' && git arbor add mine --todo 2
	commit bad; handoff ;;
a-1.stage:check) git rm -q bad; commit good; handoff mended ;;
a-1.orchestrator)
	if heard "A stage is waiting"; then decide answer Tabs
	elif heard mended; then decide merge
	elif heard tests_failed; then decide route "" '"stage": "check"'
	elif heard "part2 finished"; then decide merge
	else decide split "" '"subtasks": [{"subject": "one"}, {"subject": "two"}]'; fi ;;
a-1-part1.stage:build) build ;;
a-1-part1.orchestrator) decide merge ;;
a-1-part2.stage:build) handoff ;;
a-1-part2.orchestrator) decide done ;;
esac`

func TestARestartAtEachStepDoesNothingTwice(t *testing.T) {
	t.Parallel()
	for name, forget := range map[string]string{"after each write": "", "before each write": "yes"} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t, buildStage+checkStage+orchestrator+product, longWayRound)
			f.Config("preMerge", "test $ARBOR_TASK != a-1 -o ! -e bad")
			f.Config("mergeRetryCount", "3")
			f.Config("postCheckout", `echo $ARBOR_TASK >>"$NOTES/checkouts"`)
			f.Arbor("ask", "Make a")
			deaths := f.restartUntilStill(forget)
			shown := decode[arbor.Shown](t, f.Arbor("show", "a-1", "--json"))
			f.equal("questions", len(shown.Questions), 1)
			f.Arbor("answer", "a-1", "1", "Do")
			if deaths += f.restartUntilStill(forget); deaths < 45 {
				t.Errorf("the runner died only %d times", deaths)
			}

			f.landed("a-1-part1 bad good")
			f.equal("checkouts", strings.Count(f.notes.Read("checkouts"), "a-1"), 3)
			f.equal("todos", len(decode[[]arbor.Todo](t, f.Arbor("todo", "list", "--json"))), 1)
			f.equal("tasks", len(decode[[]arbor.Task](t, f.Arbor("list", "--json"))), 1)
			for task, want := range map[string]string{
				"a-1":       "merged: 2 handoff, 6 decision, 2 outcome, 1 escalation, 1 todo, 1 finished",
				"a-1-part1": "merged: 1 handoff, 1 decision, 0 outcome, 0 escalation, 0 todo, 1 finished",
				"a-1-part2": "done: 1 handoff, 1 decision, 0 outcome, 0 escalation, 0 todo, 1 finished",
				"":          "open: 0 handoff, 3 decision, 1 outcome, 0 escalation, 1 todo, 0 finished",
			} {
				f.equal("the thread of "+task, tally(f.thread(task)), want)
				f.equal("runs left open in "+task, len(thread.OpenRuns(f.thread(task).Messages)), 0)
			}
		})
	}
}

func tally(shown arbor.Thread) string {
	counts := map[thread.Kind]int{}
	for _, m := range shown.Messages {
		counts[m.Kind]++
	}
	var parts []string
	for _, kind := range []thread.Kind{thread.Handoff, thread.Decision, thread.Outcome, thread.Escalation, thread.TodoAdded, thread.Finished} {
		parts = append(parts, fmt.Sprint(counts[kind], " ", kind))
	}
	return shown.Status + ": " + strings.Join(parts, ", ")
}

// These deaths fall inside a verb, where no message is near.
func TestARestartInsideAVerb(t *testing.T) {
	t.Parallel()
	for _, hook := range []string{"postCheckout", "preMerge", "postMerge"} {
		t.Run(hook, func(t *testing.T) {
			f := setUp(t, buildStage, `test -e "$NOTES/postCheckout" && build`, "a")
			f.Config("postCheckout", `touch "$NOTES/postCheckout"`)
			f.Config(hook, `mkdir "$NOTES/died" && { kill -9 $PPID; sleep 600; }; touch "$NOTES/`+hook+`"`)
			f.equal("the exit code", f.Run("git-arbor", "run", "--once").Code, 128+int(syscall.SIGKILL))
			f.once("merged a-1")
			f.ran("a-1", "build")
			f.landed("a-1")
		})
	}
}
