// Package arbor holds the verbs, one file each. A verb takes a context and a
// request and returns a result or a *Refusal. It locks and logs for itself, and
// never prints, exits or reads the process's working directory.
package arbor

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"git-arbor/pkg/internal/config"
	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/store"
)

// Repo is a repository as seen from one directory, with its configuration as
// it was when opened. It is safe for concurrent use.
type Repo struct {
	git    *git.Repo
	store  *store.Store
	config config.Config

	dir       string // decides "this task"
	trunk     string
	root      string // holds the tasks' worktrees
	configErr error
}

// Open finds the repository that dir is in and reads its configuration.
func Open(ctx context.Context, dir string) (*Repo, error) {
	r, err := OpenMisconfigured(ctx, dir)
	if err == nil && r.configErr != nil {
		return nil, r.configErr
	}
	return r, err
}

// OpenMisconfigured is Open for the verbs that help with a bad configuration,
// Init and Doctor: it carries on with the defaults.
func OpenMisconfigured(ctx context.Context, dir string) (*Repo, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, AsRefusal(err)
	}
	r := &Repo{git: repo, dir: git.RealPath(dir)}
	if r.store, err = store.Open(repo.CommonDir); err != nil {
		return nil, AsRefusal(err)
	}
	if repo.MainIsUnknown() {
		remembered, _ := os.ReadFile(r.store.Path(mainTreeFile))
		repo.FindMainAt(string(remembered))
	}
	if err := r.configure(ctx); err != nil {
		r.configErr = AsRefusal(err)
	}
	r.store.Staleness = r.config.LeaseStaleness
	r.root = r.worktreeRoot()
	return r, nil
}

// mainTreeFile leads back to a main tree that has a separate git directory, as git itself cannot.
const mainTreeFile = "main-tree"

func (r *Repo) rememberMainTree() error {
	if r.git.Main == r.git.CommonDir || r.git.Main == filepath.Dir(r.git.CommonDir) {
		return nil
	}
	return r.store.WriteBytes(mainTreeFile, []byte(r.git.Main))
}

// Config is the effective configuration.
func (r *Repo) Config() config.Config { return r.config }

// Trunk is the branch that tasks land on unless they name another base.
func (r *Repo) Trunk() string { return r.trunk }

// MainTree is the main worktree; in a bare repository, the repository itself.
func (r *Repo) MainTree() string { return r.git.Main }

// Name is what people call the repository.
func (r *Repo) Name() string {
	name := filepath.Base(r.git.Main)
	if r.git.Bare && strings.HasPrefix(name, ".") { // project/.bare
		name = filepath.Base(filepath.Dir(r.git.Main))
	}
	return strings.TrimSuffix(name, ".git")
}

func (r *Repo) worktreeRoot() string {
	root := r.config.WorktreeRoot
	if root == "" {
		root = filepath.Join("..", r.Name()+"-arbor")
	}
	if inHome, ok := strings.CutPrefix(root, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			root = filepath.Join(home, inHome)
		}
	}
	if !filepath.IsAbs(root) {
		root = filepath.Join(r.git.Main, root)
	}
	return git.RealPath(root)
}

// ConfiguredLike reports whether two openings of a repository found the same settings.
func (r *Repo) ConfiguredLike(other *Repo) bool {
	return r.trunk == other.trunk && reflect.DeepEqual(r.config, other.config)
}
