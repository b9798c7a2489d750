package cli

import (
	"context"
	"strings"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[initCommand](command{name: "init", group: groupSetup, rank: 1, noRepo: true,
		summary: "Write an arbor.toml with the gate that the project suggests"})
}

type initCommand struct{}

func (*initCommand) run(ctx context.Context, in *invocation) error {
	if err := in.openWith(ctx, arbor.OpenMisconfigured); err != nil {
		return err
	}
	done, err := in.repo.Init(ctx)
	if err != nil {
		return err
	}
	return in.print(done, func(out *printer) {
		out.line("%s %s", out.green("wrote"), done.Path)
		out.fields("gate", strings.Join(done.Gate, " && "), "from", strings.Join(done.From, ", "), "install", strings.Join(done.Install, " && "))
		if len(done.Gate) == 0 {
			out.line("  %s: until you set preMerge, a clean rebase is enough to land", out.yellow("no gate"))
		}
		out.line("Check it and commit it. Then start a task: git arbor add <task>")
	})
}
