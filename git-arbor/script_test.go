package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"git-arbor/pkg/testrepo"
)

// commands is what scenarios may use beyond testscript's own. Each file adds
// its share in an init function; testdata/script/README.md describes them.
var commands = map[string]func(ts *testscript.TestScript, negated bool, args []string){}

// scenario is the state of one running script.
type scenario struct {
	*testscript.TestScript
	t         testscript.T
	processes map[string]*testrepo.Process
}

type scenarioKey struct{}

func scenarioOf(ts *testscript.TestScript) *scenario {
	s := ts.Value(scenarioKey{}).(*scenario)
	s.TestScript = ts
	return s
}

func (s *scenario) Helper()          {}
func (s *scenario) Cleanup(f func()) { s.Defer(f) }

func TestScript(t *testing.T) {
	programs, err := filepath.Abs("../testdata/script/bin")
	if err != nil {
		t.Fatal(err)
	}
	// Reading them tells go test's cache that the result depends on them.
	if err := os.CopyFS(t.TempDir(), os.DirFS(programs)); err != nil {
		t.Fatal(err)
	}
	testrepo.Binary(t)
	testscript.Run(t, testscript.Params{
		Dir:  "../testdata/script",
		Cmds: commands,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, testrepo.Env(env.T().(testing.TB), filepath.Join(env.WorkDir, "home"))...)
			env.Setenv("PATH", programs+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("REPO", filepath.Join(env.WorkDir, "repo"))
			env.Setenv("TREES", filepath.Join(env.WorkDir, "repo-arbor"))
			env.Values[scenarioKey{}] = &scenario{t: env.T(), processes: map[string]*testrepo.Process{}}
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name == "root" {
				return os.Geteuid() == 0, nil
			}
			return false, fmt.Errorf("unknown condition %q", name)
		},
	})
}

// expectArgs stops the script unless a command that cannot be negated has enough arguments.
func expectArgs(ts *testscript.TestScript, negated bool, args []string, least int, usage string) {
	if negated || len(args) < least {
		ts.Fatalf("usage: %s", usage)
	}
}

func init() {
	commands["needgit"] = func(ts *testscript.TestScript, negated bool, args []string) {
		expectArgs(ts, negated, args, 1, "needgit MAJOR.MINOR")
		if gitIsAtLeast("git", args[0]) {
			return
		}
		dir := os.Getenv("ARBOR_TEST_NEW_GIT")
		if dir == "" || !gitIsAtLeast(filepath.Join(dir, "git"), args[0]) {
			scenarioOf(ts).t.Skip("needs git " + args[0] + ": set ARBOR_TEST_NEW_GIT to a directory that holds one")
		}
		ts.Setenv("PATH", dir+string(os.PathListSeparator)+ts.Getenv("PATH"))
	}
}

func gitIsAtLeast(program, wanted string) bool {
	number := func(version string) int {
		var major, minor int
		_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor) // what is not a version counts as 0
		return major*1000 + minor
	}
	output, err := exec.Command(program, "version").Output()
	return err == nil && number(strings.TrimPrefix(string(output), "git version ")) >= number(wanted)
}
