package arbor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/natefinch/atomic"

	"git-arbor/pkg/internal/git"
)

// Initialised is the configuration that Init wrote.
type Initialised struct {
	Path    string   `json:"path"`
	Gate    []string `json:"gate"`
	Install []string `json:"install"` // run after each checkout and rebase
	From    []string `json:"from"`    // the files that suggested the gate
}

// Init writes a first arbor.toml in the main tree, and never replaces one.
func (r *Repo) Init(ctx context.Context) (Initialised, error) {
	path := filepath.Join(r.git.Main, configFile)
	if err := r.checkInit(ctx, path); err != nil {
		return Initialised{}, err
	}
	s := suggestGate(os.DirFS(r.git.Main))
	// Half a file could read as one with no gate.
	if err := atomic.WriteFile(path, strings.NewReader(s.toml())); err != nil {
		return Initialised{}, err
	}
	if exists(filepath.Join(r.git.Main, arborsConfigFile)) {
		warn(ctx, "%s is not read: copy its settings, which have the same names, into %s before anything merges", arborsConfigFile, configFile)
	}
	return Initialised{
		Path: path, Gate: append([]string{}, s.gate...), Install: append([]string{}, s.install...), From: append([]string{}, s.from...),
	}, os.Chmod(path, 0o644)
}

// checkInit refuses to write a file that would not be the one in effect.
func (r *Repo) checkInit(ctx context.Context, path string) error {
	if r.git.Bare {
		return Refuse(Usage, "a bare repository has no main tree to hold %s", configFile).
			Say("Commit one on %s, or use git config.", r.trunk).Next("git config arbor.preMerge '<command>'")
	}
	if _, err := os.Lstat(path); err == nil {
		return Refuse(Exists, "%s exists already, and is left as it is", path).Next("git arbor doctor")
	}
	head, err := r.git.SymbolicRef(ctx, "HEAD")
	if err != nil || git.BranchName(head) == r.trunk {
		return err
	}
	refusal := Refuse(Usage, "the main tree is not on %s, and only trunk's %s counts", r.trunk, configFile)
	if tip, _ := r.git.Tip(ctx, r.trunk); tip == "" {
		return refusal.Say("There is no such branch, so name your trunk first.").Next("git config arbor.trunk <branch>")
	}
	return refusal.Next("git switch " + r.trunk)
}

func (s suggestion) toml() string {
	return `# Every key is optional. To read about them all: git arbor help config

# The gate. It runs on the rebased task, which lands only if this exits 0.
` + hookSetting("preMerge", s.gate, "make test") + `

# A new worktree has only tracked files. These install the rest: once after the
# checkout, and again after each rebase.
` + hookSetting("postCheckout", s.install, "make deps") + `
` + hookSetting("postRewrite", s.install, "make deps") + `

# Gates that may run at once. Use 1 if yours needs a fixed port or database.
# gateJobs = 4
`
}

// hookSetting is commented out, with an example, when there are no commands.
func hookSetting(key string, commands []string, example string) string {
	quoted := make([]string, len(commands))
	for i, command := range commands {
		quoted[i] = strconv.Quote(command)
	}
	switch len(quoted) {
	case 0:
		return fmt.Sprintf("# %s = %q", key, example)
	case 1:
		return key + " = " + quoted[0]
	default:
		return key + " = [" + strings.Join(quoted, ", ") + "]"
	}
}
