package cli

import (
	"context"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[doctorCommand](command{name: "doctor", group: groupSetup, rank: 2,
		summary: "Show the configuration, and find and mend broken state"})
}

type doctorCommand struct {
	Fix bool `long:"fix" description:"Mend what can be mended without losing work"`
}

func (c *doctorCommand) run(ctx context.Context, in *invocation) error {
	diagnosis, err := in.repo.Doctor(ctx, arbor.DoctorRequest{Fix: c.Fix})
	if err != nil {
		return err
	}
	return in.print(diagnosis, func(out *printer) {
		out.line("%s", out.bold(in.repo.Name()))
		out.fields("git", diagnosis.Git, "main tree", diagnosis.MainTree, "trunk", diagnosis.Trunk, "worktrees", diagnosis.WorktreeRoot)
		out.line("")
		// The value comes last because a hook can be long.
		var rows [][]any
		for _, setting := range diagnosis.Settings {
			if setting.Source == "default" {
				rows = append(rows, []any{out.dim(setting.Key), out.dim(setting.Source), out.dim(setting.Value)})
			} else {
				rows = append(rows, []any{setting.Key, setting.Source, setting.Value})
			}
		}
		out.table([]string{"KEY", "SOURCE", "VALUE"}, rows)
		out.line("")
		c.writeFindings(out, diagnosis.Findings)
	})
}

func (c *doctorCommand) writeFindings(out *printer, findings []arbor.Finding) {
	if len(findings) == 0 {
		out.line("%s", out.green("no problems found"))
	}
	for _, finding := range findings {
		label, advice := out.red("problem:"), finding.Advice
		if finding.Fixed {
			label, advice = out.green("fixed:"), "done: "+advice
		} else if finding.Fixable && !c.Fix {
			advice = "git arbor doctor --fix will " + advice
		}
		problem := finding.Problem
		if finding.Task != nil {
			problem = *finding.Task + ": " + problem
		}
		out.line("%s %s", label, problem)
		out.indented().block(advice)
	}
}
