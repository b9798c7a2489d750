// Command git-arbor lets many agents work on one repository at once, each in
// its own worktree, and lands their work on trunk: rebase, gate, fast-forward.
package main

import "git-arbor/pkg/cli"

func main() {
	cli.Main()
}
