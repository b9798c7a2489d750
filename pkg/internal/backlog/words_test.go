package backlog

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestMentionsAreOnlyThoseInProse(t *testing.T) {
	text := Text{ID: 9, Subject: "after #1", Detail: "#2, (#3) **#4** #1 #9 `#5` a#6 &#35; #7a [x](u#8) https://x/#10\n\n```\n#11\n```\n- #12"}
	if got := text.Mentions(); !slices.Equal(got, []int{1, 2, 3, 4, 12}) {
		t.Errorf("got %v", got)
	}
}

func TestIndentedCodeMentionsNothing(t *testing.T) {
	for detail, want := range map[string][]int{
		"    #1\n\t#2\n\n    #3\n#4":                     {4},
		"a stack:\n\n    #1 main()\n    - #2\n\n   #3":   {3},
		"a sentence that\n    goes on to #1":             {1},
		"# Log\n    #1":                                  nil,
		"- a\n\n    #1\n\n      #2\n- b\n    - #3":       {1, 3},
		"1. a\n   - b\n\n       #1\n\nout\n\n    #2":     {1},
		"> #1\n>\n>     #2":                              {1},
		"    ```\n#1":                                    {1},
		"- ```\n  #1\n  ```\n  #2\n\n```\n```\n    #3\n": {2},
	} {
		if got := (&Text{Subject: "```", Detail: detail}).Mentions(); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", detail, got, want)
		}
	}
}

func TestPathsLeaveTheSentenceBehind(t *testing.T) {
	text := Text{Subject: "mend @src/a.go.", Detail: "see (@docs/), `@b.go:12` and me@c.go"}
	if got := text.Paths(); !slices.Equal(got, []string{"src/a.go", "docs", "b.go"}) {
		t.Errorf("got %v", got)
	}
}

func TestAQuotedPathIsTakenExactly(t *testing.T) {
	text := Text{Subject: `mend @"my notes/a:b (1)":12, @"./old docs/".`, Detail: "\"@\" and @\"open\n@c.go\""}
	if got := text.Paths(); !slices.Equal(got, []string{"my notes/a:b (1)", "old docs", "c.go"}) {
		t.Errorf("got %q", got)
	}
}

func TestTaskName(t *testing.T) {
	for subject, want := range map[string]string{
		"Don't retry the Café upload!": "dont-retry-the-cafe-upload",
		"--../x.lock":                  "x-lock",
		"修复":                           "todo-7",
		strings.Repeat("a", 99):        strings.Repeat("a", 40),
		strings.Repeat("abcdefgh ", 9): "abcdefgh-abcdefgh-abcdefgh-abcdefgh",
	} {
		if got := (&Text{ID: 7, Subject: subject}).TaskName(); got != want {
			t.Errorf("%q: got %q, want %q", subject, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for subject, fits := range map[string]bool{
		"": false, " \t": false, "a\nb": false, "a\rb": false, "a\r\n": true,
		strings.Repeat("é", MaxSubject): true, strings.Repeat("e", MaxSubject+1): false,
	} {
		if _, err := Subject(subject); (err == nil) != fits {
			t.Errorf("subject %.20q: %v", subject, err)
		}
	}
	for size, fits := range map[int]bool{MaxDetail: true, MaxDetail + 1: false} {
		if _, err := Detail(strings.Repeat("x", size)); (err == nil) != fits {
			t.Errorf("detail of %d bytes: %v", size, err)
		}
	}
}

func TestAnAttachmentStaysInItsFolder(t *testing.T) {
	taken := []File{{Name: "a.png"}, {Name: "a-2.png"}}
	for given, want := range map[string]string{
		"../../x": "x", `..\..\x`: "x", "/etc/x": "x", "A.png": "A-3.png", "a\nb": "a_b",
		"": "", "..": "", "x/..": "", "/": "", strings.Repeat("x", 201): "",
	} {
		if got, err := FileName(given, taken); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", given, got, err)
		}
	}
}

func FuzzWhatATodoNames(f *testing.F) {
	f.Add("after #1 @a.go", "- #2\n\n    #3\n> ```\n#4 `#5` (@b/c.go:1)")
	f.Add("é’", "1. \n-  \t\n\u00a0#7")
	name := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	f.Fuzz(func(t *testing.T, subject, detail string) {
		text, whole := Text{ID: 9, Subject: subject, Detail: detail}, subject+"\n"+detail
		for _, id := range text.Mentions() {
			if id == text.ID || !strings.Contains(whole, Hashes([]int{id})) {
				t.Errorf("it does not mention #%d", id)
			}
		}
		for _, path := range text.Paths() {
			if !strings.Contains(whole, path) {
				t.Errorf("it does not name %q", path)
			}
		}
		if task := text.TaskName(); !name.MatchString(task) || len(task) > maxTaskName {
			t.Errorf("%q cannot name a task", task)
		}
		if file, err := FileName(subject, []File{{Name: detail}}); err == nil &&
			(!filepath.IsLocal(file) || filepath.Base(file) != file || SameFileName(file, detail)) {
			t.Errorf("%q cannot name an attachment", file)
		}
	})
}
