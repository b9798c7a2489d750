package arbor

import (
	"maps"
	"slices"

	"git-arbor/pkg/internal/config"
	"git-arbor/pkg/internal/thread"
)

// Crew is who works the backlog: the configured agents and their roles, with
// the product orchestrator's changes to the stages.
type Crew struct {
	Agents       map[string]config.Agent
	Stages       []thread.Stage
	Orchestrator *config.Role
	Product      *config.Role
}

const (
	exampleAgent = `[agents.claude]
command = ["npx", "-y", "@zed-industries/claude-code-acp"]

`
	exampleStage = `[[stages]]
name = "build"
agent = %q
prompt = "You implement the task, with tests."`
)

// Crew refuses, with the lines to add, if there is nobody to do the work.
func (r *Repo) Crew() (Crew, error) {
	crew, err := r.crew()
	switch {
	case err != nil || len(crew.Stages) > 0:
		return crew, err
	case len(crew.Agents) == 0:
		return crew, Refuse(Usage, "no agent is configured").Say("Add one that speaks ACP, and a stage for it, to %s:\n", configFile).
			Say(exampleAgent+exampleStage, "claude")
	}
	return crew, Refuse(Usage, "no stage is configured").Say("Add one to %s:\n", configFile).
		Say(exampleStage, slices.Min(slices.Collect(maps.Keys(crew.Agents))))
}

func (r *Repo) crew() (Crew, error) {
	crew := Crew{Agents: r.config.Agents, Orchestrator: r.config.Orchestrator, Product: r.config.ProductOrchestrator}
	for _, stage := range r.config.Stages {
		crew.Stages = append(crew.Stages, thread.Stage(stage))
	}
	if crew.Product == nil {
		return crew, nil
	}
	product, err := r.ThreadFiles().Read(thread.Product)
	crew.Stages = slices.DeleteFunc(thread.AdjustStages(crew.Stages, product), func(stage thread.Stage) bool {
		_, configured := crew.Agents[stage.Agent]
		return !configured
	})
	return crew, err
}

// Rules is what a thread is replayed under.
func (c Crew) Rules() thread.Rules {
	rules := thread.Rules{Orchestrator: c.Orchestrator != nil, Product: c.Product != nil}
	for _, stage := range c.Stages {
		rules.Stages = append(rules.Stages, stage.Name)
	}
	return rules
}

// Stage finds a stage by name.
func (c Crew) Stage(name string) (thread.Stage, bool) {
	if at := slices.IndexFunc(c.Stages, func(s thread.Stage) bool { return s.Name == name }); at >= 0 {
		return c.Stages[at], true
	}
	return thread.Stage{}, false
}

// Needs reports whether no task can land without this agent. An orchestrator
// may leave out any stage but the first.
func (c Crew) Needs(agent string) bool {
	stages := c.Stages
	if c.Orchestrator != nil {
		stages = stages[:1]
	}
	return c.Orchestrator != nil && c.Orchestrator.Agent == agent || c.Product != nil && c.Product.Agent == agent ||
		slices.ContainsFunc(stages, func(s thread.Stage) bool { return s.Agent == agent })
}
