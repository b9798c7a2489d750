package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-arbor/pkg/testrepo"
)

const format1 = "../testdata/format-1"

// storedFiles is the state in a fixture, by path below .git/arbor.
func storedFiles(t testing.TB, fixture string) map[string]string {
	state, files := os.DirFS(filepath.Join(fixture, "arbor")), map[string]string{}
	err := fs.WalkDir(state, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(state, name)
		files[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// revive rebuilds the repository that a fixture was taken from, with plain git.
func revive(t *testing.T, fixture string, state map[string]string) *testrepo.Repo {
	fixture, _ = filepath.Abs(fixture)
	repo := testrepo.Empty(t)
	repo.Must("sh", "-ec", `git init -q repo && cd repo
		git fast-import --quiet <"$0/history" && git reset -q --hard
		echo /ARBOR.md >.git/info/exclude
		for plan in "$0"/plans/*.md; do
			task=$(basename "$plan" .md)
			git worktree add -q "../repo-arbor/$task" "task/$task"
			cp "$plan" "../repo-arbor/$task/ARBOR.md"
		done`, fixture)
	repo = repo.In("repo")
	for name, content := range state {
		repo.Write(".git/arbor/"+name, strings.ReplaceAll(content, "/SCRATCH", repo.Scratch))
	}
	return repo
}

func TestFormat1OpensWhole(t *testing.T) {
	t.Parallel()
	repo := revive(t, format1, storedFiles(t, format1))
	expect := func(command string, pathsAndValues ...string) {
		t.Helper()
		answer := repo.Arbor(append(strings.Fields(command), "--json")...)
		for i := 0; i < len(pathsAndValues); i += 2 {
			path, want := pathsAndValues[i], pathsAndValues[i+1]
			if got, err := query(answer, path); got != want || err != nil {
				t.Errorf("%s: %s is %q, not %q (%v)", command, path, got, want, err)
			}
		}
	}

	expect("list", "*.task", "child,retries,sent,stuck", "*.status", "working,working,delivered,escalated",
		"*.base", "task/retries,main,main,main", "*.ahead", "1,1,1,1", "task=stuck.attemptsLeft", "1")
	expect("show stuck", "escalation", "Needs a decision")
	expect("inbox", "*.kind", "escalation,question", "*.task", "stuck,stuck")
	expect("log --count 100", "0.action", "todo add", "-1.action", "deliver", "reason=tests_failed.task", "stuck")
	expect("wait greet-1", "outcome", "landed")
	expect("todo list", "*.id", "2,3,4", "*.subject", "Retry uploads,Show progress,Tidy the café", "*.lane", "1,1,null",
		"*.task", "retries,null,null", "*.blockedBy", "[],[2],[]", "0.detail", "Three times, see #3.", "0.files.0.name", "sketch.txt")
	expect("lane list", "*.name", "Uploads")
	expect("note list retries", "0.path", "retry.txt", "0.text", "Why three?", "0.outdated", "false", "0.replies.0.text", "It is the usual number.")
	expect("thread greet-1", "messages.kind=handoff.text", "Added greeting.txt", "messages.-1.result", "merged")
	expect("doctor", "findings", "[]")

	// It can be worked on too: numbers go on, saved work comes back, and the approval counts.
	expect("todo add Another", "id", "5")
	repo.Arbor("restore", "dropped")
	if got := repo.In("../repo-arbor/dropped").Must("cat", "dropped.txt", "draft.txt", "notes.txt"); got != "dropped.txt\ndraft\none\ntwo\nthree\nfour" {
		t.Errorf("the restored files hold %q", got)
	}
	repo.Config("requireReview", "true")
	repo.Arbor("merge", "retries")
	expect("list", "task=child.base", "main", "task=child.ahead", "1")
	expect("todo list", "*.id", "3,4,5")
}
