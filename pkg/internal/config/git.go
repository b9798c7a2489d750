package config

import (
	"fmt"
	"strconv"
	"strings"
)

const gitSection = "arbor."

// GitEntry is one line of `git config --list --show-scope --show-origin`.
type GitEntry struct {
	Scope    string // system, global, local, worktree or command
	Origin   string // such as "file:.git/config"
	Key      string // lower-cased, as git gives it
	Value    string
	HasValue bool // false for a key with no "=", which git reads as true
}

func (e GitEntry) isOurs() bool { return strings.HasPrefix(e.Key, gitSection) }

func (e GitEntry) source() string {
	if path, isFile := strings.CutPrefix(e.Origin, "file:"); isFile {
		return fmt.Sprintf("%s git config (%s)", e.Scope, path)
	}
	return e.Scope + " git config"
}

// applyGit takes entries in git's order, weakest first.
func (c *Config) applyGit(entries []GitEntry) error {
	scopeOf := map[string]string{}
	for _, entry := range entries {
		if err := c.applyGitEntry(entry, scopeOf[entry.Key] == entry.Scope); err != nil {
			return fmt.Errorf("%s: %w", entry.source(), err)
		}
		scopeOf[entry.Key] = entry.Scope
	}
	return nil
}

func (c *Config) applyGitEntry(entry GitEntry, repeated bool) error {
	name := strings.TrimPrefix(entry.Key, gitSection)
	table, _, _ := strings.Cut(name, ".")
	key, known := findKey(func(key string) bool { return strings.EqualFold(key, table) })
	switch {
	case known && key.Type == Table:
		return fmt.Errorf("%s can only be set in %s", key.Name, FileName)
	case !known || table != name:
		return unknownKey(gitSection, name)
	case !entry.HasValue && key.Type != Boolean:
		return fmt.Errorf("%s has no value; it takes a %s", key.Name, key.Type)
	}
	c.sources[key.Name] = entry.source()

	// As with git's own multi-valued keys, an empty value starts the list again.
	if list, isList := key.field(c).(*[]string); isList && repeated && entry.Value != "" {
		more, err := key.list(entry.Value)
		*list = append(*list, more...)
		return err
	}
	return key.set(c, entry.typed(key.Type))
}

// typed converts the value, or leaves it a string for set to refuse.
func (e GitEntry) typed(want Type) any {
	switch want {
	case Boolean:
		switch strings.ToLower(e.Value) {
		case "true", "yes", "on", "1":
			return true
		case "false", "no", "off", "0":
			return false
		case "":
			return !e.HasValue
		}
	case Number, Milliseconds:
		if n, err := strconv.ParseInt(strings.ReplaceAll(e.Value, "_", ""), 10, 64); err == nil {
			return n
		}
	}
	return e.Value
}
