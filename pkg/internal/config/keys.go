package config

import (
	"fmt"

	"git-arbor/pkg/internal/spelling"
)

// Key describes one configuration key, for Load and for the manual.
type Key struct {
	Name    string
	Type    Type
	Default string // as the manual words it
	Meaning string

	field    func(*Config) any // a pointer to the key's field
	min, max int64             // for numbers and durations
}

// Type is the kind of value that a key takes, as messages and the manual name it.
type Type string

// The types of keys.
const (
	Text         Type = "string"
	List         Type = "string or list of strings"
	Number       Type = "whole number"
	Milliseconds Type = "whole number of milliseconds"
	Boolean      Type = "boolean"
	Table        Type = "table"
)

const hundredYearsMs = 100 * 365 * 24 * 60 * 60 * 1000

// Keys is every key, in the manual's order.
var Keys = []Key{
	{Name: "trunk", Type: Text, Default: "origin/HEAD's branch, then main, then master",
		Meaning: "The branch that tasks start from and land on.",
		field:   func(c *Config) any { return &c.Trunk }},
	{Name: "worktreeRoot", Type: Text, Default: "../<repo>-arbor",
		Meaning: "The directory that holds the tasks' worktrees. A relative path starts at the main tree.",
		field:   func(c *Config) any { return &c.WorktreeRoot }},

	{Name: "postCheckout", Type: List, Default: "unset",
		Meaning: "Hook run once in a new worktree, to install or copy what git does not track.",
		field:   func(c *Config) any { return &c.PostCheckout }},
	{Name: "postRewrite", Type: List, Default: "unset",
		Meaning: "Hook run in the worktree after each rebase, before preMerge. Its failure fails the gate.",
		field:   func(c *Config) any { return &c.PostRewrite }},
	{Name: "preMerge", Type: List, Default: "unset",
		Meaning: "The gate: a hook run on the rebased commits, which land only if it exits 0.",
		field:   func(c *Config) any { return &c.PreMerge }},
	{Name: "postMerge", Type: List, Default: "unset",
		Meaning: "Hook run in the main tree after a landing. Its failure undoes nothing.",
		field:   func(c *Config) any { return &c.PostMerge }},
	{Name: "hookTimeoutMs", Type: Milliseconds, Default: "1800000", max: hundredYearsMs,
		Meaning: "Time limit for each hook command; 0 is no limit.",
		field:   func(c *Config) any { return &c.HookTimeout }},

	{Name: "gateJobs", Type: Number, Default: "4", min: 1, max: 1024,
		Meaning: "Gates that may run at once.",
		field:   func(c *Config) any { return &c.GateJobs }},
	{Name: "gateBatch", Type: Number, Default: "1", min: 1, max: 1024,
		Meaning: "Tasks that one gate run may vouch for.",
		field:   func(c *Config) any { return &c.GateBatch }},
	{Name: "mergeRetryCount", Type: Number, Default: "2", min: 1, max: 1_000_000,
		Meaning: "Failed merges that a task may have before a person must look at it.",
		field:   func(c *Config) any { return &c.MergeRetryCount }},
	{Name: "requireReview", Type: Boolean, Default: "false",
		Meaning: "Land only a task that is approved at its exact head.",
		field:   func(c *Config) any { return &c.RequireReview }},
	{Name: "notify", Type: List, Default: "unset",
		Meaning: "Hook run when something needs a person. Its failure fails nothing.",
		field:   func(c *Config) any { return &c.Notify }},

	{Name: "spareTrees", Type: Number, Default: "0", max: 256,
		Meaning: "Checkouts kept ready for add.",
		field:   func(c *Config) any { return &c.SpareTrees }},
	{Name: "copyFiles", Type: List, Default: "unset",
		Meaning: "Paths or globs of ignored files to copy from the main tree into a new worktree.",
		field:   func(c *Config) any { return &c.CopyFiles }},
	{Name: "submodules", Type: Boolean, Default: "false",
		Meaning: "Accept a repository with submodules, and initialise them in each worktree.",
		field:   func(c *Config) any { return &c.Submodules }},
	{Name: "taskIdentity", Type: Boolean, Default: "false",
		Meaning: "Commits made in a task's worktree carry the task's own name and email.",
		field:   func(c *Config) any { return &c.TaskIdentity }},

	{Name: "remote", Type: Text, Default: "unset",
		Meaning: "The remote whose trunk is the truth: a landing is pushed there.",
		field:   func(c *Config) any { return &c.Remote }},
	{Name: "deliver", Type: List, Default: "unset",
		Meaning: "Hook that opens a pull request, once deliver has pushed the task's branch.",
		field:   func(c *Config) any { return &c.Deliver }},
	{Name: "deliveryState", Type: List, Default: "unset",
		Meaning: "Hook that prints open, merged or closed for a delivered task.",
		field:   func(c *Config) any { return &c.DeliveryState }},

	{Name: "leaseStalenessMs", Type: Milliseconds, Default: "90000", min: 100, max: hundredYearsMs,
		Meaning: "How long a stopped command keeps its task and its place in the queue.",
		field:   func(c *Config) any { return &c.LeaseStaleness }},
	{Name: "todoStalenessMs", Type: Milliseconds, Default: "2592000000", max: hundredYearsMs,
		Meaning: "The age at which merge offers a todo for removal.",
		field:   func(c *Config) any { return &c.TodoStaleness }},
	{Name: "removedCapacity", Type: Number, Default: "50", min: 1, max: 1_000_000,
		Meaning: "Discarded tasks that are remembered, and so can be restored. As many landed ones are too.",
		field:   func(c *Config) any { return &c.RemovedCapacity }},
	{Name: "logCapacity", Type: Number, Default: "1000", min: 1, max: 1_000_000,
		Meaning: "Entries that the log keeps.",
		field:   func(c *Config) any { return &c.LogCapacity }},

	{Name: "agents", Type: Table, Default: "unset",
		Meaning: "For run: the command that starts each agent, by name.",
		field:   func(c *Config) any { return &c.Agents }},
	{Name: "stages", Type: Table, Default: "unset",
		Meaning: "For run: the stages that a task passes through, each with a name, an agent and a prompt.",
		field:   func(c *Config) any { return &c.Stages }},
	{Name: "orchestrator", Type: Table, Default: "unset",
		Meaning: "For run: the agent and prompt that decide what follows each stage.",
		field:   func(c *Config) any { return &c.Orchestrator }},
	{Name: "productOrchestrator", Type: Table, Default: "unset",
		Meaning: "For run: the agent and prompt that oversee the whole repository.",
		field:   func(c *Config) any { return &c.ProductOrchestrator }},
}

func findKey(matches func(name string) bool) (Key, bool) {
	for _, key := range Keys {
		if matches(key.Name) {
			return key, true
		}
	}
	return Key{}, false
}

// unknownKey words the refusal of a key. The prefix is the section that the
// source puts before every name.
func unknownKey(prefix, name string) error {
	names := make([]string, len(Keys))
	for i, key := range Keys {
		names[i] = key.Name
	}
	if nearest := spelling.Nearest(name, names); nearest != "" {
		return fmt.Errorf("unknown key %q; did you mean %s?", prefix+name, prefix+nearest)
	}
	return fmt.Errorf("unknown key %.80q; git arbor help config lists the keys", prefix+name)
}
