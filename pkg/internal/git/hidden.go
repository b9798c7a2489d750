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
	var hidden []string
	found := make(chan error, 1)
	go func() {
		var err error
		hidden, err = t.hiddenEdits(ctx)
		found <- err
	}()
	status, err := look(ctx)
	err = cmp.Or(err, <-found)
	status.Hidden, status.Changed = hidden, append(status.Changed, hidden...)
	return status, err
}

func (t *Tree) hiddenEdits(ctx context.Context) (edited []string, err error) {
	out, err := t.read(ctx, "ls-files", "-z", "-v", "--stage", "--sparse")
	var paths, ids []string
	var list strings.Builder
	for _, entry := range fields(out, "\x00") {
		if strings.HasPrefix(entry, "H") || strings.HasPrefix(entry, "M") {
			continue
		}
		meta, path, _ := strings.Cut(entry, "\t")
		// A file that is absent is one that a sparse checkout leaves out.
		if info, err := os.Lstat(filepath.Join(t.Path, path)); err == nil && info.Mode().IsRegular() {
			paths, ids = append(paths, path), append(ids, strings.Fields(meta)[2])
			list.WriteString(`"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(path) + "\"\n")
		}
	}
	if len(paths) == 0 || err != nil {
		return nil, err
	}
	out, err = t.input(list.String()).read(ctx, "hash-object", "--stdin-paths")
	for i, id := range fields(out, "\n") {
		if id != ids[i] {
			edited = append(edited, paths[i])
		}
	}
	return edited, err
}
