package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"git-arbor/pkg/testrepo"
)

func init() {
	commands["repo"] = makeRepo
	commands["write"] = write
	commands["append"] = appendLines
	commands["commit"] = commit
	commands["task"] = task
	commands["history"] = history
	commands["clean"] = clean
	commands["release"] = release
}

// mustGit returns git's output, trimmed.
func mustGit(ts *testscript.TestScript, args ...string) string {
	ts.Check(ts.Exec("git", args...))
	return strings.TrimSpace(ts.ReadFile("stdout"))
}

func makeRepo(ts *testscript.TestScript, negated bool, args []string) {
	expectArgs(ts, negated, args, 0, "repo [GIT-INIT-FLAG...]")
	dir := ts.Getenv("REPO")
	if readme := filepath.Join(dir, "README.md"); !testrepo.Exists(readme) {
		write(ts, false, []string{readme, "# Scratch"})
	}
	ts.Check(ts.Chdir(dir))
	mustGit(ts, append([]string{"init", "--quiet"}, args...)...)
	mustGit(ts, "add", "--all")
	mustGit(ts, "commit", "--quiet", "--message", "initial")
}

func write(ts *testscript.TestScript, negated bool, args []string) {
	expectArgs(ts, negated, args, 1, "write FILE [LINE...]")
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	ts.Check(os.WriteFile(path, []byte(strings.Join(append(args[1:len(args):len(args)], ""), "\n")), 0o644))
}

func appendLines(ts *testscript.TestScript, negated bool, args []string) {
	expectArgs(ts, negated, args, 2, "append FILE LINE...")
	write(ts, false, append([]string{args[0], ts.ReadFile(args[0]) + args[1]}, args[2:]...))
}

func commit(ts *testscript.TestScript, negated bool, args []string) {
	expectArgs(ts, negated, args, 1, "commit FILE [LINE...]")
	dir, name := filepath.Split(ts.MkAbs(args[0]))
	commitAs(ts, name, dir, name, args[1:])
}

func commitAs(ts *testscript.TestScript, subject, dir, file string, lines []string) {
	if len(lines) == 0 {
		lines = []string{subject}
	}
	write(ts, false, append([]string{filepath.Join(dir, file)}, lines...))
	mustGit(ts, "-C", dir, "add", "--", file)
	mustGit(ts, "-C", dir, "commit", "--quiet", "--message", subject)
}

func task(ts *testscript.TestScript, negated bool, args []string) {
	expectArgs(ts, negated, args, 1, "task NAME [FILE [LINE...]]")
	name := args[0]
	if len(args) == 1 {
		args = []string{name, name + ".txt"}
	}
	mustGit(ts, "arbor", "add", name)
	commitAs(ts, name, filepath.Join(ts.Getenv("TREES"), name), args[1], args[2:])
}

func history(ts *testscript.TestScript, negated bool, args []string) {
	expectArgs(ts, negated, args, 1, "history BRANCH [SUBJECT...]")
	if !testrepo.Exists(ts.MkAbs(".")) { // a landing takes its task's directory with it
		ts.Check(ts.Chdir(ts.Getenv("REPO")))
	}
	dir, revision := ts.Getenv("REPO"), "refs/heads/"+args[0]
	if args[0] == "HEAD" || strings.HasPrefix(args[0], "refs/") {
		dir, revision = ".", args[0]
	}
	found := mustGit(ts, "-C", dir, "log", "--no-color", "--no-show-signature", "--reverse", "--format=%s", revision, "--")
	if wanted := strings.Join(append([]string{"initial"}, args[1:]...), "\n"); found != wanted {
		ts.Fatalf("%s holds %q, not %q", args[0], found, wanted)
	}
}

func clean(ts *testscript.TestScript, negated bool, args []string) {
	expectArgs(ts, negated, args, 1, "clean DIR...")
	for _, dir := range args {
		if mustGit(ts, "-C", dir, "--no-optional-locks", "status", "--porcelain", "--untracked-files=all") != "" {
			ts.Fatalf("%s has changes", dir)
		}
	}
}

// release lets testdata/script/bin/hold go on.
func release(ts *testscript.TestScript, negated bool, args []string) {
	expectArgs(ts, negated, args, 1, "release NAME [CODE]")
	path := filepath.Join(ts.Getenv("WORK"), args[0]+".released")
	write(ts, false, []string{path + ".new", append(args, "0")[1]})
	ts.Check(os.Rename(path+".new", path))
}
