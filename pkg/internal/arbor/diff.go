package arbor

import (
	"context"
	"errors"
	"io"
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

// DiffRequest asks what a task changes.
type DiffRequest struct {
	Task          string // "" is this task
	SinceApproval bool
}

// Diff is the files that a task's commits change.
type Diff struct {
	Task string `json:"task"`
	Base string `json:"base"`
	// From is the commit that the task's own stand on or, since an approval,
	// the tree that the approved work would have there.
	From     string          `json:"from"`
	Head     string          `json:"head"`
	Approved *string         `json:"approved"` // the commit that a diff since approval is measured from
	Commits  []DiffCommit    `json:"commits"`  // all of the task's own, oldest first
	Added    int             `json:"added"`
	Removed  int             `json:"removed"`
	Files    []review.Change `json:"files"`
}

// DiffCommit is one of a task's own commits.
type DiffCommit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
}

// Diff lists what a task's own commits change. It takes no lease.
func (r *Repo) Diff(ctx context.Context, req DiffRequest) (Diff, error) {
	diff, err := r.diffEnds(ctx, req)
	if err != nil {
		return diff, err
	}
	diff.Files, err = r.changesBetween(ctx, git.Span{From: diff.From, To: diff.Head}, true)
	for _, file := range diff.Files {
		diff.Added, diff.Removed = diff.Added+file.Added, diff.Removed+file.Removed
	}
	return diff, err
}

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
	if form.Terminal {
		return r.git.PageDiff(ctx, span, form.Stat)
	}
	return r.git.ShowDiff(ctx, out, span, form.Stat)
}

// diffEnds finds the two things to compare.
func (r *Repo) diffEnds(ctx context.Context, req DiffRequest) (Diff, error) {
	name, err := r.taskName(req.Task)
	if err != nil {
		return Diff{}, err
	}
	rec, err := r.task(name)
	if err != nil {
		return Diff{}, err
	}
	own, err := r.workUnderReview(ctx, rec)
	if err != nil {
		return Diff{}, err
	}
	diff := Diff{Task: name, Base: rec.Base, From: own.Fork, Head: own.Head, Commits: []DiffCommit{}}
	for _, commit := range slices.Backward(own.Commits) {
		diff.Commits = append(diff.Commits, DiffCommit{commit.ID, commit.Subject})
	}
	if !req.SinceApproval {
		return diff, nil
	}
	reviewed, err := r.readReview(rec)
	if err != nil {
		return diff, err
	}
	approval := reviewed.Approval
	if approval == nil {
		return diff, Refuse(NotFound, "%s has never been approved, so all of it is new", name).For(name).Next("git arbor diff " + name)
	}
	diff.Approved = &approval.Commit
	diff.From, err = r.git.Transplant(ctx, git.Span{From: approval.Fork, To: approval.Commit}, own.Fork)
	return diff, err
}

// workUnderReview is the task's own commits. While a merge has them on other
// work, it is the commits as they were before, to which the branch would return.
func (r *Repo) workUnderReview(ctx context.Context, rec *record) (work, error) {
	head, err := r.branchHead(ctx, rec)
	if err != nil {
		return work{}, err
	}
	baseTip, err := r.baseTip(ctx, rec.Base)
	if err != nil {
		return work{}, err
	}
	own, err := r.ownWork(ctx, rec, rec.ownTip(head), baseTip)
	if err == nil && own.Fork == "" {
		err = Refuse(Usage, "%s shares no history with %s, so there is nothing to compare it with", rec.Task, rec.Base).For(rec.Task)
	}
	return own, err
}

func (r *Repo) changesBetween(ctx context.Context, span git.Span, counts bool) ([]review.Change, error) {
	listing, err := r.git.RawDiff(ctx, span, counts)
	if err != nil {
		return nil, err
	}
	return review.ParseChanges(listing)
}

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
		return review.Change{}, Refuse(NotFound, "the task does not change %s", req.Path).With("path", req.Path)
	}
	return changes[at], nil
}

func isObjectID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}
