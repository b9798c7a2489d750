package plan

import (
	"bytes"
	"slices"
)

// hasNewLines reports whether text has every line that an edit brought in.
func hasNewLines(text, editedFrom, editedTo []byte) bool {
	known := map[string]bool{}
	for line := range bytes.Lines(slices.Concat(text, []byte("\n"), editedFrom)) {
		known[string(bytes.TrimSpace(line))] = true
	}
	for line := range bytes.Lines(editedTo) {
		if !known[string(bytes.TrimSpace(line))] {
			return false
		}
	}
	return true
}

// mergeLines joins two edits of base. Where both wrote, it keeps the lines of both.
func mergeLines(base, first, second []byte) []byte {
	lines := slices.Collect(bytes.Lines(base))
	a, b := compare(lines, first), compare(lines, second)
	var merged []byte
	add := func(line []byte) {
		if len(merged) > 0 && !bytes.HasSuffix(merged, []byte("\n")) {
			merged = append(merged, '\n')
		}
		merged = append(merged, line...)
	}
	for i := range len(lines) + 1 {
		for _, line := range a.insertedBefore[i] {
			add(line)
		}
		for _, line := range b.insertedBefore[i] {
			if !slices.ContainsFunc(a.insertedBefore[i], func(other []byte) bool { return bytes.Equal(line, other) }) {
				add(line)
			}
		}
		if a.kept[i] && b.kept[i] {
			add(lines[i])
		}
	}
	return merged
}

// lineEdit is an edit, by the indexes of the lines that it started from.
type lineEdit struct {
	kept           map[int]bool
	insertedBefore map[int][][]byte
}

// compare matches each edited line with its next occurrence in base. That is
// not always the shortest account of an edit, but it is always a true one.
func compare(base [][]byte, edited []byte) lineEdit {
	places := map[string][]int{}
	for i, line := range base {
		places[string(line)] = append(places[string(line)], i)
	}
	edit := lineEdit{map[int]bool{}, map[int][][]byte{}}
	next := 0
	for line := range bytes.Lines(edited) {
		candidates := places[string(line)]
		at, adjacent := slices.BinarySearch(candidates, next)
		// A line that occurs often, a blank one say, is no reason to skip ahead.
		if adjacent || at < len(candidates) && len(candidates) == 1 {
			edit.kept[candidates[at]], next = true, candidates[at]+1
		} else {
			edit.insertedBefore[next] = append(edit.insertedBefore[next], line)
		}
	}
	return edit
}
