package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Runner holds the tables that `git arbor run` reads. Only arbor.toml sets them.
type Runner struct {
	Agents              map[string]Agent `toml:"agents"`
	Stages              []Stage          `toml:"stages"`
	Orchestrator        *Role            `toml:"orchestrator"`
	ProductOrchestrator *Role            `toml:"productOrchestrator"`
}

// Agent is a program that speaks ACP on its standard input and output.
type Agent struct {
	Command       []string `toml:"command"`
	TimeoutMs     *uint32  `toml:"timeoutMs"`
	IdleTimeoutMs *uint32  `toml:"idleTimeoutMs"`
}

// Timeout is how long one run of the agent may last; 0 is no limit.
func (a Agent) Timeout() time.Duration { return millisecondsOr(a.TimeoutMs, time.Hour) }

// IdleTimeout is how long the agent may say nothing; 0 is no limit.
func (a Agent) IdleTimeout() time.Duration { return millisecondsOr(a.IdleTimeoutMs, 15*time.Minute) }

func millisecondsOr(set *uint32, unset time.Duration) time.Duration {
	if set == nil {
		return unset
	}
	return time.Duration(*set) * time.Millisecond
}

// Stage is one step of a task's way to landing.
type Stage struct {
	Name   string `toml:"name"`
	Agent  string `toml:"agent"`
	Prompt string `toml:"prompt"`
}

// Role gives an agent its standing instructions as an orchestrator.
type Role struct {
	Agent  string `toml:"agent"`
	Prompt string `toml:"prompt"`
}

func (r Runner) validate(doc document) error {
	for _, name := range slices.Sorted(maps.Keys(r.Agents)) {
		if command := r.Agents[name].Command; len(command) == 0 || command[0] == "" {
			return doc.errorAt("agents."+name+".command", fmt.Errorf(`agent %q needs command = ["program", "argument", …]`, name))
		}
	}
	named := map[string]bool{}
	for i, stage := range r.Stages {
		path := fmt.Sprint("stages.", i)
		if stage.Name == "" {
			return doc.errorAt(path, errors.New("a stage needs a name"))
		}
		if named[stage.Name] {
			return doc.errorAt(path+".name", fmt.Errorf("two stages are named %q", stage.Name))
		}
		named[stage.Name] = true
		if err := r.checkAgent(doc, path, stage.Agent); err != nil {
			return err
		}
	}
	if r.Orchestrator != nil {
		if err := r.checkAgent(doc, "orchestrator", r.Orchestrator.Agent); err != nil {
			return err
		}
	}
	if r.ProductOrchestrator != nil {
		return r.checkAgent(doc, "productOrchestrator", r.ProductOrchestrator.Agent)
	}
	return nil
}

func (r Runner) checkAgent(doc document, table, agent string) error {
	if _, defined := r.Agents[agent]; defined {
		return nil
	}
	defined := formatList(slices.Sorted(maps.Keys(r.Agents)))
	return doc.errorAt(table+".agent", fmt.Errorf("agent must name one of the [agents.<name>] tables %s, not %q", defined, agent))
}

// summarizeTable gives the names that a table defines, or the agent that it uses.
func summarizeTable(field any) []string {
	var names []string
	switch field := field.(type) {
	case *map[string]Agent:
		names = slices.Sorted(maps.Keys(*field))
	case *[]Stage:
		for _, stage := range *field {
			names = append(names, stage.Name)
		}
	case **Role:
		if *field != nil {
			names = append(names, (*field).Agent)
		}
	}
	return names
}
