package testrepo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

// Binary is the path of git-arbor, built from the module's present source. With
// ARBOR_TEST_RACE set it has the race detector too, which makes every command slower.
func Binary(t TB) string {
	t.Helper()
	path, err := built()
	if err != nil {
		t.Fatalf("building git-arbor: %v", err)
	}
	return path
}

// built keeps one binary for each checkout of the module, so that go build can
// skip the link when nothing has changed, and test packages share the result.
var built = sync.OnceValues(func() (string, error) {
	root, err := moduleRoot()
	if err != nil {
		return "", err
	}
	if err := observeSources(root); err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	race, cgo := "-race=false", "CGO_ENABLED=0"
	if os.Getenv("ARBOR_TEST_RACE") != "" {
		race, cgo = "-race", "CGO_ENABLED=1"
	}
	dir := filepath.Join(cache, "git-arbor-test", fmt.Sprintf("%.8x", sha256.Sum256([]byte(root+race))))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	path := filepath.Join(dir, "git-arbor")
	build := exec.Command("go", "build", race, "-buildvcs=false", "-ldflags=-w", "-o", path, "./git-arbor")
	build.Dir, build.Env = root, append(os.Environ(), cgo)
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return path, nil
})

func moduleRoot() (string, error) {
	output, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", err
	}
	goMod := strings.TrimSpace(string(output))
	if goMod == "" || goMod == os.DevNull {
		return "", errors.New("run this from inside git-arbor's source tree")
	}
	return filepath.Dir(goMod), nil
}

// observeSources looks at everything that goes into the binary. go test reuses
// a result until a file that the test itself looked at changes, and it cannot
// see what go build reads.
func observeSources(root string) error {
	for _, top := range []string{"go.mod", "git-arbor", "pkg"} {
		err := filepath.WalkDir(filepath.Join(root, top), func(path string, _ fs.DirEntry, err error) error {
			if err == nil {
				_, err = os.Lstat(path)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
