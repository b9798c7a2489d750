// Package config turns arbor.toml and git's configuration into settings. It
// reads no files and runs nothing: the caller hands it both sources.
package config

import "time"

// FileName is the configuration file at the root of a repository.
const FileName = "arbor.toml"

// Config is the effective configuration. Keys explains each field.
type Config struct {
	// Trunk and WorktreeRoot are as typed, and empty when unset.
	Trunk        string
	WorktreeRoot string
	Remote       string

	// A hook is a list of shell commands, run in order.
	PostCheckout  []string
	PostRewrite   []string
	PreMerge      []string
	PostMerge     []string
	Deliver       []string
	DeliveryState []string
	Notify        []string

	CopyFiles []string

	LeaseStaleness time.Duration
	TodoStaleness  time.Duration
	HookTimeout    time.Duration // 0 is no limit

	MergeRetryCount int
	RemovedCapacity int
	LogCapacity     int
	GateJobs        int
	GateBatch       int
	SpareTrees      int

	Submodules    bool
	TaskIdentity  bool
	RequireReview bool

	Runner

	sources    map[string]string // by key name, for those not at their default
	configured bool
}

// File is the content of arbor.toml, with the name that messages give it.
type File struct {
	Name    string
	Content []byte
}

// Setting is one key's effective value, in TOML notation, and where it came
// from: "default", "arbor.toml:3" or "local git config (.git/config)".
type Setting struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Source string `json:"source"`
}

// Default is the configuration of a repository that sets nothing.
func Default() Config {
	return Config{
		LeaseStaleness:  90 * time.Second,
		TodoStaleness:   30 * 24 * time.Hour,
		HookTimeout:     30 * time.Minute,
		MergeRetryCount: 2,
		RemovedCapacity: 50,
		LogCapacity:     1000,
		GateJobs:        4,
		GateBatch:       1,
	}
}

// Load layers, from weakest to strongest: the defaults, system and global git
// config, the file (nil if there is none), and the repository's git config. A
// list in a later layer replaces an earlier one's. Entries outside the arbor
// section are ignored; any mistake inside it is an error, even in a layer that
// is overridden.
func Load(git []GitEntry, file *File) (Config, error) {
	c := Default()
	c.sources = map[string]string{}
	var user, repository []GitEntry
	for _, entry := range git {
		switch {
		case !entry.isOurs():
		case entry.Scope == "system" || entry.Scope == "global":
			user = append(user, entry)
		default:
			repository = append(repository, entry)
		}
	}
	c.configured = file != nil || len(repository) > 0

	if err := c.applyGit(user); err != nil {
		return Config{}, err
	}
	if file != nil {
		if err := c.applyFile(*file); err != nil {
			return Config{}, err
		}
	}
	if err := c.applyGit(repository); err != nil {
		return Config{}, err
	}
	return c, nil
}

// Configured reports whether the repository has git-arbor configuration of its
// own. System and global settings do not count: they say nothing of whether
// anyone has set up this repository's gate.
func (c Config) Configured() bool { return c.configured }

// Settings lists every key, in the order of Keys.
func (c Config) Settings() []Setting {
	settings := make([]Setting, len(Keys))
	for i, key := range Keys {
		source, set := c.sources[key.Name]
		if !set {
			source = "default"
		}
		settings[i] = Setting{Key: key.Name, Value: key.format(&c), Source: source}
	}
	return settings
}
