// Command soak tries to make git-arbor break its promises, with real processes.
// First it sweeps: every fault strikes every step of add, merge and remove, one
// case at a time. Then a crowd of agents lands tasks under faults at random.
// The package's tests are the quick form of both.
//
//	go run ./scripts/soak [-landings N] [-agents N] [-seed N] [-only sweep|crowd|CASE]
package main

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"git-arbor/pkg/testrepo"
)

func main() {
	actAsGateIfAsked()
	landings := flag.Int("landings", 1000, "tasks for the crowd to land")
	agents := flag.Int("agents", 16, "agents in the crowd")
	seed := flag.Uint64("seed", uint64(time.Now().Unix()), "seed for the crowd's choices")
	only := flag.String("only", "", "run one part: sweep, crowd, or the name of one of the sweep's cases")
	flag.Parse()

	chosen := slices.DeleteFunc(slices.Clone(cases), func(c sweepCase) bool { return *only != "" && *only != "sweep" && *only != c.name })
	if flag.NArg() > 0 || len(chosen) == 0 && *only != "crowd" {
		flag.Usage()
		os.Exit(2)
	}
	faults := slices.Clone(signalFaults)
	if err := canMount(); err == nil {
		faults = append(faults, fullDisk)
	} else {
		fmt.Printf("the full disk is left out: %v\n", err)
	}

	passed := true
	for _, c := range chosen {
		passed = sweep(c, faults) && passed
	}
	if *only == "" || *only == "crowd" {
		fmt.Printf("crowd: %d agents, %d landings, seed %d\n", *agents, *landings, *seed)
		summary, err := runCrowd(*agents, *landings, *seed, faults)
		fmt.Print(summary)
		if err != nil {
			fmt.Printf("FAILED: %v\n", err)
			passed = false
		}
	}
	if !passed {
		os.Exit(1)
	}
	fmt.Println("every promise held")
}

// sweep tries each fault at one step after another, until the command ends
// before it gets that far.
func sweep(c sweepCase, faults []fault) bool {
	var struck, failed atomic.Int64
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for _, f := range faults {
		group.Go(func() error {
			for step, reached := 1, true; reached; step++ {
				reached = false
				if err := testrepo.Do(func(t testrepo.TB) { c.try(t, f, step, &reached) }); err != nil {
					fmt.Printf("FAILED: %s, %s at step %d: %v\n", c.name, f.name, step, err)
					failed.Add(1)
				}
				if reached {
					struck.Add(1)
				}
			}
			return nil
		})
	}
	_ = group.Wait() // failures are counted instead, so that all of them show
	fmt.Printf("sweep %-20s %4d faults struck, %d failures\n", c.name, struck.Load(), failed.Load())
	return failed.Load() == 0 && struck.Load() > 0
}
