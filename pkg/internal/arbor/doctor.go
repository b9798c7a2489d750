package arbor

import (
	"context"
	"fmt"

	"git-arbor/pkg/internal/config"
)

// DoctorRequest asks for a check of the configuration and the state.
type DoctorRequest struct {
	Fix bool // mend what can be mended without losing anything
}

// Diagnosis is the effective configuration, and what is wrong.
type Diagnosis struct {
	Git          string           `json:"git"`
	MainTree     string           `json:"mainTree"`
	Trunk        string           `json:"trunk"`
	WorktreeRoot string           `json:"worktreeRoot"`
	Settings     []config.Setting `json:"settings"`
	Findings     []Finding        `json:"findings"`
	Healthy      bool             `json:"healthy"` // nothing is wrong, or is any longer
}

// Finding is one thing that is wrong.
type Finding struct {
	Problem string  `json:"problem"`
	Task    *string `json:"task"`
	Advice  string  `json:"advice"` // what mending it does, or what a person has to do
	Fixable bool    `json:"fixable"`
	Fixed   bool    `json:"fixed"`

	fix func(context.Context) error
}

func finding(task, format string, args ...any) Finding {
	return Finding{Task: orNull(task), Problem: fmt.Sprintf(format, args...)}
}

func (f Finding) advise(format string, args ...any) Finding {
	f.Advice = fmt.Sprintf(format, args...)
	return f
}

func (f Finding) mend(what string, fix func(context.Context) error) Finding {
	f.Advice, f.Fixable, f.fix = what, true, fix
	return f
}

// Doctor finds broken state and, if asked, mends it.
func (r *Repo) Doctor(ctx context.Context, req DoctorRequest) (Diagnosis, error) {
	if r.configErr != nil {
		return Diagnosis{}, r.configErr // with the wrong trunk or root, every finding would be wrong
	}
	d := Diagnosis{
		Git: r.git.Version, MainTree: r.git.Main, Trunk: r.trunk, WorktreeRoot: r.root,
		Settings: r.config.Settings(), Findings: []Finding{}, Healthy: true,
	}
	// In order: each check sees what mending the one before has left.
	for _, check := range []func(context.Context) ([]Finding, error){
		r.checkTrunk, r.checkRecords, r.checkTasks, r.checkStrays, r.checkSpares, r.checkBacklog, r.checkLitter,
	} {
		findings, err := check(ctx)
		if err != nil {
			return d, err
		}
		for _, f := range findings {
			if req.Fix && f.Fixable {
				if err := f.fix(ctx); err != nil {
					f.Advice = "could not " + f.Advice + ": " + firstLine(err.Error())
				} else {
					f.Fixed = true
				}
			}
			d.Findings, d.Healthy = append(d.Findings, f), d.Healthy && f.Fixed
		}
	}
	return d, context.Cause(ctx)
}

func (r *Repo) checkTrunk(ctx context.Context) ([]Finding, error) {
	if r.config.Remote != "" && !r.git.HasRemote(r.config.Remote) {
		return []Finding{finding("", "there is no remote named %q", r.config.Remote).advise("add it, or unset remote")}, nil
	}
	if tip, err := r.git.Tip(ctx, r.trunk); tip != "" || err != nil {
		return nil, err
	}
	return []Finding{finding("", "the trunk, %s, does not exist", r.trunk).advise("commit to it, or set trunk in %s", configFile)}, nil
}
