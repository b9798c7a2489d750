// Package testrepo gives tests and benchmarks a scratch repository, real git
// and the built binary. It is no part of the product.
package testrepo

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// TB is the part of testing.TB that this package uses, so that programs which
// are not tests can use it too.
type TB interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// Repo is a working directory in a scratch repository, with the environment of
// the commands that run there. Its methods stop the test on any failure.
type Repo struct {
	Dir     string
	Scratch string // a private directory, which holds the repository and its tasks
	Env     []string
	t       TB
}

// New makes <Scratch>/repo, on main, with one commit that adds README.md.
func New(t TB) *Repo {
	t.Helper()
	r := Empty(t).In("repo")
	r.Write("README.md", "# Scratch\n")
	r.Git("init", "--quiet")
	r.Git("add", "README.md")
	r.Git("commit", "--quiet", "--message", "initial")
	return r
}

// Empty is a scratch directory and environment with no repository yet.
func Empty(t TB) *Repo {
	t.Helper()
	scratch := TempDir(t)
	return &Repo{Dir: scratch, Scratch: scratch, Env: Env(t, filepath.Join(scratch, "home")), t: t}
}

// In is the same environment in another directory.
func (r *Repo) In(dir string) *Repo {
	moved := *r
	moved.Dir = r.Path(dir)
	return &moved
}

// With is the same directory with more variables, each as NAME=value.
func (r *Repo) With(variables ...string) *Repo {
	changed := *r
	changed.Env = slices.Concat(r.Env, variables)
	return &changed
}

// WithPath is the same directory with dir at the front of PATH.
func (r *Repo) WithPath(dir string) *Repo {
	return r.With("PATH=" + dir + string(os.PathListSeparator) + getenv(r.Env, "PATH"))
}

// Export gives this process the environment, for a test that calls verbs
// directly. Such a test cannot be parallel.
func (r *Repo) Export(t interface{ Setenv(name, value string) }) {
	for _, variable := range r.Env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

// Path resolves a name against the directory.
func (r *Repo) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.Dir, name)
}

// Write writes a file, making its directory.
func (r *Repo) Write(name, content string) {
	r.t.Helper()
	writeFile(r.t, r.Path(name), content)
}

// WriteProgram writes a file that can be run.
func (r *Repo) WriteProgram(name, content string) {
	r.t.Helper()
	// A file that this process has open for writing may be inherited by a child
	// that another goroutine is starting, and cannot be run meanwhile.
	r.Write(name+".text", content)
	r.Must("sh", "-c", `cp "$0.text" "$0" && chmod +x "$0" && rm "$0.text"`, r.Path(name))
}

// Read returns a file's content.
func (r *Repo) Read(name string) string {
	r.t.Helper()
	content, err := os.ReadFile(r.Path(name))
	check(r.t, err)
	return string(content)
}

// Commit writes a file and commits it, with its name as the subject.
func (r *Repo) Commit(name, content string) {
	r.t.Helper()
	r.Write(name, content)
	r.Git("add", "--", name)
	r.Git("commit", "--quiet", "--message", name)
}

// Config sets arbor.<key> in the repository's git config.
func (r *Repo) Config(key, value string) {
	r.t.Helper()
	r.Git("config", "arbor."+key, value)
}

// Task adds a task, with any further flags of add, and returns its worktree.
func (r *Repo) Task(name string, flags ...string) *Repo {
	r.t.Helper()
	r.Arbor(append([]string{"add", name}, flags...)...)
	return r.In(r.Arbor("path", name))
}

// Git runs git and returns its output, trimmed.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	return r.Must("git", args...)
}

// Arbor runs git-arbor and returns its output, trimmed.
func (r *Repo) Arbor(args ...string) string {
	r.t.Helper()
	return r.Must("git-arbor", args...)
}

// Must runs a program that has to succeed, and returns its output, trimmed.
func (r *Repo) Must(program string, args ...string) string {
	r.t.Helper()
	result := r.Run(program, args...)
	if result.Code != 0 {
		r.t.Fatalf("%s", result)
	}
	return strings.TrimSpace(result.Stdout)
}

// Run runs a program from the environment's PATH to its end, whatever its exit code.
func (r *Repo) Run(program string, args ...string) Result {
	r.t.Helper()
	return r.Start(program, args...).Wait()
}

// Start starts a program, which is killed if it outlives the test.
func (r *Repo) Start(program string, args ...string) *Process {
	r.t.Helper()
	return Start(r.t, r.Dir, r.Env, program, args...)
}
