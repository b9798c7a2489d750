package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"

	"git-arbor/pkg/testrepo"
)

// mountSmallDisk puts a tmpfs on dir until the test ends.
func mountSmallDisk(t testrepo.TB, dir string, megabytes int) {
	if output, err := exec.Command("mount", "-t", "tmpfs", "-o", fmt.Sprintf("size=%dm", megabytes), "tmpfs", dir).CombinedOutput(); err != nil {
		t.Fatalf("cannot mount a tmpfs: %v: %s", err, output)
	}
	t.Cleanup(func() {
		if output, err := exec.Command("umount", "--lazy", dir).CombinedOutput(); err != nil {
			t.Fatalf("cannot unmount %s: %v: %s", dir, err, output)
		}
	})
}

// canMount says why there can be no full disk here, or nil.
func canMount() error {
	if runtime.GOOS != "linux" {
		return errors.New("it needs Linux's tmpfs")
	}
	return testrepo.Do(func(t testrepo.TB) { mountSmallDisk(t, testrepo.TempDir(t), 1) })
}

// fillDisk takes all the free space, until free is called.
func (w *world) fillDisk() (free func()) {
	path := filepath.Join(filepath.Dir(w.Dir), "ballast")
	ballast, err := os.Create(path)
	w.check(err)
	defer ballast.Close()
	for block := make([]byte, 1<<20); err == nil; {
		_, err = ballast.Write(block)
	}
	if !errors.Is(err, syscall.ENOSPC) {
		w.check(err)
	}
	return func() { w.check(os.Remove(path)) }
}
