package arbor

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"git-arbor/pkg/internal/config"
	"git-arbor/pkg/internal/git"
)

const (
	configFile       = "arbor.toml"
	arborsConfigFile = "arbor.config.ts"
)

// configure settles the configuration and the trunk, each of which can depend
// on the other. It leaves usable defaults behind even when it fails.
func (r *Repo) configure(ctx context.Context) error {
	r.config = config.Default()
	usual, err := r.usualTrunk(ctx)
	if r.trunk = usual; err != nil {
		return err
	}
	entries := r.gitEntries()
	trunkBy := func(file *config.File) string {
		loaded, err := config.Load(entries, file)
		if err != nil {
			loaded, _ = config.Load(entries, nil)
		}
		return cmp.Or(loaded.Trunk, usual)
	}

	file, err := r.effectiveFile(ctx, trunkBy)
	if err != nil {
		return err
	}
	loaded, err := config.Load(entries, file)
	if err != nil {
		return Refuse(Usage, "%v", err).Say("Nothing was changed.").Next("git arbor help config")
	}
	r.config, r.trunk = loaded, cmp.Or(loaded.Trunk, usual)
	if file == nil && !loaded.Configured() && r.hasArborsConfig(ctx) {
		return Refuse(Usage, "this repository has an %s, which git-arbor cannot read, and no %s", arborsConfigFile, configFile).
			Say("Going on would land work without that file's gate. Its keys have the same names in %s.", configFile).
			Next("git arbor init")
	}
	return nil
}

func (r *Repo) gitEntries() []config.GitEntry {
	entries := make([]config.GitEntry, len(r.git.Config))
	for i, entry := range r.git.Config {
		entries[i] = config.GitEntry(entry)
	}
	return entries
}

// withRemoteSettings is the repository under the arbor.toml of a base that was just fetched, if the
// local one has yet to follow it there. Or a clone that is behind would land work without the newest gate.
func (r *Repo) withRemoteSettings(ctx context.Context, base string) (*Repo, error) {
	if !r.isRemote(base) {
		return r, nil
	}
	local, localErr := r.git.Tip(ctx, base)
	remote, remoteErr := r.tipOf(ctx, base)
	if err := cmp.Or(localErr, remoteErr); err != nil || local == remote {
		return r, err
	}
	content, found, err := r.git.FileAt(ctx, remote, configFile)
	if !found {
		return r, err
	}
	if known, err := r.fileOn(ctx, base, configFile); err != nil || known != nil && bytes.Equal(known.Content, content) {
		return r, err
	} else if behind, err := r.git.IsAncestor(ctx, local, remote); !behind && local != "" {
		return r, err
	}
	name := r.config.Remote + "/" + base + ":" + configFile
	current := *r
	if current.config, err = config.Load(r.gitEntries(), &config.File{Name: name, Content: content}); err != nil {
		return r, Refuse(Usage, "%v", err).Say("Nothing was changed. Bring the local %s up to date, and mend the file there.", base)
	}
	step(ctx, "using %s, which is newer than the local one", name)
	current.config.Remote = r.config.Remote
	return &current, nil
}

// effectiveFile picks the arbor.toml that counts: the main tree's while that is
// on trunk, else trunk's own. A task's copy never does, or it could change its own gate.
func (r *Repo) effectiveFile(ctx context.Context, trunkBy func(*config.File) string) (*config.File, error) {
	var onDisk *config.File
	var checkedOut string
	if !r.git.Bare {
		head, err := r.git.SymbolicRef(ctx, "HEAD")
		if err != nil {
			return nil, err
		}
		checkedOut = git.BranchName(head)
		if onDisk, err = r.fileInMainTree(ctx, checkedOut); err != nil {
			return nil, err
		}
	}
	trunk := trunkBy(onDisk)
	if trunk == checkedOut {
		return onDisk, nil
	}
	committed, err := r.fileOn(ctx, trunk, configFile)
	if err != nil {
		return nil, err
	}
	if committed != nil {
		if named := trunkBy(committed); named != trunk {
			if further, err := r.fileOn(ctx, named, configFile); further != nil || err != nil {
				return further, err
			}
		}
		return committed, nil
	}
	// Trunk has none. Keep the gate of a file that no other branch can claim.
	if onDisk != nil && trunk == trunkBy(nil) {
		if _, tracked, err := r.git.FileAt(ctx, "HEAD", configFile); tracked || err != nil {
			return nil, err
		}
	}
	return onDisk, nil
}

func (r *Repo) fileInMainTree(ctx context.Context, checkedOut string) (*config.File, error) {
	path := filepath.Join(r.git.Main, configFile)
	content, err := readBounded(path, config.MaxFileSize)
	if len(content) == 0 {
		// A landing may be rewriting it this instant, which must not read as "no gate".
		if _, busy := os.Stat(filepath.Join(r.git.CommonDir, "index.lock")); busy == nil {
			return r.fileOn(ctx, checkedOut, configFile)
		}
		content, err = readBounded(path, config.MaxFileSize)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return &config.File{Name: path, Content: content}, err
}

func (r *Repo) fileOn(ctx context.Context, branch, name string) (*config.File, error) {
	tip, err := r.git.Tip(ctx, branch)
	if tip == "" {
		return nil, err
	}
	content, found, err := r.git.FileAt(ctx, tip, name)
	if !found {
		return nil, err
	}
	return &config.File{Name: branch + ":" + name, Content: content}, nil
}

func (r *Repo) hasArborsConfig(ctx context.Context) bool {
	if _, err := os.Stat(filepath.Join(r.git.Main, arborsConfigFile)); err == nil {
		return true
	}
	if head, _ := r.git.SymbolicRef(ctx, "HEAD"); !r.git.Bare && git.BranchName(head) == r.trunk {
		return false
	}
	committed, _ := r.fileOn(ctx, r.trunk, arborsConfigFile)
	return committed != nil
}

// usualTrunk is the trunk when no setting names one.
func (r *Repo) usualTrunk(ctx context.Context) (string, error) {
	const origin = "refs/remotes/origin/"
	target, err := r.git.SymbolicRef(ctx, origin+"HEAD")
	if branch, ok := strings.CutPrefix(target, origin); ok || err != nil {
		return branch, err
	}
	for _, branch := range []string{"main", "master"} {
		if tip, err := r.git.Tip(ctx, branch); tip != "" || err != nil {
			return branch, err
		}
	}
	return "main", nil
}
