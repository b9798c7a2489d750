package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Change is a path that differs between two commits. A rename is two changes.
type Change struct {
	Path      string
	Kind      byte // A, D, M or T, as git has them
	Submodule bool
}

// Changes lists the paths that differ between two commits or trees.
func (r *Repo) Changes(ctx context.Context, from, to string) ([]Change, error) {
	if from == to {
		return nil, nil
	}
	out, err := r.read(ctx, "diff-tree", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none", from, to, "--")
	return parseChanges(out), err
}

func parseChanges(out []byte) (changes []Change) {
	for rest := fields(out, "\x00"); len(rest) >= 2; rest = rest[2:] {
		if meta := strings.Fields(rest[0]); len(meta) == 5 {
			changes = append(changes, Change{Path: rest[1], Kind: meta[4][0], Submodule: meta[1] == "160000"})
		}
	}
	return changes
}

// Span is the work between two commits.
type Span struct{ From, To string }

// RemovedDirectories lists the directories that a span's start has and its end lacks.
func (r *Repo) RemovedDirectories(ctx context.Context, span Span) (dirs []string, err error) {
	out, err := r.read(ctx, "diff-tree", "-r", "-t", "-z", "--raw", "--no-renames", "--diff-filter=D", span.From, span.To, "--")
	for rest := fields(out, "\x00"); len(rest) >= 2; rest = rest[2:] {
		if strings.HasPrefix(rest[0], ":040000 ") {
			dirs = append(dirs, rest[1])
		}
	}
	return dirs, err
}

// Stat sums up a span.
type Stat struct {
	Added, Removed int
	Paths          []string
}

// Stats sums up any number of spans with one process.
func (r *Repo) Stats(ctx context.Context, spans []Span) ([]Stat, error) {
	if len(spans) == 0 {
		return nil, nil
	}
	var pairs strings.Builder
	for _, span := range spans {
		pairs.WriteString(span.To + " " + span.From + "\n")
	}
	out, err := r.input(pairs.String()).read(ctx, "diff-tree", "--stdin", "--always", "-r", "-z", "--numstat", "-M")
	return parseStats(out, len(spans)), err
}

func parseStats(out []byte, spans int) []Stat {
	stats := make([]Stat, spans)
	index := -1
	for rest := fields(out, "\x00"); len(rest) > 0; rest = rest[1:] {
		columns := strings.SplitN(rest[0], "\t", 3)
		if len(columns) < 3 {
			index++ // a commit id starts the next span
			continue
		}
		if index < 0 || index >= spans {
			break
		}
		stat := &stats[index]
		added, _ := strconv.Atoi(columns[0]) // "-" for a binary file
		removed, _ := strconv.Atoi(columns[1])
		stat.Added, stat.Removed = stat.Added+added, stat.Removed+removed
		if columns[2] == "" && len(rest) >= 3 { // a rename: both names follow
			stat.Paths, rest = append(stat.Paths, rest[1], rest[2]), rest[2:]
		} else {
			stat.Paths = append(stat.Paths, columns[2])
		}
	}
	return stats
}

// Line is one line of a file in a commit.
type Line struct {
	Path   string `json:"path"`
	Number int    `json:"line"`
	Text   string `json:"text"`
}

const (
	marker = `^(<{7,}|>{7,})([[:space:]]|$)`
	// The attribute conflict-marker-size can make one too short to know without its label.
	shortMarker = `^(<+ HEAD|>+ [0-9a-f]{7,} \(.*\))[[:space:]]*$`
)

// MarkerLines finds the lines of a commit's files that open or close a conflict.
// It reads every file as text: one marked -diff is binary to grep, but not to a merge.
func (r *Repo) MarkerLines(ctx context.Context, commit string, paths []string) ([]Line, error) {
	var lines []Line
	for some := range slices.Chunk(paths, 500) {
		out, err := r.with("GIT_LITERAL_PATHSPECS=1").read(ctx, append([]string{
			"grep", "-z", "-n", "--text", "-E", "--no-color", "--no-column", "--full-name", "--no-recurse-submodules",
			"--threads=1", "-e", marker, "-e", shortMarker, commit, "--",
		}, some...)...)
		if err != nil && !exited(err, 1) {
			return nil, err
		}
		lines = append(lines, parseGrep(string(out), commit)...)
	}
	return lines, nil
}

func parseGrep(out, commit string) (lines []Line) {
	for out != "" {
		var path, number, text string
		path, out, _ = strings.Cut(out, "\x00")
		number, out, _ = strings.Cut(out, "\x00")
		text, out, _ = strings.Cut(out, "\n")
		n, _ := strconv.Atoi(number)
		lines = append(lines, Line{Path: strings.TrimPrefix(path, commit+":"), Number: n, Text: strings.TrimSuffix(text, "\r")})
	}
	return lines
}
