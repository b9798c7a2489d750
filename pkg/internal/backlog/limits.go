package backlog

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The limits of a todo.
const (
	MaxSubject    = 500      // characters
	MaxDetail     = 1 << 20  // bytes
	MaxAttachment = 25 << 20 // bytes

	// maxFileName leaves room under the usual 255 bytes for a number and for
	// the suffix of a file that is still being written.
	maxFileName = 200
)

// Subject checks a subject as typed, and returns it as it is stored.
func Subject(typed string) (string, error) { return oneLine("a todo's subject", typed) }

func oneLine(what, typed string) (string, error) {
	line := strings.TrimSpace(typed)
	switch length := utf8.RuneCountInString(line); {
	case length == 0:
		return "", problem(Invalid, "%s cannot be empty", what)
	case strings.ContainsAny(line, "\n\r\u0085\u2028\u2029"):
		return "", problem(Invalid, "%s must be one line", what)
	case length > MaxSubject:
		return "", problem(Invalid, "%s can have %d characters at most, and this has %d", what, MaxSubject, length)
	}
	return line, nil
}

// Detail checks a detail as typed, and returns it as it is stored.
func Detail(typed string) (string, error) {
	if len(typed) > MaxDetail {
		return "", problem(Invalid, "a todo's detail can be 1 MB at most; attach it as a file")
	}
	return strings.ReplaceAll(typed, "\r\n", "\n"), nil
}

// CheckAttachment refuses a file that is too large to attach.
func CheckAttachment(name string, size int64) error {
	if size > MaxAttachment {
		return problem(Invalid, "an attachment can be 25 MB at most, and %q is larger", name)
	}
	return nil
}

// FileName is the name under which to store an attachment: the last element
// of the name given, so that it stays in its folder, and numbered if taken.
func FileName(given string, taken []File) (string, error) {
	name := baseName(given)
	if namesFolder(name) {
		return "", problem(Invalid, "%q is not a name for an attachment", given)
	}
	if len(name) > maxFileName {
		return "", problem(Invalid, "an attachment's name can be %d bytes at most, and this is %d", maxFileName, len(name))
	}
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	isTaken := func(f File) bool { return SameFileName(f.Name, name) }
	for n := 2; slices.ContainsFunc(taken, isTaken); n++ {
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	return name, nil
}

// SameFileName compares names as the least exacting file system would.
func SameFileName(a, b string) bool { return strings.EqualFold(norm.NFC.String(a), norm.NFC.String(b)) }

func namesFolder(name string) bool { return name == "." || name == ".." || name == "/" }

func baseName(given string) string {
	return path.Base(strings.Map(func(r rune) rune {
		switch {
		case r == '\\':
			return '/'
		case unicode.IsControl(r):
			return '_'
		}
		return r
	}, given))
}

// File finds an attachment by its stored name, or by a path that ends in it.
func (t *Text) File(nameOrPath string) (File, error) {
	for _, f := range t.Files {
		if f.Name == baseName(nameOrPath) {
			return f, nil
		}
	}
	return File{}, problem(Missing, "todo %d has no attachment named %q", t.ID, nameOrPath).with("todo", t.ID)
}

// Check says why a stored text cannot be used, if it cannot.
func (t *Text) Check() error {
	for _, f := range t.Files {
		if f.Name != baseName(f.Name) || namesFolder(f.Name) {
			return problem(Invalid, "%q is not a name for an attachment", f.Name)
		}
	}
	_, err := Subject(t.Subject)
	return err
}
