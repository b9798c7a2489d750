package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"sync/atomic"
)

// actAsGateIfAsked handles `soak bind ADDRESS SCRIPT`, which holds a port while
// the script runs, as a test suite with a server on a fixed port does.
func actAsGateIfAsked() {
	if len(os.Args) != 4 || os.Args[1] != "bind" {
		return
	}
	listener, err := net.Listen("tcp", os.Args[2])
	if err == nil {
		err = exec.Command("sh", "-c", os.Args[3]).Run()
		_ = listener.Close()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// withPort lets gates run `"$SOAK" bind "$ADDRESS" SCRIPT`. The port is below
// the range that the system hands out, so that no other program is given it.
func (w *world) withPort() {
	self, err := os.Executable()
	w.check(err)
	for range 100 {
		address := "127.0.0.1:" + strconv.Itoa(20000+(os.Getpid()+97*int(portsTried.Add(1)))%10000)
		if listener, err := net.Listen("tcp", address); err == nil {
			w.check(listener.Close())
			w.Repo = w.With("SOAK="+self, "ADDRESS="+address, "GORACE=atexit_sleep_ms=0")
			return
		}
	}
	w.fail("there is no free port")
}

var portsTried atomic.Int64
