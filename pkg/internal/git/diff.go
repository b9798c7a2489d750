package git

import (
	"context"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"git-arbor/pkg/internal/proc"
)

// RawDiff lists the files that differ between two commits or trees, renames
// included, in git's `--raw -z` form; with counts, `--numstat` follows.
func (r *Repo) RawDiff(ctx context.Context, span Span, counts bool) (string, error) {
	args := []string{"diff-tree", "-r", "-z", "--raw", "-M", "-l1000", "--ignore-submodules=none"}
	if counts {
		args = append(args, "--numstat")
	}
	out, err := r.read(ctx, append(args, span.From, span.To, "--")...)
	return string(out), err
}

// BlobDiff is the unified diff of two blobs, the same whatever the user's settings.
func (r *Repo) BlobDiff(ctx context.Context, before, after string) (string, error) {
	out, err := r.configured("diff.orderFile=/dev/null").read(ctx, "diff", "--no-color", "--no-ext-diff", "--no-textconv",
		"--no-relative", "--unified=3", "--inter-hunk-context=0", "--diff-algorithm=myers", "--indent-heuristic", before, after, "--")
	return string(out), err
}

// Blob reads a blob.
func (r *Repo) Blob(ctx context.Context, id string) (string, error) {
	out, err := r.read(ctx, "cat-file", "blob", id)
	return string(out), err
}

// BlobSizes gives the size in bytes of each blob, and 0 for an empty id.
func (r *Repo) BlobSizes(ctx context.Context, ids ...string) ([]int, error) {
	out, err := r.input(strings.Join(ids, "\n")+"\n").read(ctx, "cat-file", "--batch-check=%(objectsize)")
	sizes := make([]int, len(ids))
	for i, answer := range fields(out, "\n") {
		sizes[i], _ = strconv.Atoi(answer) // " missing" for an empty id
	}
	return sizes, err
}

// ShowDiff writes a span as a patch or as a summary, whatever the user's settings.
func (r *Repo) ShowDiff(ctx context.Context, out io.Writer, span Span, stat bool, paths ...string) error {
	args := []string{"diff-tree", "-r", "-M", "-l1000", "--ignore-submodules=none", diffForm(stat), span.From, span.To, "--"}
	return readerMayLeave(r.with("GIT_LITERAL_PATHSPECS=1").stream(ctx, out, append(args, paths...)...))
}

// PageDiff shows a span on the user's terminal with git diff itself, so that
// their pager, colours and diff settings apply.
func (r *Repo) PageDiff(ctx context.Context, span Span, stat bool) error {
	args := []string{"diff", "-M", "--no-relative", diffForm(stat), span.From, span.To, "--"}
	if os.Getenv("NO_COLOR") != "" {
		args = slices.Insert(args, 1, "--no-color")
	}
	code, err := proc.Foreground(ctx, r.readCommand(args))
	return readerMayLeave(failure(args, proc.Result{Code: code}, err))
}

// readerMayLeave forgives git for a reader, a pager or head, that stopped before the end.
func readerMayLeave(err error) error {
	if exited(err, 128+int(syscall.SIGPIPE)) {
		return nil
	}
	return err
}

func diffForm(stat bool) string {
	if stat {
		return "--stat"
	}
	return "--patch"
}

// Transplant gives the tree that the work of a span would have if it stood on
// another commit. Where the two conflict, the tree holds markers or one side.
func (r *Repo) Transplant(ctx context.Context, work Span, onto string) (tree string, conflicts []string, err error) {
	if work.From == onto {
		return work.To, nil, nil
	}
	// Older gits cannot be told a merge base, so onto's tree gets work.From as
	// its parent. The fixed date gives the same markers each time.
	const epoch = "@1 +0000"
	dated := *r
	dated.runner = r.with("GIT_AUTHOR_DATE="+epoch, "GIT_COMMITTER_DATE="+epoch)
	standIn, err := dated.Keepsake(ctx, onto+"^{tree}", "base", work.From)
	if err != nil {
		return "", nil, err
	}
	return r.MergeTrees(ctx, standIn, work.To)
}

// Pin keeps a commit from being pruned, under a ref that may exist already.
func (r *Repo) Pin(ctx context.Context, ref, commit string) error {
	_, err := r.write(ctx, "update-ref", "--no-deref", ref, commit)
	return err
}

// ExpandCommit gives the full id of the commit that a user typed, or "" if there is none.
func (r *Repo) ExpandCommit(ctx context.Context, revision string) (string, error) {
	id, err := r.line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if exited(err, 1) || exited(err, 128) {
		return "", nil
	}
	return id, err
}

// Author is the name and address that git would give a commit made where the
// repository was opened, or "" if git has none.
func (r *Repo) Author(ctx context.Context) string {
	place := r.runner
	if r.Here != "" {
		place = treeRunner(r.Here)
	}
	ident, _ := place.line(ctx, "var", "GIT_AUTHOR_IDENT")
	if who, _, found := strings.Cut(ident, ">"); found {
		return who + ">"
	}
	return ""
}
