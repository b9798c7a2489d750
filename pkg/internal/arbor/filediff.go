package arbor

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/review"
)

// Past any of these, FileDiff summarises a file instead of giving its lines.
const (
	maxDiffedFile = 8 << 20
	maxFileDiff   = 1 << 20
	maxDiffLines  = 5000
)

// FileDiffRequest names one file of a Diff. Giving its From and Head keeps the
// answer true to that Diff, however the task has moved since.
type FileDiffRequest struct {
	Task, Path string
	From, Head string
}

// FileDiff is the changed lines of one file.
type FileDiff struct {
	Path    string        `json:"path"`
	Hunks   []review.Hunk `json:"hunks"`
	OldSize int           `json:"oldSize"`
	NewSize int           `json:"newSize"`
	// Omitted is why the lines are left out: binary, submodule or too_large.
	Omitted     string `json:"omitted"`
	InvalidUTF8 bool   `json:"invalidUtf8"`
}

// FileDiff gives one file's hunks, with their changed words marked.
func (r *Repo) FileDiff(ctx context.Context, req FileDiffRequest) (FileDiff, error) {
	change, err := r.findChange(ctx, req)
	if err != nil {
		return FileDiff{}, err
	}
	file := FileDiff{Path: change.Path, Hunks: []review.Hunk{}}
	before, after := change.Blobs()
	sizes, err := r.git.BlobSizes(ctx, before, after)
	if err != nil {
		return file, err
	}
	file.OldSize, file.NewSize = sizes[0], sizes[1]
	switch {
	case before == "" && after == "":
		file.Omitted = "submodule"
		return file, nil
	case before == after:
		return file, nil
	case slices.Max(sizes) > maxDiffedFile:
		file.Omitted = "too_large"
		return file, nil
	}

	text, parse, err := r.diffText(ctx, before, after)
	if err != nil {
		return file, err
	}
	// Only enough is parsed to tell a binary file from a long one.
	tooLarge := len(text) > maxFileDiff || strings.Count(text, "\n") > maxDiffLines
	if tooLarge {
		text = text[:min(len(text), 8000)]
	}
	switch hunks, err := parse(text); {
	case errors.Is(err, review.ErrBinary):
		file.Omitted = "binary"
	case tooLarge:
		file.Omitted = "too_large"
	case err != nil:
		return file, err
	default:
		review.MarkWords(hunks)
		file.Hunks, file.InvalidUTF8 = hunks, !utf8.ValidString(text)
	}
	return file, nil
}

// diffText is git's diff of two blobs, or the content of the only one, with the way to read it.
func (r *Repo) diffText(ctx context.Context, before, after string) (text string, parse func(string) ([]review.Hunk, error), err error) {
	if before != "" && after != "" {
		text, err = r.git.BlobDiff(ctx, before, after)
		return text, review.ParseHunks, err
	}
	kind := review.AddedLine
	if after == "" {
		kind = review.RemovedLine
	}
	text, err = r.git.Blob(ctx, before+after)
	return text, func(content string) ([]review.Hunk, error) { return review.WholeFile(content, kind) }, err
}

func (r *Repo) findChange(ctx context.Context, req FileDiffRequest) (review.Change, error) {
	if req.From == "" && req.Head == "" {
		diff, err := r.diffEnds(ctx, DiffRequest{Task: req.Task})
		if err != nil {
			return review.Change{}, err
		}
		req.From, req.Head = diff.From, diff.Head
	} else if _, err := r.task(req.Task); err != nil {
		return review.Change{}, err
	} else if !isObjectID(req.From) || !isObjectID(req.Head) {
		return review.Change{}, Refuse(Usage, "from and head must both be full ids, as the task's diff gives them")
	}
	changes, err := r.changesBetween(ctx, git.Span{From: req.From, To: req.Head}, false)
	if err != nil {
		return review.Change{}, err
	}
	// JSON has turned each stray byte of a path into U+FFFD, as a conversion to runes does.
	at := slices.IndexFunc(changes, func(c review.Change) bool { return c.Path == req.Path || string([]rune(c.Path)) == req.Path })
	if at < 0 {
		return review.Change{}, notChanged(req.Path).For(req.Task)
	}
	return changes[at], nil
}

func isObjectID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

func notChanged(path string) *Refusal {
	return Refuse(NotFound, "%s is not among the changed files", path).With("path", path)
}
