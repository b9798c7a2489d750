package backlog

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"golang.org/x/text/unicode/norm"
)

var (
	mentionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[^\w&/#\\])#([1-9]\d{0,8})\b`) })
	pathPattern    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?:^|[\\s(\\[\"'`*])@([^\\s`\"]+)") })
	markdownParser = sync.OnceValue(goldmark.DefaultParser)
)

// Mentions lists the other todos that the text names as #N, outside code, once
// each and in order of appearance.
func (t *Text) Mentions() (ids []int) {
	source := t.Subject + "\n\n" + t.Detail
	if !strings.Contains(source, "#") {
		return nil
	}
	seen := map[int]bool{t.ID: true}
	for _, match := range mentionPattern().FindAllStringSubmatch(prose(source), -1) {
		if id, _ := strconv.Atoi(match[1]); !seen[id] {
			seen[id] = true
			ids = append(ids, id)
		}
	}
	return ids
}

// prose blanks everything in markdown that is not running text.
func prose(markdown string) string {
	source := []byte(markdown)
	kept := []byte(strings.Repeat(" ", len(source)))
	_ = ast.Walk(markdownParser().Parse(text.NewReader(source)), func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			copy(kept[node.Segment.Start:], source[node.Segment.Start:node.Segment.Stop])
		}
		return ast.WalkContinue, nil
	})
	return string(kept)
}

// Paths lists the files and directories that the text names as @path, without
// the punctuation or line number that may follow one.
func (t *Text) Paths() (paths []string) {
	for _, match := range pathPattern().FindAllStringSubmatch(t.Subject+"\n"+t.Detail, -1) {
		path, _, _ := strings.Cut(strings.TrimPrefix(match[1], "./"), ":")
		paths = append(paths, strings.TrimRight(path, ".,;!?)]'*/"))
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
