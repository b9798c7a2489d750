package plan

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const askingPlan = "# t\n\n## Blocked\n- [ ] 1. Which?\n\n## Notes\n"

func planFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), FileName)
	if err := os.WriteFile(path, []byte(askingPlan), 0o640); err != nil {
		t.Fatal(err)
	}
	return path
}

func appendTo(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func TestRewriteKeepsASaveMadeWhileItEdits(t *testing.T) {
	for name, save := range map[string]func(path string) error{
		"appended": func(path string) error { return appendTo(path, "mine\n") },
		"in place": func(path string) error { return os.WriteFile(path, []byte(askingPlan+"mine\n"), 0o640) },
		"renamed": func(path string) error {
			return errors.Join(os.WriteFile(path+"~", []byte(askingPlan+"mine\n"), 0o640), os.Rename(path+"~", path))
		},
	} {
		path, saved := planFile(t), false
		err := Rewrite(path, func(src []byte) ([]byte, error) {
			if !saved {
				saved = true
				if err := save(path); err != nil {
					return nil, err
				}
			}
			return Answer(src, 1, "this")
		})
		got, _ := os.ReadFile(path)
		if want := strings.Replace(askingPlan, "?", "? → this", 1) + "mine\n"; err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		if info, _ := os.Stat(path); info.Mode().Perm() != 0o640 {
			t.Errorf("%s: the mode became %v", name, info.Mode())
		}
		if beside, _ := os.ReadDir(filepath.Dir(filepath.Dir(path))); strings.HasPrefix(beside[0].Name(), ".") {
			t.Errorf("%s: %s was left behind", name, beside[0].Name())
		}
	}
}

func TestRewriteLosesNoLineOfABusyWriter(t *testing.T) {
	const lines = 150
	path, done := planFile(t), make(chan error)
	go func() {
		var err error
		for i := range lines {
			err = errors.Join(err, appendTo(path, fmt.Sprintf("line %d\n", i)))
			time.Sleep(time.Millisecond)
		}
		done <- err
	}()
	err := Rewrite(path, func(src []byte) ([]byte, error) { return Answer(src, 1, "this") })
	if err := errors.Join(err, <-done); err != nil {
		t.Fatal(err)
	}
	want := strings.Replace(askingPlan, "?", "? → this", 1)
	for i := range lines {
		want += fmt.Sprintf("line %d\n", i)
	}
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("got %q", got)
	}
}

func TestRewriteCreatesAPlanAndRefusesAHugeOne(t *testing.T) {
	path := filepath.Join(t.TempDir(), FileName)
	add := func(text string) error {
		return Rewrite(path, func(src []byte) ([]byte, error) { return append(src, text...), nil })
	}
	if err := add("first\n"); err != nil {
		t.Fatal(err)
	}
	if err := add(strings.Repeat("x", MaxSize)); err == nil {
		t.Error("a plan past the limit was written")
	}
	if got, _ := os.ReadFile(path); string(got) != "first\n" {
		t.Errorf("got %.20q", got)
	}
}

func TestMergeLines(t *testing.T) {
	for _, c := range [][4]string{
		{"a\nb\nc\n", "A\nb\nc\n", "a\nB\nc\n", "A\nB\nc\n"},
		{"a\n", "a\nb\n", "a\nc\n", "a\nb\nc\n"},
		{"a\n\nb\n", "a\n\nx\n\nb\n", "a\n\n", "a\n\nx\n\n"},
		{"a\n", "a\nb", "a\nc\n", "a\nb\nc\n"},
		{"a\n", "b\n", "b\n", "b\n"},
	} {
		if got := mergeLines([]byte(c[0]), []byte(c[1]), []byte(c[2])); string(got) != c[3] {
			t.Errorf("%q: got %q", c, got)
		}
	}
}
