package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the largest arbor.toml that is read, in bytes.
const MaxFileSize = 256 << 10

// document is arbor.toml, decoded to UTF-8 with plain newlines.
type document struct {
	name  string
	text  []byte
	lines map[string]int // see keyLines
}

func (c *Config) applyFile(file File) error {
	if len(file.Content) > MaxFileSize {
		return fmt.Errorf("%s is larger than %d KB", file.Name, MaxFileSize>>10)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file.Content)
	if err != nil {
		return fmt.Errorf("%s: %w", file.Name, err)
	}
	// The decoder keeps \r inside multi-line strings, where sh would take it
	// for part of a command.
	doc := document{name: file.Name, text: bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))}

	var values map[string]any
	if err := toml.Unmarshal(doc.text, &values); err != nil {
		return doc.decodeError(err)
	}
	doc.lines = keyLines(doc.text)

	hasTables := false
	inFileOrder := func(a, b string) int { return cmp.Compare(doc.lines[a], doc.lines[b]) }
	for _, name := range slices.SortedFunc(maps.Keys(values), inFileOrder) {
		key, known := findKey(func(key string) bool { return key == name })
		if !known {
			return doc.errorAt(name, unknownKey("", name))
		}
		if err := key.set(c, values[name]); err != nil {
			return doc.errorAt(name, err)
		}
		c.sources[name] = doc.place(name)
		hasTables = hasTables || key.Type == Table
	}
	if !hasTables {
		return nil
	}
	if err := doc.decodeTables(&c.Runner); err != nil {
		return err
	}
	return c.validate(doc)
}

// decodeTables fills tables, refusing any key inside one that it has no field for.
func (d document) decodeTables(tables any) error {
	err := toml.NewDecoder(bytes.NewReader(d.text)).DisallowUnknownFields().Decode(tables)
	var unknown *toml.StrictMissingError
	if !errors.As(err, &unknown) {
		return d.decodeError(err)
	}
	for _, missing := range unknown.Errors {
		path := missing.Key()
		name := path[len(path)-1]
		key, isTopLevel := findKey(func(key string) bool { return key == name })
		if len(path) == 1 && isTopLevel {
			continue
		}
		line, _ := missing.Position()
		hint := ""
		if isTopLevel && key.Type != Table {
			hint = fmt.Sprintf("; move %s above the first [table]", name)
		}
		return fmt.Errorf("%s:%d: unknown key %q%s", d.name, line, strings.Join(path, "."), hint)
	}
	return nil
}

func (d document) decodeError(err error) error {
	var located *toml.DecodeError
	if errors.As(err, &located) {
		line, _ := located.Position()
		written := bytes.Split(d.text, []byte("\n"))[line-1]
		return fmt.Errorf("%s:%d: %s, in %.80q", d.name, line, strings.TrimPrefix(err.Error(), "toml: "), bytes.TrimSpace(written))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", d.name, err)
	}
	return nil
}

// place is "file:line" for a key's path, or for the nearest table around it
// that has a line of its own.
func (d document) place(path string) string {
	for d.lines[path] == 0 && strings.Contains(path, ".") {
		path = path[:strings.LastIndexByte(path, '.')]
	}
	return fmt.Sprintf("%s:%d", d.name, d.lines[path])
}

func (d document) errorAt(path string, err error) error {
	return fmt.Errorf("%s: %w", d.place(path), err)
}

// keyLines maps the paths in a valid document, such as "trunk", "agents.claude"
// and "stages.0.agent", to the line where each first appears.
func keyLines(text []byte) map[string]int {
	lines, entries := map[string]int{}, map[string]int{}
	table, line, counted := "", 1, 0
	var parser unstable.Parser
	parser.Reset(text)
	for parser.NextExpression() {
		expression := parser.Expression()
		path := ""
		if expression.Kind == unstable.KeyValue {
			path = table
		}
		// Nothing is looked up below the third level.
		for depth, parts := 0, expression.Key(); depth < 3 && parts.Next(); depth++ {
			offset := int(parts.Node().Raw.Offset)
			line += bytes.Count(text[counted:offset], []byte("\n"))
			counted = offset
			path += string(parts.Node().Data)
			lines[path] = cmp.Or(lines[path], line)
			path += "."
		}
		switch expression.Kind {
		case unstable.Table:
			table = path
		case unstable.ArrayTable:
			entry := fmt.Sprint(path, entries[path])
			entries[path]++
			lines[entry], table = line, entry+"."
		}
	}
	return lines
}
