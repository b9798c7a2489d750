package main

import (
	"os"
	"strconv"
	"syscall"
	"time"

	"git-arbor/pkg/testrepo"
)

// fault is something that befalls a command at one of its steps. A step is a
// call of git, by git-arbor or by its gate.
type fault struct {
	name   string
	signal syscall.Signal // 0 fills the disk instead
	group  bool
	then   string // what becomes of that step's git: "skip", "late" or "run"
}

var (
	signalFaults = []fault{
		{name: "kill-before", signal: syscall.SIGKILL, then: "skip"},
		{name: "kill-group-during", signal: syscall.SIGKILL, group: true, then: "late"},
		stop,
		{name: "kill-during", signal: syscall.SIGKILL, then: "late"},
		{name: "kill-group-before", signal: syscall.SIGKILL, group: true, then: "skip"},
		{name: "terminate", signal: syscall.SIGTERM, then: "run"},
	}
	stop     = fault{name: "stop", signal: syscall.SIGSTOP, then: "run"}
	fullDisk = fault{name: "full-disk", then: "run"}
)

// shim stands in for git on PATH, so that the product needs no hooks for faults.
// Calls number themselves by creating files, since several may run at once. The
// chosen one waits to be told what to do; "late" lets the next command start first.
const shim = `#!/bin/sh
set -C
step=1
until { echo "$*" >"$FAULT_DIR/$step"; } 2>/dev/null; do
	[ -d "$FAULT_DIR" ] || exit 1
	step=$((step + 1))
done
if [ "$step" = "$FAULT_STEP" ]; then
	until [ -s "$FAULT_DIR/then" ]; do
		[ -d "$FAULT_DIR" ] || exit 1
		sleep 0.005
	done
	read -r then <"$FAULT_DIR/then"
	case $then in
	skip) exit 1 ;;
	late) sleep 0.1 ;;
	esac
fi
exec "$REAL_GIT" "$@"
`

// victim is a command that is going to meet a fault.
type victim struct {
	*testrepo.Process
	fault fault
	notes *testrepo.Repo // FAULT_DIR
	step  string
}

func (w *world) startVictim(f fault, step int, args ...string) *victim {
	dir, err := os.MkdirTemp(w.Scratch, "fault-")
	w.check(err)
	v := &victim{fault: f, notes: w.In(dir), step: strconv.Itoa(step)}
	v.Process = w.WithPath(w.Scratch+"/shim").
		With("REAL_GIT="+testrepo.LookPath(w.Env, "git"), "FAULT_DIR="+dir, "FAULT_STEP="+v.step).
		Start("git-arbor", args...)
	return v
}

// reach waits for the chosen step, and is false if the command ended first.
func (v *victim) reach() bool {
	for deadline := time.Now().Add(v.Limit); time.Now().Before(deadline) && v.Running(); time.Sleep(2 * time.Millisecond) {
		if testrepo.Exists(v.notes.Path(v.step)) {
			return true
		}
	}
	v.notes.Write("then", "run\n") // for a chore that it left behind
	v.Wait()
	return false
}

// strike sends the fault's signal, if it has one, and lets the step go on. It
// returns the git command that it struck at.
func (v *victim) strike() string {
	switch {
	case v.fault.group:
		v.SignalGroup(v.fault.signal)
	case v.fault.signal != 0:
		v.Signal(v.fault.signal)
	}
	v.notes.Write("then", v.fault.then+"\n")
	return "git " + v.notes.Read(v.step)
}
