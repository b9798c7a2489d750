package cli

import (
	"context"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[skillCommand](command{name: "skill", group: groupAgents, rank: 1, noRepo: true,
		summary: "Print or install the guide for agents"})
}

type skillCommand struct {
	Install bool `long:"install" description:"Write it into this worktree, where agents look for it"`
}

func (c *skillCommand) run(ctx context.Context, in *invocation) error {
	if !c.Install {
		guide := struct {
			Text string `json:"text"`
		}{arbor.SkillHeader + "\n" + arbor.Skill()}
		return in.print(guide, func(out *printer) { out.block(guide.Text) })
	}
	if err := in.openRepo(ctx); err != nil {
		return err
	}
	files, err := in.repo.InstallSkill(ctx)
	if err != nil {
		return err
	}
	return in.print(files, func(out *printer) {
		changed := false
		for _, file := range files {
			if changed = changed || file.Changed; file.Changed {
				out.line("wrote %s", file.Path)
			} else {
				out.line("%s is up to date", file.Path)
			}
		}
		if changed {
			out.line("Commit them, so that every task's worktree has the guide.")
		}
	})
}
