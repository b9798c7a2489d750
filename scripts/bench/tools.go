package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"git-arbor/pkg/testrepo"
)

// tool is git-arbor or arbor 0.0.19, which take the same commands.
type tool struct {
	command []string
	dir     string // added to PATH; empty for git-arbor
}

// ours is started through git, as people start it, so git's time counts too.
var ours = &tool{command: []string{"git", "arbor"}}

// findPeer installs arbor 0.0.19 the first time that a group asks for it.
func findPeer(t testrepo.TB, dir string) func() *tool {
	return sync.OnceValue(func() *tool {
		if dir == "none" {
			return nil
		}
		if dir == "" {
			prefix := testrepo.TempDir(t)
			dir = filepath.Join(prefix, "node_modules", ".bin")
			if err := installPeer(prefix); err != nil {
				fmt.Printf("  arbor 0.0.19 is left out: %v\n", err)
				return nil
			}
		}
		return &tool{command: []string{"arbor"}, dir: dir}
	})
}

// project is a scratch repository that one tool works on.
type project struct {
	*testrepo.Repo
	*tool
	b *bench
}

// project makes a small repository. The gate may be "".
func (b *bench) project(tool *tool, gate string) project {
	p := project{testrepo.New(b), tool, b}
	switch {
	case tool != ours:
		p.Repo = p.WithPath(tool.dir)
		if gate != "" {
			p.Commit("arbor.config.ts", "export default { preMerge: "+strconv.Quote(gate)+" };\n")
		}
	case gate != "":
		p.Config("preMerge", gate)
	}
	return p
}

func (p project) start(in *testrepo.Repo, args ...string) *testrepo.Process {
	process := in.Start(p.command[0], slices.Concat(p.command[1:], args)...)
	process.Limit = 10 * time.Minute
	return process
}

// time runs one command, which has to succeed, with nothing else running.
func (p project) time(in *testrepo.Repo, args ...string) time.Duration {
	p.Settle()
	return timed(func() { p.succeed(p.start(in, args...)) })
}

func (p project) succeed(process *testrepo.Process) {
	if result := process.Wait(); result.Code != 0 {
		p.b.Fatalf("%s", result)
	}
}

func (p project) tree(task string) *testrepo.Repo { return p.In("../repo-arbor/" + task) }

// addTasks adds tasks named by their numbers, each with one commit.
func (p project) addTasks(from, to int) {
	for i := from; i < to; i++ {
		p.succeed(p.start(p.Repo, "add", taskName(i)))
		p.tree(taskName(i)).Commit(taskName(i)+".txt", "work\n")
	}
}

func taskName(i int) string { return "task-" + strconv.Itoa(i) }

// mergeAtOnce times the first count tasks' merges, and checks that all landed
// except the bad one, which may be "".
func (p project) mergeAtOnce(count int, bad string) time.Duration {
	p.Settle()
	results := make([]testrepo.Result, count)
	elapsed := timed(func() {
		merges := make([]*testrepo.Process, count)
		for i := range merges {
			merges[i] = p.start(p.tree(taskName(i)), "merge")
		}
		for i, merge := range merges {
			results[i] = merge.Wait()
		}
	})
	for i, result := range results {
		code, landed := 0, testrepo.Exists(p.Path(taskName(i)+".txt"))
		if taskName(i) == bad {
			code = 3
		}
		if result.Code != code || landed != (code == 0) {
			p.b.Fatalf("%s should exit %d; landed: %v\n%s", taskName(i), code, landed, result)
		}
	}
	return elapsed
}

// faster measures the same work under both tools.
func (b *bench) faster(work string, target float64, measure func(*tool) time.Duration) time.Duration {
	peer := b.peer()
	mine := measure(ours)
	if peer == nil {
		b.note(work, "%s", short(mine))
	} else {
		theirs := measure(peer)
		b.atLeast(work, ratio(theirs, mine), target, "× arbor's speed", versus(mine, "arbor", theirs))
	}
	return mine
}

func installPeer(prefix string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	install := exec.CommandContext(ctx, "npm", "install", "--prefix", prefix, "--no-audit", "--no-fund", "@webappwiz/arbor@0.0.19", "bun")
	if output, err := install.CombinedOutput(); err != nil {
		return fmt.Errorf("npm install: %w\n%s", err, output)
	}
	return nil
}
