package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

func init() {
	register("large", "the Go standard library's source as a repository", func(b *bench) {
		p, runs := standardLibrary(b), b.size(9, 1)
		b.note("files", "%d", strings.Count(p.Git("ls-files"), "\n")+1)
		git := func(args ...string) time.Duration {
			p.Settle()
			return timed(func() { p.Git(args...) })
		}
		plain := func(run int) string { return fmt.Sprint("../plain-", run) }

		// They take turns, each after a flush, so that neither pays for the other's writes.
		var gitAdds, adds []time.Duration
		for run := range runs {
			syscall.Sync()
			gitAdds = append(gitAdds, git("worktree", "add", "--quiet", plain(run)))
			syscall.Sync()
			adds = append(adds, p.time(p.Repo, "add", taskName(run)))
		}
		gitAdd, add := middle(gitAdds), middle(adds)
		b.atLeast("add", ratio(gitAdd, add), 1.3, "× git's speed", versus(add, "git worktree add", gitAdd))

		// Both kinds of tree have a commit made in them, which refreshes the index.
		gitRemove := median(runs, func(run int) time.Duration {
			p.In(plain(run)).Commit("plain.txt", "work\n")
			return git("worktree", "remove", plain(run))
		})
		merge := median(runs, func(run int) time.Duration {
			p.tree(taskName(run)).Commit(taskName(run)+".txt", "work\n")
			return p.time(p.tree(taskName(run)), "merge")
		})
		b.atLeast("a whole merge, no gate", ratio(gitRemove, merge), 1, "× git's speed", versus(merge, "git worktree remove", gitRemove))

		p.Config("spareTrees", "1")
		p.time(p.Repo, "add", "makes-the-first-spare")
		spare := median(runs, func(run int) time.Duration { return p.time(p.Repo, "add", taskName(runs+run)) })
		b.atLeast("add from a spare", ratio(gitAdd, spare), 8, "× git's speed", versus(spare, "git worktree add", gitAdd))
		p.Settle()
	})
}

func standardLibrary(b *bench) project {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		b.Fatalf("go env: %v", err)
	}
	source := filepath.Join(strings.TrimSpace(string(root)), "src")
	if b.quick {
		source = filepath.Join(source, "encoding")
	}
	p := b.project(ours, "")
	if err := os.CopyFS(p.Path("src"), os.DirFS(source)); err != nil {
		b.Fatalf("%v", err)
	}
	p.Git("add", "--all", "--force")
	p.Git("commit", "--quiet", "--message", "the standard library")
	p.Git("gc", "--quiet") // as in a clone
	return p
}
