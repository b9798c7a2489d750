package testrepo

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
)

// Processes lists the ids of the live processes that descend from this
// environment, detached ones too. It is empty where there is no /proc.
func (r *Repo) Processes() []int {
	marker := []byte("\x00HOME=" + getenv(r.Env, "HOME") + "\x00")
	files, _ := filepath.Glob("/proc/[0-9]*/environ") // the pattern is well formed
	var pids []int
	for _, file := range files {
		environment, _ := os.ReadFile(file) // it may have ended, or be another user's
		if bytes.Contains(append([]byte{0}, environment...), marker) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}

// Settle waits until nothing started from this environment is still running.
func (r *Repo) Settle() {
	r.t.Helper()
	if !Eventually(func() bool { return len(r.Processes()) == 0 }) {
		r.t.Fatalf("processes %v were left running", r.Processes())
	}
}
