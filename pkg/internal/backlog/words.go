package backlog

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var (
	mentionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[^\w&/#\\])#([1-9]\d{0,8})\b`) })
	pathPattern    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?:^|[\\s(\\[\"'`*])@(\"[^\"\\s][^\"\\n]*\"|[^\\s`\"]+)")
	})
	codePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`+[^`]+`+") })
)

// Mentions lists the other todos that the text names as #N, outside code, once
// each and in order of appearance.
func (t *Text) Mentions() (ids []int) {
	seen := map[int]bool{t.ID: true}
	for line := range outsideCode("Subject: " + t.Subject + "\n\n" + t.Detail) {
		if !strings.Contains(line, "#") {
			continue
		}
		if strings.Contains(line, "`") {
			line = codePattern().ReplaceAllString(line, " ")
		}
		for _, match := range mentionPattern().FindAllStringSubmatch(line, -1) {
			if id, _ := strconv.Atoi(match[1]); !seen[id] {
				seen[id] = true
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// Paths lists the files and directories that the text names as @path, without
// the punctuation or line number that may follow one, or exactly as @"a path".
func (t *Text) Paths() (paths []string) {
	for _, match := range pathPattern().FindAllStringSubmatch(t.Subject+"\n"+t.Detail, -1) {
		path, quoted := strings.CutPrefix(match[1], `"`)
		after := `"/`
		if !quoted {
			path, _, _ = strings.Cut(path, ":")
			after = ".,;!?)]'*/"
		}
		paths = append(paths, strings.TrimRight(strings.TrimPrefix(path, "./"), after))
	}
	return paths
}

// maxTaskName keeps a name made from a subject short enough to type.
const maxTaskName = 40

// TaskName makes a task's name from the first words of the subject.
func (t *Text) TaskName() string {
	unaccented := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || r == '\'' || r == '’' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(t.Subject))
	words := strings.FieldsFunc(unaccented, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	if len(words) == 0 {
		return fmt.Sprintf("todo-%d", t.ID)
	}
	name := fmt.Sprintf("%.*s", maxTaskName, words[0])
	for _, word := range words[1:] {
		if len(name)+1+len(word) > maxTaskName {
			break
		}
		name += "-" + word
	}
	return name
}
