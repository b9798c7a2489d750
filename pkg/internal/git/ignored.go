package git

import (
	"context"
	"strings"
)

// Selection picks paths in the notation of .gitignore.
type Selection struct {
	Patterns []string
	File     string   // holds more patterns, or is ""
	Within   []string // if set, only these entries of the root are searched
}

// Select lists the untracked paths that a selection matches. A directory that
// matches whole and holds no tracked file may stand for all that is in it, and ends in a slash.
func (t *Tree) Select(ctx context.Context, selection Selection) ([]string, error) {
	args := []string{"ls-files", "-z", "--others", "--ignored", "--directory"}
	for _, pattern := range selection.Patterns {
		args = append(args, "--exclude="+pattern)
	}
	if selection.File != "" {
		args = append(args, "--exclude-from="+selection.File)
	}
	out, err := t.with("GIT_LITERAL_PATHSPECS=1").read(ctx, append(append(args, "--"), selection.Within...)...)
	return fields(out, "\x00"), err
}

// Ignores gives those of paths that the worktree's rules ignore. A directory
// that does not exist there must end in a slash.
func (t *Tree) Ignores(ctx context.Context, paths []string) (map[string]bool, error) {
	var list strings.Builder
	for _, path := range paths {
		list.WriteString("./" + path + "\x00") // a leading colon would be read as magic
	}
	out, err := t.input(list.String()).read(ctx, "check-ignore", "-z", "--stdin", "--no-index")
	if err != nil && !exited(err, 1) {
		return nil, err
	}
	ignored := map[string]bool{}
	for _, path := range fields(out, "\x00") {
		ignored[strings.TrimPrefix(path, "./")] = true
	}
	return ignored, nil
}

// Tracked lists the paths in the index, whether or not they are checked out.
func (t *Tree) Tracked(ctx context.Context) ([]string, error) {
	out, err := t.read(ctx, "ls-files", "-z")
	return fields(out, "\x00"), err
}

// LiteralPattern is the pattern that matches one path from the root, and no other.
func LiteralPattern(path string) string {
	return "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(path)
}
