package git

import (
	"context"
	"os"
	"path/filepath"
)

// keptRefs name, in a submodule's repository, commits that this machine holds somewhere that lasts.
const keptRefs = "refs/arbor/kept/"

// Module is the repository of a submodule, with or without its files.
type Module struct {
	runner

	GitDir string
}

// ModuleAt opens a repository by its git directory.
func ModuleAt(gitDir string) Module {
	// Git gives up on a repository whose core.worktree is gone, unless told of another.
	return Module{runner: runner{dir: "/", options: []string{"--git-dir=" + gitDir, "--work-tree=" + gitDir}}, GitDir: gitDir}
}

// ModulesIn finds the repositories under a ModulesDir, at any depth.
func ModulesIn(dir string) (modules []Module) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if isGitDir(path) {
			modules, path = append(modules, ModuleAt(path)), filepath.Join(path, "modules")
		}
		modules = append(modules, ModulesIn(path)...)
	}
	return modules
}

// Exists reports whether there is a repository there.
func (m Module) Exists() bool { return isGitDir(m.GitDir) }

// CreateModule makes an empty repository that can hold this one's submodules' commits.
func (r *Repo) CreateModule(ctx context.Context, gitDir string) error {
	format := "sha1"
	if r.ConfigValue("extensions.objectformat") == "sha256" {
		format = "sha256"
	}
	_, err := runner{dir: "/"}.write(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+format, "--", gitDir)
	return err
}

// Has reports whether the repository holds a commit.
func (m Module) Has(ctx context.Context, commit string) bool {
	_, err := m.with("GIT_NO_LAZY_FETCH=1").read(ctx, "cat-file", "-e", commit+"^{commit}")
	return err == nil
}

// Unpublished lists a commit and its ancestors, as far as no remote is known to have them.
func (m Module) Unpublished(ctx context.Context, commit string) ([]string, error) {
	out, err := m.read(ctx, "rev-list", commit, "--not", "--remotes", "--")
	return fields(out, "\n"), err
}

// HasOwnCommits reports whether any commit, even one in a stash or a reflog, is on no remote and not kept.
func (m Module) HasOwnCommits(ctx context.Context) (bool, error) {
	// A tag off every branch came with the clone. What was committed here is in HEAD's reflog.
	out, err := m.read(ctx, "rev-list", "--max-count=1", "--exclude=refs/tags/*", "--all", "--reflog",
		"--not", "--remotes", "--glob="+keptRefs+"*", "--")
	return len(out) > 0, err
}

// Take fetches a commit from another repository on this machine.
func (m Module) Take(ctx context.Context, from Module, commit string) error {
	m.runner = m.with("GIT_ALLOW_PROTOCOL=file")
	return m.fetch(ctx, from.GitDir, commit)
}

// Download fetches a commit from the submodule's remote, with the branches that say it is published.
func (m Module) Download(ctx context.Context, commit string) error {
	m.runner = m.unattended().with("GIT_PROTOCOL_FROM_USER=0") // as git submodule does: the address came from a commit
	if err := m.fetch(ctx, "origin"); err != nil || m.Has(ctx, commit) {
		return err
	}
	return m.fetch(ctx, "origin", commit)
}

func (m Module) fetch(ctx context.Context, what ...string) error {
	_, err := m.configured("protocol.version=2").write(ctx, append([]string{
		"fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules",
		"--no-auto-maintenance", "--update-shallow", "--",
	}, what...)...)
	return err
}

// Keep gives a commit a ref, which keeps it from git gc and out of HasOwnCommits.
func (m Module) Keep(ctx context.Context, commit string) error {
	_, err := m.write(ctx, "update-ref", keptRefs+commit, commit)
	return err
}

// ShareIdentity has commits in a submodule carry the identity of the worktree that it is in.
func (m Module) ShareIdentity(ctx context.Context, of *Tree) error {
	file := filepath.Join(of.GitDir, identityFile)
	if _, err := os.Stat(file); err != nil {
		return nil //nolint:nilerr // it has none
	}
	path, err := filepath.Rel(m.GitDir, file)
	if err != nil {
		return err
	}
	return m.include(ctx, path)
}
