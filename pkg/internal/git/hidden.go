package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
)

// WithHiddenEdits runs look, one of the tree's status methods, and adds to its
// Changed the edits that git was told not to notice: by assume-unchanged,
// skip-worktree or core.ignoreStat.
func (t *Tree) WithHiddenEdits(ctx context.Context, look func(context.Context) (Status, error)) (Status, error) {
	var hidden, submodules []string
	found := make(chan error, 1)
	go func() {
		var err error
		hidden, submodules, err = t.hiddenEdits(ctx)
		found <- err
	}()
	status, err := look(ctx)
	err = cmp.Or(err, <-found)
	status.Hidden, status.Changed, status.Submodules = hidden, append(status.Changed, hidden...), submodules
	return status, err
}

func (t *Tree) hiddenEdits(ctx context.Context) (edited, submodules []string, err error) {
	out, err := t.read(ctx, "ls-files", "-z", "-v", "--stage", "--sparse")
	var paths, ids []string
	var list strings.Builder
	for _, entry := range fields(out, "\x00") {
		meta, path, _ := strings.Cut(entry, "\t")
		if strings.HasPrefix(meta[1:], " "+gitlinkMode) {
			submodules = append(submodules, path)
		}
		if strings.HasPrefix(entry, "H") || strings.HasPrefix(entry, "M") {
			continue
		}
		// A file that is absent is one that a sparse checkout leaves out.
		if info, err := os.Lstat(filepath.Join(t.Path, path)); err == nil && info.Mode().IsRegular() {
			paths, ids = append(paths, path), append(ids, strings.Fields(meta)[2])
			list.WriteString(`"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(path) + "\"\n")
		}
	}
	if len(paths) == 0 || err != nil {
		return nil, submodules, err
	}
	out, err = t.input(list.String()).read(ctx, "hash-object", "--stdin-paths")
	for i, id := range fields(out, "\n") {
		if id != ids[i] {
			edited = append(edited, paths[i])
		}
	}
	return edited, submodules, err
}
