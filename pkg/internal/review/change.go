// Package review holds what a person needs in order to judge a task: its diff,
// the notes left on its lines, and the verdicts given on its commits. It reads
// git's output but runs nothing and stores nothing.
package review

import (
	"fmt"
	"strconv"
	"strings"
)

// Status says what became of a file.
type Status string

// The statuses of a changed file.
const (
	Added    Status = "added"
	Deleted  Status = "deleted"
	Modified Status = "modified"
	Renamed  Status = "renamed"
)

const submoduleMode = "160000"

// Change is one file that differs between two trees. The mode and the object
// id of a side on which the file is absent are empty.
type Change struct {
	Path    string `json:"path"`
	OldPath string `json:"oldPath"`
	Status  Status `json:"status"`
	OldMode string `json:"oldMode"`
	NewMode string `json:"newMode"`
	OldID   string `json:"oldId"`
	NewID   string `json:"newId"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary"`
}

// Blobs returns the ids of the file's content before and after. A submodule's
// id names a commit of another repository, so it counts as no content.
func (c Change) Blobs() (before, after string) {
	if c.OldMode != submoduleMode {
		before = c.OldID
	}
	if c.NewMode != submoduleMode {
		after = c.NewID
	}
	return before, after
}

// ParseChanges reads git's `--raw -z` listing and, when it follows, the
// `--numstat` listing of the same files.
func ParseChanges(listing string) ([]Change, error) {
	changes := []Change{}
	counted := 0
	for listing != "" {
		var err error
		record := nextField(&listing)
		switch {
		case strings.HasPrefix(record, ":"):
			var change Change
			change, err = parseRaw(record, &listing)
			changes = append(changes, change)
		case counted < len(changes):
			err = changes[counted].parseCounts(record, &listing)
			counted++
		default:
			err = fmt.Errorf("counts %q belong to no file", record)
		}
		if err != nil {
			return nil, fmt.Errorf("reading git's list of changes: %w", err)
		}
	}
	return changes, nil
}

func nextField(listing *string) (field string) {
	field, *listing, _ = strings.Cut(*listing, "\x00")
	return field
}

func parseRaw(record string, rest *string) (Change, error) {
	fields := strings.Fields(record[1:])
	if len(fields) != 5 {
		return Change{}, fmt.Errorf("unexpected record %q", record)
	}
	change := Change{Status: Modified, OldMode: fields[0], NewMode: fields[1], OldID: fields[2], NewID: fields[3]}
	change.OldPath = nextField(rest)
	change.Path = change.OldPath
	switch fields[4][0] {
	case 'A':
		change.Status, change.OldMode, change.OldID = Added, "", ""
	case 'D':
		change.Status, change.NewMode, change.NewID = Deleted, "", ""
	case 'R':
		change.Status, change.Path = Renamed, nextField(rest)
	}
	if change.Path == "" || change.OldPath == "" {
		return Change{}, fmt.Errorf("record %q names no file", record)
	}
	return change, nil
}

func (c *Change) parseCounts(record string, rest *string) (err error) {
	added, record, _ := strings.Cut(record, "\t")
	removed, path, _ := strings.Cut(record, "\t")
	if path == "" { // a rename: both of its paths follow
		nextField(rest)
		path = nextField(rest)
	}
	if path != c.Path {
		return fmt.Errorf("counts for %q where those of %q were due", path, c.Path)
	}
	if c.Binary = added == "-"; c.Binary {
		return nil
	}
	if c.Added, err = strconv.Atoi(added); err != nil {
		return err
	}
	c.Removed, err = strconv.Atoi(removed)
	return err
}
