package runner_test

import "testing"

func TestAwaitedPullRequestIsReworkedWhenClosedAndFinishedWhenMerged(t *testing.T) {
	f := setUp(t, buildStage+orchestrator, `case $who.$turn in
stage:build.1) build ;;
orchestrator.2) echo open >"$NOTES/state"; decide await_pr "once more" ;;
orchestrator.1) decide await_pr ;;
esac`, "a")
	f.Git("clone", "-q", "--bare", ".", f.notes.Path("origin.git"))
	f.Git("remote", "add", "origin", f.notes.Path("origin.git"))
	f.Config("deliver", "echo opened")
	f.Config("deliveryState", `cat "$NOTES/state"`)

	for _, state := range []string{"open", "not a state", "closed"} {
		f.notes.Write("state", state)
		f.once("waiting a-1")
	}
	f.contains(f.Arbor("cleanup", "a-1", "--include-closed", "--json"), `"reason":"running"`)
	f.ran("a-1", "build orchestrator orchestrator")
	f.contains(f.prompt("a-1", "orchestrator", 2), "the pull request is closed")

	f.notes.Write("state", "merged")
	f.once("merged a-1")
	f.equal("the todos", f.Arbor("todo", "list", "--json"), "[]")
	f.equal("the tasks", f.Arbor("list", "--json"), "[]")
}
