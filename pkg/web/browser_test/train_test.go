package browser_test

import (
	"fmt"
	"testing"

	"git-arbor/pkg/testbrowser"
	"git-arbor/pkg/testrepo"
)

// heldGates is a repository whose gates wait until the test ends them.
type heldGates struct {
	*testrepo.Repo

	t *testing.T
}

func newHeldGates(t *testing.T, jobs, batch string) heldGates {
	repo := testrepo.New(t)
	repo.Write(repo.Scratch+"/gate", `verdict="$(dirname "$0")/verdict.$ARBOR_TASK"
until [ -e "$verdict" ]; do sleep 0.05; done
. "$verdict"
`)
	repo.Config("preMerge", "sh "+repo.Scratch+"/gate")
	repo.Config("gateJobs", jobs)
	repo.Config("gateBatch", batch)
	return heldGates{repo, t}
}

// merge commits a file in a new task, and starts to merge it.
func (g heldGates) merge(name, file string) *testrepo.Process {
	g.Task(name).Commit(file, name+"\n")
	return g.Start("git-arbor", "merge", name)
}

// end has a task's gates run a script, now and from now on.
func (g heldGates) end(name, script string) {
	verdict := g.Scratch + "/verdict." + name
	g.Write(verdict+".new", script+"\n")
	g.Must("mv", verdict+".new", verdict)
}

func (g heldGates) finish(merge *testrepo.Process, code int) {
	g.t.Helper()
	if result := merge.Wait(); result.Code != code {
		g.t.Fatalf("want exit %d of %s", code, result)
	}
}

func carIn(state, task string) string {
	return fmt.Sprintf(`.car[data-state=%q] [id="car-%s"]`, state, task)
}

func TestTrainShowsWhoBuildsOnWhom(t *testing.T) {
	onBothScreens(t, func(t *testing.T, screen testbrowser.Screen) {
		gates := newHeldGates(t, "4", "1")
		tab := testbrowser.Serve(t, gates.Repo).Open(screen, "#tasks")
		first := gates.merge("first", "a.txt")
		tab.See(carIn("gating", "first") + " >> On main")
		second := gates.merge("second", "b.txt")
		tab.See(carIn("gating", "second") + " >> On first")
		third := gates.merge("third", "c.txt")
		tab.See(carIn("gating", "third") + " >> On second")
		clashing := gates.merge("clashing", "a.txt")
		tab.See(carIn("aside", "clashing") + " >> Conflicts with work ahead")
		tab.SeeTexts(".car .task-name", "main", "first", "second", "third", "clashing")
		tab.SeeTexts(".car.coupled .task-name", "main", "first", "second")
		tab.See(".task-row >> Merging")

		// The clock runs though the server has no news.
		clock := `document.querySelector("#car-first .car-clock").textContent`
		tab.Until(fmt.Sprintf(`/^\d+:\d\d$/.test(%s) && %[1]s !== %q`, clock, testbrowser.Eval[string](tab, clock)))

		gates.end("second", "exit 0")
		gates.end("third", `seq 200; printf '10%%\r100%%\n\033[31mFAIL\033[0m <b>TestRetry</b>\n'; exit 1`)
		tab.See(carIn("passed", "second"))
		tab.See(carIn("failed", "third"))
		tab.Shot("train")

		tab.Click("#car-second")
		tab.See("dialog h2 >> second")
		gates.end("first", "exit 0")
		tab.See("dialog .landing >> Landed on main")
		tab.See("dialog >> This task has landed")
		tab.Shot("task-landed")
		tab.Click("dialog button >> Close")

		gates.finish(first, 0)
		gates.finish(second, 0)
		third.Wait()
		clashing.Wait()
		tab.See(".quiet-panel >> Nothing is merging")
		tab.See(`.landing[href="#tasks/second"] >> Landed on main as ` + gates.Git("rev-parse", "--short=7", "main"))
		tab.See(`.landing[href="#tasks/clashing"] >> Conflicts with its base`)
		tab.See(`.landing[href^="#tasks/third/"] >> Gate failed`)
		tab.Shot("landings")

		readFailedGate(tab, gates)
	})
}

func readFailedGate(tab *testbrowser.Tab, gates heldGates) {
	tab.Click(".landing >> Gate failed")
	output := `document.querySelector("dialog .output")`
	tab.Until(output + `?.textContent.endsWith("\n200\n100%\nFAIL <b>TestRetry</b>")`)
	tab.Until(scrolledToEnd(output))
	tab.Shot("gate-output")

	tab.Click("dialog h2 a >> third")
	tab.See(".task-facts >> 1 failed, 1 attempt left")
	tab.See("dialog .landing >> Output")
	tab.Shot("task-failed")
	gates.Must("rm", "-r", ".git/arbor/gates")
	tab.Click("dialog .landing >> Output")
	tab.See("dialog [role=alert]")
}

func scrolledToEnd(element string) string {
	return fmt.Sprintf(`%s.scrollTop > 0 && %[1]s.scrollHeight - %[1]s.scrollTop - %[1]s.clientHeight < 2`, element)
}

func TestTrainShowsABatch(t *testing.T) {
	onBothScreens(t, func(t *testing.T, screen testbrowser.Screen) {
		gates := newHeldGates(t, "1", "4")
		tab := testbrowser.Serve(t, gates.Repo).Open(screen, "#tasks")
		gates.merge("first", "a.txt")
		tab.See(carIn("gating", "first"))
		gates.merge("second", "b.txt")
		tab.See(carIn("built", "second") + " >> Waiting for a gate")
		gates.merge("third", "c.txt")
		tab.See(carIn("built", "third"))

		gates.end("first", "exit 0")
		tab.See(carIn("gating", "third") + " >> Gates second too")
		tab.See(carIn("built", "second") + " >> In the gate of third")
		tab.Shot("train-batch")

		gates.end("third", "exit 0")
		tab.See(".empty >> No tasks under way")
		tab.Until(`document.querySelectorAll(".landing").length === 3`)
		tab.Shot("tasks-all-landed")
		gates.Git("cat-file", "-e", "main:c.txt")

		gates.end("idle", "exit 0")
		gates.Task("idle").Arbor("merge")
		tab.See(`.landing[href="#tasks/idle"] >> Had nothing to land on main`)
	})
}
