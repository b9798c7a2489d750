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
	Task string `json:"task"`
	Path string `json:"path"`
	From string `json:"from,omitempty"`
	Head string `json:"head,omitempty"`
}

// FileDiff is the changed lines of one file.
type FileDiff struct {
	Path    string        `json:"path"`
	Hunks   []review.Hunk `json:"hunks"`
	OldSize int           `json:"oldSize"`
	NewSize int           `json:"newSize"`
	// NewLines is how many lines the file has now. It is 0 if there are no hunks.
	NewLines int `json:"newLines"`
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
	if len(file.Hunks) == 0 || after == "" {
		return file, nil
	} else if before != "" {
		text, err = r.git.Blob(ctx, after)
	}
	for range strings.Lines(text) {
		file.NewLines++
	}
	return file, err
}

// FileLinesRequest asks for lines of a changed file, by their numbers at the head.
type FileLinesRequest struct {
	FileDiffRequest

	First int `json:"first"`
	Last  int `json:"last"`
}

// FileLines gives the lines that a FileDiff leaves out between its hunks.
func (r *Repo) FileLines(ctx context.Context, req FileLinesRequest) ([]review.Line, error) {
	if req.First < 1 || req.Last < req.First || req.Last-req.First >= maxDiffLines {
		return nil, Refuse(Usage, "first and last must span 1 to %d lines, counted from 1", maxDiffLines)
	}
	change, err := r.findChange(ctx, req.FileDiffRequest)
	if err != nil {
		return nil, err
	}
	_, after := change.Blobs()
	sizes, err := r.git.BlobSizes(ctx, after)
	if err != nil {
		return nil, err
	} else if after == "" || sizes[0] > maxDiffedFile {
		return nil, Refuse(Usage, "%s has no lines to show: it is deleted, a submodule or too large", req.Path).With("path", req.Path)
	}
	content, err := r.git.Blob(ctx, after)
	if err != nil {
		return nil, err
	} else if review.IsBinary(content) {
		return nil, Refuse(Usage, "%s is binary, so it has no lines", req.Path).With("path", req.Path)
	}
	lines := review.Excerpt(content, req.First, req.Last)
	if len(lines) == 0 {
		return nil, Refuse(NotFound, "%s has no line %d", req.Path, req.First).With("path", req.Path)
	}
	return lines, nil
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
		if sizes, sizeErr := r.git.BlobSizes(ctx, req.From, req.Head); sizeErr == nil && slices.Contains(sizes, 0) {
			err = Refuse(NotFound, "git no longer has %s or %s: ask for the task's diff again", git.Short(req.From), git.Short(req.Head))
		}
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
