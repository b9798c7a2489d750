package plan

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const sample = `# upload

## Goal

Retry an upload whose token has expired.

## Files

- ` + "`src/a b.go`, `src/c.go`" + ` and a remark
- ./src/d.go - new
- docs/read me.md (maybe)
- [x] Makefile
- src/d.go

Nothing else, I think.

## Done

- [x] Read the code

## Next

- [X] Write a test
  - [ ] Make it pass

## Blocked

- [x] 1. Keep the old flag? → yes
- [ ] 3. How do sessions move?
  They are keyed by cookie.

  ![login](/tmp/login(1).png) ![other](</tmp/a b.png> "title")
  - (a) Sign out
  - (b) Migrate
- [ ] 4. Notify where?
  - [a] Email
  - [b] Slack
`

func TestParse(t *testing.T) {
	p := Parse([]byte(sample))
	want := []Question{
		{Number: 1, Text: "Keep the old flag?", Checked: true, Answer: "yes", Choices: []Choice{}, Line: 28},
		{Number: 3, Text: "How do sessions move?", Choices: []Choice{{"a", "Sign out"}, {"b", "Migrate"}}, Line: 29,
			Body: "They are keyed by cookie.\n\n![login](/tmp/login(1).png) ![other](</tmp/a b.png> \"title\")"},
		{Number: 4, Text: "Notify where?", Choices: []Choice{{"a", "Email"}, {"b", "Slack"}}, Multiple: true, Line: 35},
	}
	if !reflect.DeepEqual(p.Questions, want) || !reflect.DeepEqual(p.Open(), want[1:]) {
		t.Errorf("questions:\n%+v\nwant\n%+v", p.Questions, want)
	}
	if want := []string{"src/a b.go", "src/c.go", "src/d.go", "docs/read me.md", "Makefile"}; !slices.Equal(p.Files, want) {
		t.Errorf("files: %q", p.Files)
	}
	if want := []string{"/tmp/login(1).png", "/tmp/a b.png"}; !slices.Equal(p.Images, want) {
		t.Errorf("images: %q", p.Images)
	}
	if p.Done != 2 || p.Total != 3 {
		t.Errorf("progress: %d of %d", p.Done, p.Total)
	}
}

func TestHowThePlanWasSavedMakesNoDifference(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		"\uFEFF" + sample, utf16, strings.TrimSpace(sample),
		strings.ReplaceAll(sample, "\n", "\r\n"), strings.ReplaceAll(sample, "\n", "\r"),
		strings.ReplaceAll(sample, "- [", "* ["), strings.ReplaceAll(sample, "## Blocked", "## BLOCKED"),
		strings.ReplaceAll(sample, "] 3.", "] Q3."),
	} {
		if got := Parse([]byte(text)); !reflect.DeepEqual(got, Parse([]byte(sample))) {
			t.Errorf("%q reads as %+v", text, got)
		}
	}
}

var withOneOpenQuestion = []string{
	"## Blocked\n- [ ] 1. q",
	"## blocked\n+ [ ] q",
	"## Blocked\n1. [ ] q",
	"## Blocked\n- [] q",
	"## Blocked\n-[ ] q",
	"## Blocked\n- [\u00a0] q",
	"## Blocked\n- [ ]",
	"## Blocked\n- [ ]: q",
	"## Blocked\n[ ] 1. q",
	"## Blocked\nSome words\n2. [ ] q",
	"## Blocked\n- [x] 1. settled\n  - [ ] q",
	"## Blocked\n- [x] 1. settled\n\t- [ ] q",
	"## Blocked\n> - [ ] q",
	"## Blocked\n- [ ] q\n  ---",
	"## Blocked\n### Next\n- [ ] q",
	"## Blocked\nSome words\n---\n- [ ] q",
	"## Blocked\n<details>\n- [ ] q\n</details>",
	"## Blocked\n```\n## Notes\n```\n- [ ] q",
	"## Blocked\n- [x] 1. settled\n## Notes\n## Blocked\n- [ ] q",
	"## Blocked\n" + strings.Repeat("- ", 3*maxDepth) + "[ ] q",
	"## **Blocked:** ##\n- [ ] q",
	"## 🚧 Blocked on review\n- [ ] q",
	"Blocked\n-------\n- [ ] q",
	"# Blocked\n- [ ] q",
	"# task\n## Next\n- [ ] step\n### Blocked\n- [ ] q",
	"## Next\n- [ ] step\n  ## Blocked\n- [ ] q",
	"## Goal\n```go\nnever closed\n\n## Blocked\n- [ ] q",
	"## Goal\n<!-- never closed\n\n## Blocked\n- [ ] q",
}

var withNoOpenQuestion = []string{
	"",
	"## Blocked\n- [X] 1. settled",
	"## Blocked\n```\n- [ ] code\n```",
	"## Blocked\n~~~\n- [ ] code\n~~~\n",
	"## Blocked\n- [x] 1. settled\n  ```\n  - [ ] code\n  ```",
	"## Blocked\n\n    - [ ] code",
	"## Blocked\n<!--\n- [ ] hidden\n-->",
	"## Blocked\n- write `- [ ] 1.` to ask\n- [x](link)",
	"## Blocked\n## Notes\n- [ ] note",
	"```\n## Blocked\n```\n- [ ] step",
	"> ## Blocked\n- [ ] step",
	"## Not blocked\n- [ ] step",
	"# blocked\n## Next\n- [ ] step",
	"# blocked-users\n- [ ] step",
}

func TestNoOpenQuestionIsMissed(t *testing.T) {
	for want, plans := range [][]string{withNoOpenQuestion, withOneOpenQuestion} {
		for _, text := range plans {
			if open := Parse([]byte(text)).Open(); len(open) != want {
				t.Errorf("%q has the open questions %+v, want %d", text, open, want)
			}
		}
	}
}

func TestEveryQuestionHasANumber(t *testing.T) {
	var numbers []int
	for _, q := range Parse([]byte("## Blocked\n- [ ] a\n- [ ] 1. b\n\n7. [ ] c\n7. [ ] d\n\n- [ ] **Q4:** e\n- [ ] 1.5 s is slow")).Questions {
		numbers = append(numbers, q.Number)
	}
	if want := []int{2, 1, 7, 3, 4, 5}; !slices.Equal(numbers, want) {
		t.Errorf("numbers: %v, want %v", numbers, want)
	}
}

func TestProblems(t *testing.T) {
	const sound = "# a\n## Goal\ng\n## Next\n- [ ] step\n"
	for _, test := range []struct {
		plan      string
		escalated bool
		want      string
	}{
		{sound, false, ""},
		{sound + "## Blocked\n- [ ] 1. q", true, ""},
		{sound + "## Blocked\n- [x] 1. q", false, ""},
		{strings.Replace(sound, "# a", "# b", 1), false, "# a"},
		{strings.Replace(sound, "## Goal", "", 1), false, "no ## Goal"},
		{strings.Replace(sound, "g\n", "<!-- later -->\n", 1), false, "## Goal is empty"},
		{strings.Replace(sound, "## Next", "", 1), false, "no ## Next"},
		{strings.Replace(sound, "[ ]", "[x]", 1), false, "no unchecked step"},
		{sound + "## Files", false, "## Files is empty"},
		{sound + "```", false, "line 6 is never closed"},
		{sound, true, "asks nothing"},
		{sound + "## Blocked\n- [ ] 1. q", false, "not escalated"},
		{sound + "## Blocked\n- [ ] q", true, "no number"},
		{sound + "## Blocked\n- [ ] 1. q\n- [ ] 1. r", true, "both number 1"},
	} {
		got := Parse([]byte(test.plan)).Problems("a", test.escalated)
		if len(got) != min(len(test.want), 1) || !strings.Contains(strings.Join(got, ""), test.want) {
			t.Errorf("%q: %q, want %q", test.plan, got, test.want)
		}
	}
}

// BenchmarkHostile parses plans of the largest size, made of what takes
// markdown parsers quadratic time.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range []string{"- ", "> ", "[a](", "![](<", "*a ", "`a`, ", "\n", "- [ ] q\n", "  - a\n\n", "```a\n", "<!--\n", "a\n", "a\n=\n", "# a\n", " ", "1."} {
		for _, start := range []string{"## Blocked\n- [ ] 1. q\n", "## Files\n" + strings.Repeat("- ", maxDepth) + "a\n"} {
			src := []byte(start + strings.Repeat(unit, MaxSize/len(unit)) + "x")
			b.Run(start[3:8]+unit, func(b *testing.B) {
				for b.Loop() {
					Parse(src)
				}
			})
		}
	}
}
