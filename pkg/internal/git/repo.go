// Package git makes every call to git, as typed methods. It knows nothing of
// tasks. Refs go by their full names and commits by their ids, and output is
// read from plumbing, so that a user's settings cannot change an answer.
package git

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"git-arbor/pkg/internal/proc"
)

// Repo is a repository, whichever of its worktrees it was opened from.
type Repo struct {
	runner

	CommonDir string
	Main      string // the main worktree; in a bare repository, CommonDir
	Bare      bool
	Here      string // the worktree it was opened from, if any
	Version   string
	Config    []ConfigEntry
}

// ConfigEntry is one line of git's configuration, with where it came from.
type ConfigEntry struct {
	Scope, Origin, Key, Value string
	HasValue                  bool
}

// Open finds the repository that dir is in, as git would.
func Open(ctx context.Context, dir string) (*Repo, error) {
	r := &Repo{}
	versionChecked := make(chan error, 1)
	go func() { versionChecked <- r.checkVersion(ctx) }()
	err := r.locate(ctx, dir)
	// An old git's complaints would only hide that it is old.
	if versionErr := <-versionChecked; versionErr != nil {
		return nil, versionErr
	}
	return r, err
}

func (r *Repo) checkVersion(ctx context.Context) error {
	out, err := runner{dir: "/"}.line(ctx, "version")
	if err != nil {
		return fmt.Errorf("cannot run git: %w", err)
	}
	r.Version = strings.TrimPrefix(out, "git version ")
	var major, minor int
	if _, err := fmt.Sscanf(r.Version, "%d.%d", &major, &minor); err != nil || major < 2 || major == 2 && minor < 38 {
		return fmt.Errorf("git-arbor needs git 2.38 or newer, and this is %s", r.Version)
	}
	return nil
}

func (r *Repo) locate(ctx context.Context, dir string) error {
	command := runner{dir: dir}.readCommand([]string{
		"rev-parse", "--path-format=absolute", "--git-common-dir", "--git-dir", "--show-toplevel",
	})
	command.Locating = true
	result, err := proc.Output(ctx, command)
	if err != nil {
		return fmt.Errorf("cannot run git in %s: %w", dir, err)
	}
	// Outside a worktree git prints the first two, then fails on the third.
	paths := fields(result.Stdout, "\n")
	switch {
	case len(paths) < 2 && strings.Contains(string(result.Stderr), "not a git repository"):
		return fmt.Errorf("%s is not in a git repository", dir)
	case len(paths) < 2:
		return errors.New(strings.TrimSpace(string(result.Stderr)))
	case len(paths) > 3:
		return errors.New("git-arbor cannot work in a repository with a line break in its path")
	case len(paths) == 3:
		r.Here = paths[2]
	}
	r.CommonDir = paths[0]

	// Read as the main worktree sees it, so that a task cannot configure its own gate.
	r.runner = runner{dir: r.CommonDir, options: []string{"--git-dir=" + r.CommonDir}}
	if err := r.readConfig(ctx); err != nil {
		return err
	}
	r.Bare = r.ConfigBool("core.bare")
	switch moved := r.ConfigValue("core.worktree"); {
	case r.Bare:
		r.Main = r.CommonDir
	case moved != "":
		r.Main = relativeTo(r.CommonDir, moved)
	case filepath.Base(r.CommonDir) == ".git":
		r.Main = filepath.Dir(r.CommonDir)
	case paths[1] == r.CommonDir && r.Here != "":
		r.Main = r.Here
	default:
		r.Main = r.CommonDir // with --separate-git-dir, git itself keeps no way back
	}
	r.dir = r.Main
	return nil
}

// MainIsUnknown reports whether the main worktree has a separate git directory and was not found.
func (r *Repo) MainIsUnknown() bool { return !r.Bare && r.Main == r.CommonDir }

// FindMainAt takes path for the main worktree, if its .git file says that it is.
func (r *Repo) FindMainAt(path string) {
	if linkedGitDir(path) == r.CommonDir {
		r.Main, r.dir = path, path
	}
}

func relativeTo(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func (r *Repo) readConfig(ctx context.Context) error {
	out, err := r.read(ctx, "config", "--list", "-z", "--show-scope", "--show-origin")
	r.Config = parseConfig(out)
	return err
}

func parseConfig(out []byte) (entries []ConfigEntry) {
	for rest := fields(out, "\x00"); len(rest) >= 3; rest = rest[3:] {
		key, value, hasValue := strings.Cut(rest[2], "\n")
		entries = append(entries, ConfigEntry{Scope: rest[0], Origin: rest[1], Key: key, Value: value, HasValue: hasValue})
	}
	return entries
}

// ConfigValues gives every value of a lower-case key, in git's order.
func (r *Repo) ConfigValues(key string) (values []string) {
	for _, entry := range r.Config {
		if entry.Key != key {
			continue
		}
		if !entry.HasValue {
			entry.Value = "true"
		}
		values = append(values, entry.Value)
	}
	return values
}

// ConfigValue gives the value of a lower-case key that wins, or "".
func (r *Repo) ConfigValue(key string) string {
	if values := r.ConfigValues(key); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// ConfigBool reads a lower-case key as git reads a boolean.
func (r *Repo) ConfigBool(key string) bool {
	switch strings.ToLower(r.ConfigValue(key)) {
	case "", "false", "no", "off", "0":
		return false
	}
	return true
}
