package arbor

import (
	"context"
	"io"
	"slices"
	"strings"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/review"
)

// PatchForm says how WritePatch presents a diff.
type PatchForm struct {
	Stat bool
	// Terminal shows it as the user's git diff would, through their pager, and not on the writer.
	Terminal bool
}

// WritePatch writes the same changes as Diff, as git prints them.
func (r *Repo) WritePatch(ctx context.Context, req DiffRequest, form PatchForm, out io.Writer) error {
	diff, err := r.diffEnds(ctx, req)
	if err != nil {
		return err
	}
	span := git.Span{From: diff.From, To: diff.Head}
	if len(diff.Commits) == 0 && !req.SinceApproval {
		warn(ctx, "%s has no commits of its own yet, and uncommitted work is not shown", diff.Task)
		return nil
	} else if len(diff.Conflicts) > 0 {
		warn(ctx, "the approved work conflicted with %s in %s: the whole diff shows how that was resolved", diff.Base, strings.Join(diff.Conflicts, ", "))
	} else if req.SinceApproval {
		if changes, err := r.changesBetween(ctx, span, false); err == nil && len(changes) == 0 {
			warn(ctx, "no file of %s has changed since %s was approved", diff.Task, git.Short(*diff.Approved))
			return nil
		}
	}
	if form.Terminal {
		return r.git.PageDiff(ctx, span, form.Stat)
	}
	return r.git.ShowDiff(ctx, out, span, form.Stat)
}

// PatchRequest asks for a Diff with its text.
type PatchRequest struct {
	DiffRequest

	Path  string // only this file; "" is all of them
	Limit int    // the most bytes of the patch to keep
}

// Patched is a Diff with its text.
type Patched struct {
	Diff

	Patch     string `json:"patch"`
	Truncated bool   `json:"truncated"`
}

// Patch gives a Diff with its patch, for a caller that cannot take a stream.
func (r *Repo) Patch(ctx context.Context, req PatchRequest) (Patched, error) {
	diff, err := r.Diff(ctx, req.DiffRequest)
	if err != nil {
		return Patched{}, err
	}
	var paths []string
	if path := req.Path; path != "" {
		at := slices.IndexFunc(diff.Files, func(file review.Change) bool { return file.Path == path })
		if at < 0 {
			return Patched{}, notChanged(path).For(diff.Task)
		}
		diff.Files, paths = diff.Files[at:at+1], []string{path, diff.Files[at].OldPath}
	}
	patch := prefixWriter{limit: req.Limit}
	err = r.git.ShowDiff(ctx, &patch, git.Span{From: diff.From, To: diff.Head}, false, paths...)
	return Patched{diff, string(patch.kept), patch.dropped}, err
}

// prefixWriter keeps the first limit bytes.
type prefixWriter struct {
	limit   int
	kept    []byte
	dropped bool
}

func (w *prefixWriter) Write(data []byte) (int, error) {
	room := min(len(data), w.limit-len(w.kept))
	w.kept, w.dropped = append(w.kept, data[:room]...), w.dropped || room < len(data)
	return len(data), nil
}
