package plan

import (
	"path"
	"strings"

	"github.com/yuin/goldmark/util"
)

var (
	imagePattern  = pattern(`!\[[^\[\]]*\]\(\s*(?:<([^<>]+)>|((?:[^\s()<]|\([^\s()]*\))+))`)
	remarkPattern = pattern(`:\s|\s+(?:[-–—#]+\s|\()`)
)

func imagesIn(line string) []string {
	if !strings.Contains(line, "![") {
		return nil
	}
	var images []string
	for _, match := range imagePattern().FindAllStringSubmatch(line, -1) {
		images = append(images, string(util.UnescapePunctuations([]byte(match[1]+match[2]))))
	}
	return images
}

// pathsIn finds the paths that a line under "## Files" starts with, leaving out
// any remark after them. Outside a list, a line may be prose, so only what
// looks like a path counts there.
func pathsIn(line string, listed bool) []string {
	if label, rest, found := strings.Cut(line, ": `"); found && !strings.ContainsAny(label, "`./") {
		line = "`" + rest // as in "new: `a.go`"
	}
	var paths []string
	for line = strings.TrimLeft(line, "*"); strings.HasPrefix(line, "`"); {
		name, rest, _ := strings.Cut(line[1:], "`")
		paths = appendPath(paths, name)
		line = strings.TrimPrefix(strings.TrimLeft(rest, ", "), "and ")
	}
	if paths != nil {
		return paths
	}
	if remark := remarkPattern().FindStringIndex(line); remark != nil {
		line = line[:remark[0]]
	}
	for name := range strings.SplitSeq(line, ", ") {
		name = strings.TrimSuffix(strings.TrimSpace(name), "**")
		word, _, several := strings.Cut(name, " ")
		switch {
		case hasExtension(word), strings.HasSuffix(word, "/"):
			paths = appendPath(paths, word)
		case listed && (hasExtension(name) || !several && paths == nil), !several && strings.Contains(name, "/"):
			paths = appendPath(paths, name)
		case strings.Contains(word, "/"):
			paths = appendPath(paths, word)
		}
	}
	return paths
}

func hasExtension(name string) bool {
	extension := path.Ext(name)
	return len(extension) > 1 && !strings.Contains(extension, " ")
}

func appendPath(paths []string, name string) []string {
	name = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(name), "@"), "./")
	if name == "" {
		return paths
	}
	return append(paths, name)
}
