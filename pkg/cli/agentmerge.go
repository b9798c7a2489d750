package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/git"
)

func init() { otherPrograms["agent-merge"] = runAgentMerge }

const agentMergeUsage = `usage: agent-merge submit
Rebase this worktree's commits onto the local branch dev, verify them, and advance dev.

Verification is git diff --check, then each agent-merge.verify command in git's config.
No worktree may have dev checked out.

  0   dev was advanced
  1   the repository or worktree is not fit to submit
  10  the rebase conflicts: resolve, continue it, and submit again
  11  verification failed: commit a repair, and submit again
  12  the worktree changed during the wait
  13  something else moved dev: submit again

This is git-arbor under another name. More: git arbor help submit`

// runAgentMerge has agent-merge's one command and its exit statuses.
func runAgentMerge(ctx context.Context, in *invocation, args []string) int {
	err := dispatchAgentMerge(ctx, in, args)
	if err == nil || errors.Is(err, errReaderLeft) {
		return 0
	}
	refusal := arbor.AsRefusal(err)
	in.printRefusal(refusal)
	if signalled := (interrupt{}); errors.As(context.Cause(ctx), &signalled) {
		return signalled.exitCode()
	}
	return arbor.AgentMergeStatus(refusal)
}

func dispatchAgentMerge(ctx context.Context, in *invocation, args []string) error {
	switch words := strings.Join(args, " "); {
	case slices.ContainsFunc(args, isHelpFlag), words == "help", words == "help submit":
		return in.printText(func(out *printer) { out.block(agentMergeUsage) })
	case words == "--version", words == "-V":
		return in.printText(func(out *printer) { out.line("agent-merge (git-arbor %s)", version()) })
	case words != "submit":
		return arbor.Refuse(arbor.Usage, "the one command is submit, with no arguments").Next("agent-merge --help")
	}
	dir, err := workingDirectory()
	if err != nil {
		return err
	}
	repo, err := arbor.Open(ctx, dir)
	if err != nil {
		return err
	}
	merged, err := repo.SubmitAsAgentMerge(ctx)
	if err != nil {
		return err
	}
	return in.printText(func(out *printer) {
		out.line("%s is at %s, with %s submitted", merged.Base, git.Short(merged.Commit), arbor.Count(merged.Commits, "commit"))
		writeEmptied(out, merged.Base, merged.Emptied)
	})
}
