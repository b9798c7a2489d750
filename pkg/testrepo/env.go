package testrepo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Patience is how long anything is waited for. Only a failing test uses it up.
const Patience = 90 * time.Second

const gitConfig = `[user]
	name = Test Person
	email = person@example.com
[init]
	defaultBranch = main
[gc]
	auto = 0
[maintenance]
	auto = false
[protocol "file"]
	allow = always
`

// Env makes home a home directory, and returns a whole environment in which git
// sees nothing of this machine's configuration and finds the built git-arbor.
func Env(t TB, home string) []string {
	t.Helper()
	writeFile(t, filepath.Join(home, ".gitconfig"), gitConfig)
	return []string{
		"HOME=" + home,
		"PATH=" + filepath.Dir(Binary(t)) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(home),
		"GIT_EDITOR=true",
		"GIT_TERMINAL_PROMPT=0",
		"LC_ALL=C",
		"GORACE=halt_on_error=1 atexit_sleep_ms=0",
	}
}

// TempDir is like testing's, with symlinks resolved as git resolves them. Its
// removal outlasts git-arbor's short-lived background processes.
func TempDir(t TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "arbor-")
	check(t, err)
	dir, err = filepath.EvalSymlinks(dir)
	check(t, err)
	t.Cleanup(func() {
		Await(t, "the removal of "+dir, func() bool { return os.RemoveAll(dir) == nil })
	})
	return dir
}

// Await returns once the condition holds.
func Await(t TB, what string, condition func() bool) {
	t.Helper()
	if !Eventually(condition) {
		t.Fatalf("gave up waiting for %s", what)
	}
}

// Eventually reports whether the condition came to hold within Patience.
func Eventually(condition func() bool) bool {
	deadline := time.Now().Add(Patience)
	for pause := 2 * time.Millisecond; !condition(); pause = min(2*pause, 100*time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}

// Exists reports whether there is anything at path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func writeFile(t TB, path, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(content), 0o644))
}

func check(t TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}
