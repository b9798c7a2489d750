package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-arbor/pkg/testrepo"
)

// The exit codes that agents here steer by.
const (
	conflict       = 2
	testsFailed    = 3
	leaseLost      = 4
	leaseHeld      = 6
	notFound       = 8
	exists         = 10
	alreadyRemoved = 13
)

// gate fails any tree that holds a bad task's file, and notes each tree that it
// passes. Trees, because a pass is remembered for the same tree on the same base.
const gate = `for file in bad*; do test ! -e "$file" || exit 1; done; git rev-parse 'HEAD^{tree}' >>"$HOME/passed"`

// world is a repository under test, and the story of what was done to it.
type world struct {
	*testrepo.Repo
	t     testrepo.TB
	story []string
}

// newWorld puts the repository on a disk of its own if megabytes is not 0.
func newWorld(t testrepo.TB, megabytes int) *world {
	w := &world{Repo: testrepo.Empty(t).In("disk/repo"), t: t}
	w.check(os.Mkdir(filepath.Dir(w.Dir), 0o755))
	if megabytes > 0 {
		mountSmallDisk(t, filepath.Dir(w.Dir), megabytes)
	}
	w.Write("shared", "first\n")
	w.WriteProgram(w.Scratch+"/shim/git", shim)
	w.Write(w.home("passed"), "")
	w.Git("init", "--quiet")
	w.Config("preMerge", gate)
	w.commitOnTrunk("shared", "first\n")
	return w
}

func (w *world) home(name string) string { return filepath.Join(w.Scratch, "home", name) }

func (w *world) tree(task string) *testrepo.Repo { return w.In("../repo-arbor/" + task) }

// commitOnTrunk is a person's commit, which needs no gate.
func (w *world) commitOnTrunk(name, content string) {
	w.Commit(name, content)
	w.Write(w.home("passed"), w.Read(w.home("passed"))+w.Git("rev-parse", "HEAD^{tree}")+"\n")
}

// work makes one commit for each file, with the file's name as its content and subject.
func (w *world) work(task string, files ...string) {
	for _, file := range files {
		w.tree(task).Commit(file, file+"\n")
	}
}

func (w *world) tell(event any) { w.story = append(w.story, strings.TrimSpace(fmt.Sprint(event))) }

func (w *world) fail(format string, args ...any) {
	w.t.Helper()
	w.t.Fatalf("%s\n\nafter:\n%s\n", fmt.Sprintf(format, args...), strings.Join(w.story, "\n"))
}

func (w *world) check(err error) {
	if err != nil {
		w.fail("%v", err)
	}
}

// expect records how a command ended, which must be one of the codes.
func (w *world) expect(result testrepo.Result, codes ...int) int {
	w.t.Helper()
	w.tell(result)
	if !slices.Contains(codes, result.Code) {
		w.fail("%s exited %d, not one of %v", result.Command, result.Code, codes)
	}
	return result.Code
}

func (w *world) arbor(args ...string) testrepo.Result { return w.Run("git-arbor", args...) }

// subjects lists a range's commits, oldest first.
func (w *world) subjects(commits string) []string {
	return strings.Fields(w.Git("log", "--reverse", "--format=%s", commits, "--"))
}

// expectWhole checks that a task's worktree holds its own commits and nothing else.
func (w *world) expectWhole(task string, files ...string) {
	w.t.Helper()
	if got := w.subjects("main..task/" + task); !slices.Equal(got, files) {
		w.fail("%s holds %v, not %v", task, got, files)
	}
	if got := w.tree(task).Git("status", "--porcelain", "--branch"); got != "## task/"+task {
		w.fail("the worktree of %s is not clean and on its branch:\n%s", task, got)
	}
	if !testrepo.Exists(w.tree(task).Path("ARBOR.md")) {
		w.fail("%s has no plan", task)
	}
}

// expectSound checks the promises, once every command has ended: trunk holds
// exactly these commits, once each, it only ever moved forward to what had
// passed, its checkout is clean, and only the live tasks have left a trace.
func (w *world) expectSound(landed []string, live ...string) {
	w.t.Helper()
	w.Settle()
	if got, want := slices.Sorted(slices.Values(w.subjects("main")[1:])), slices.Sorted(slices.Values(landed)); !slices.Equal(got, want) {
		w.fail("trunk holds %v, not %v", got, want)
	}
	if merges := w.Git("rev-list", "--merges", "main"); merges != "" {
		w.fail("trunk has merge commits: %s", merges)
	}
	w.expectOnlyGatedMoves()
	if status := w.Git("status", "--porcelain", "--branch"); status != "## main" {
		w.fail("the main tree is not clean:\n%s", status)
	}

	var tasks []struct{ Task, Status string }
	w.check(json.Unmarshal([]byte(w.Arbor("list", "--json")), &tasks))
	var listed []string
	for _, task := range tasks {
		if listed = append(listed, task.Task); task.Status != "working" {
			w.fail("%s is %s", task.Task, task.Status)
		}
	}
	branches := strings.Fields(w.Git("for-each-ref", "--format=%(refname:lstrip=3)", "refs/heads/task"))
	worktrees := w.Git("worktree", "list")
	if !slices.Equal(listed, live) || !slices.Equal(branches, live) || strings.Count(worktrees, "\n") != len(live) {
		w.fail("the tasks should be %v, but %v are listed, %v have branches, and the worktrees are\n%s", live, listed, branches, worktrees)
	}
}

func (w *world) expectOnlyGatedMoves() {
	passed := strings.Fields(w.Read(w.home("passed")))
	behind := strings.Fields(w.Git("rev-list", "main"))
	for move := range strings.Lines(w.Git("log", "--walk-reflogs", "--format=%H %T", "main")) {
		commit, tree, _ := strings.Cut(strings.TrimSpace(move), " ")
		if !slices.Contains(passed, tree) {
			w.fail("trunk moved to %s, which no gate passed", commit)
		}
		at := slices.Index(behind, commit)
		if at < 0 {
			w.fail("trunk moved away from %s, and not forward", commit)
		}
		behind = behind[at:]
	}
}
