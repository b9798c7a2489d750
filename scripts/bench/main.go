// Command bench measures git-arbor beside plain git and arbor 0.0.19, and prints
// each figure next to its target. Each file registers one group of rows.
//
//	go run ./scripts/bench [-quick] [-arbor DIR] [GROUP...]
//
// It fails when a command does the wrong thing, but not when a target is missed.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"

	"git-arbor/pkg/testbrowser"
	"git-arbor/pkg/testrepo"
	"git-arbor/scripts/scripted"
)

type group struct {
	name  string
	about string
	run   func(*bench)
}

var groups []group

func register(name, about string, run func(*bench)) {
	groups = append(groups, group{name, about, run})
}

// bench is what a group gets. It serves as the TB of testrepo.
type bench struct {
	testrepo.TB
	*session
}

// session is what the groups of one run share.
type session struct {
	quick       bool
	peer        func() *tool // nil if arbor 0.0.19 is not to be had
	met, missed int
}

func main() {
	quick := flag.Bool("quick", false, "use small sizes, to check that the benchmarks work")
	peerDir := flag.String("arbor", "", "a `directory` that holds arbor 0.0.19 and bun, or none; by default they come from npm")
	burnRounds := flag.Int("burn", 0, "keep every core busy for this many `rounds`, as a gate")
	agentScript := flag.String("agent", "", "be an ACP agent that follows this `script`")
	slices.SortFunc(groups, func(a, b group) int { return cmp.Compare(a.name, b.name) })
	flag.Usage = usage
	flag.Parse()
	if *burnRounds > 0 {
		burn(*burnRounds)
		return
	}
	if *agentScript != "" {
		scripted.Main(*agentScript)
		return
	}
	chosen := choose(flag.Args())

	err := testrepo.Do(func(t testrepo.TB) {
		t.Cleanup(testbrowser.Close)
		s := &session{quick: *quick, peer: findPeer(t, *peerDir)}
		fmt.Printf("%s/%s, %d cores, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), testrepo.Empty(t).Git("version"))
		var failed []string
		for _, g := range chosen {
			fmt.Printf("\n%s: %s\n", g.name, g.about)
			if err := testrepo.Do(func(t testrepo.TB) { g.run(&bench{t, s}) }); err != nil {
				fmt.Printf("  FAILED  %v\n", err)
				failed = append(failed, g.name)
			}
		}
		if !s.quick {
			fmt.Printf("\n%d targets met, %d missed\n", s.met, s.missed)
		}
		if failed != nil {
			t.Fatalf("these groups failed: %v", failed)
		}
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func choose(names []string) []group {
	if len(names) == 0 {
		return groups
	}
	var chosen []group
	for _, name := range names {
		i := slices.IndexFunc(groups, func(g group) bool { return g.name == name })
		if i < 0 {
			fmt.Fprintf(os.Stderr, "bench: there is no group %q\n", name)
			usage()
			os.Exit(2)
		}
		chosen = append(chosen, groups[i])
	}
	return chosen
}

func usage() {
	fmt.Fprintln(os.Stderr, "usage: bench [flags] [group...]")
	flag.PrintDefaults()
	fmt.Fprintln(os.Stderr, "groups:")
	for _, g := range groups {
		fmt.Fprintf(os.Stderr, "  %-10s %s\n", g.name, g.about)
	}
}
