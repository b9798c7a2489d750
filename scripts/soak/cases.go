package main

import (
	"strings"

	"git-arbor/pkg/testrepo"
)

var cases = []sweepCase{addCase, mergeCase, removeCase, removeRestoredCase, behindFailureCase, failingGateCase, conflictCase, parentCase, restoreCase}

var addCase = sweepCase{
	name: "add", command: []string{"add", "a"},
	prepare: func(*trial) {},
	recover: func(r *trial) {
		r.expect(r.rerun("add", "a"), 0, exists)
		if r.stopped { // until its lease is stale, the task is rightly said to exist
			r.expect(r.rerun("claim", "a"), 0)
		}
		r.expectWhole("a")
		r.work("a", "a1")
	},
	verify: func(r *trial) {
		r.expectWhole("a", "a1")
		r.expect(r.arbor("merge", "a"), 0)
		r.expectSound([]string{"a1"})
	},
}

// The bystander lands first, so the victim must hold nobody up.
var mergeCase = sweepCase{
	name: "merge", command: []string{"merge", "a"},
	prepare: func(r *trial) {
		r.task("a", "a1", "a2")
		r.task("b", "b1")
		r.commitOnTrunk("t1", "")
	},
	recover: func(r *trial) {
		r.expect(r.arbor("merge", "b"), 0)
		r.remerge("a")
	},
	verify: func(r *trial) { r.expectSound([]string{"t1", "a1", "a2", "b1"}) },
}

const unsavedStatus = "## task/a\n M a1\nA  staged\n?? loose"

func prepareUnsavedWork(r *trial) {
	r.task("a", "a1")
	tree := r.tree("a")
	for _, file := range []string{"a1", "staged", "loose", "ARBOR.md"} {
		tree.Write(file, "unsaved\n")
	}
	tree.Git("add", "staged")
}

func expectUnsavedWork(r *trial) {
	tree := r.tree("a")
	if status := tree.Git("status", "--porcelain", "--branch"); status != unsavedStatus {
		r.fail("the restored task has the status\n%s", status)
	}
	for _, file := range []string{"a1", "staged", "loose", "ARBOR.md"} {
		if content := tree.Read(file); content != "unsaved\n" {
			r.fail("%s came back as %q", file, content)
		}
	}
	if own := strings.Join(r.subjects("main..task/a"), " "); own != "a1" {
		r.fail("the restored task has the commits %q", own)
	}
	r.expectSound(nil, "a")
}

// A stopped victim wakes to find the task gone, and must not spoil what was saved of it.
var removeCase = sweepCase{
	name: "remove", command: []string{"remove", "a"},
	prepare: prepareUnsavedWork,
	recover: func(r *trial) { r.expect(r.rerun("remove", "a"), 0, alreadyRemoved) },
	verify: func(r *trial) {
		r.expect(r.arbor("restore", "a"), 0)
		expectUnsavedWork(r)
	},
}

// A stopped victim wakes to find the task back, and must leave it alone.
var removeRestoredCase = sweepCase{
	name: "remove-restored", command: []string{"remove", "a"},
	prepare: prepareUnsavedWork,
	recover: func(r *trial) {
		r.expect(r.rerun("remove", "a"), 0, alreadyRemoved)
		r.expect(r.arbor("restore", "a"), 0)
	},
	verify: func(r *trial) {
		if r.victim.Code == 0 && !testrepo.Exists(r.tree("a").Dir) { // it stopped before it had begun
			r.expect(r.arbor("restore", "a"), 0)
		}
		expectUnsavedWork(r)
	},
}

var restoreCase = sweepCase{
	name: "restore", command: []string{"restore", "a"},
	prepare: func(r *trial) {
		prepareUnsavedWork(r)
		r.Arbor("remove", "a")
	},
	recover: func(r *trial) { r.expect(r.rerun("restore", "a"), 0, exists) },
	verify:  expectUnsavedWork,
}

// The victim builds on a task whose gate fails once the fault has struck, or
// once the victim has gated on top of it, which leaves the later steps to its rebuild.
var behindFailureCase = sweepCase{
	name: "merge-behind-failure", command: []string{"merge", "a"},
	prepare: func(r *trial) {
		r.Config("preMerge", `touch "$HOME/gating-$ARBOR_TASK"
			until test -e "$HOME/struck" || test -e "$HOME/gating-a"; do sleep 0.01; done; `+gate)
		r.task("bad", "bad1")
		r.task("a", "a1", "a2")
		r.other = r.Start("git-arbor", "merge", "bad")
		testrepo.Await(r.t, "the bad task's gate", func() bool { return testrepo.Exists(r.home("gating-bad")) })
	},
	recover: func(r *trial) {
		r.tell(r.other.Wait()) // it shares the disk, and under a short lease it may look stopped
		r.remerge("a")
	},
	verify: func(r *trial) {
		r.expect(r.arbor("merge", "bad"), testsFailed)
		r.expectWhole("bad", "bad1")
		r.expectSound([]string{"a1", "a2"}, "bad")
	},
}

var failingGateCase = sweepCase{
	name: "merge-failing-gate", command: []string{"merge", "bad"},
	prepare: func(r *trial) {
		r.task("bad", "bad1", "bad2")
		r.commitOnTrunk("t1", "")
	},
	recover: func(r *trial) { r.expect(r.rerun("merge", "bad"), testsFailed) },
	verify: func(r *trial) {
		r.expectWhole("bad", "bad1", "bad2")
		r.expectSound([]string{"t1"}, "bad")
	},
}

var conflictCase = sweepCase{
	name: "merge-conflict", command: []string{"merge", "a"},
	prepare: func(r *trial) {
		r.task("a", "a1", "shared", "a2")
		r.commitOnTrunk("shared", "trunk\n")
	},
	recover: func(r *trial) { r.expect(r.rerun("merge", "a"), conflict) },
	verify: func(r *trial) {
		r.resolve("a")
		r.expect(r.arbor("merge", "a"), 0)
		r.expectSound([]string{"shared", "a1", "shared", "a2"})
	},
}

var parentCase = sweepCase{
	name: "merge-parent", command: []string{"merge", "a"},
	prepare: func(r *trial) {
		r.task("a", "a1")
		r.Arbor("add", "child", "--base", "task/a")
		r.work("child", "child1")
		r.commitOnTrunk("t1", "")
	},
	recover: func(r *trial) { r.remerge("a") },
	verify: func(r *trial) {
		r.expect(r.arbor("merge", "child"), 0)
		r.expectSound([]string{"t1", "a1", "child1"})
	},
}

// resolve settles a conflict in the file "shared" by keeping both sides.
func (w *world) resolve(task string) {
	tree := w.tree(task)
	if unmerged := tree.Git("diff", "--name-only", "--diff-filter=U"); unmerged != "shared" {
		w.fail("%s should be stopped at a conflict in shared, not in %q", task, unmerged)
	}
	var kept strings.Builder
	for line := range strings.Lines(tree.Read("shared")) {
		if !strings.ContainsAny(line[:1], "<=>") {
			kept.WriteString(line)
		}
	}
	tree.Write("shared", kept.String())
	tree.Git("add", "shared")
	w.expect(tree.Run("git", "rebase", "--continue"), 0)
}
