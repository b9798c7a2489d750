package plan

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestEditsChangeNothingElse(t *testing.T) {
	for _, save := range []func(string) string{
		func(s string) string { return s },
		func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") },
		func(s string) string { return strings.Replace(s, "Retry", "R\xe9try", 1) },
	} {
		expect := func(got []byte, err error, old, changed string) {
			t.Helper()
			if want := save(strings.Replace(sample, old, changed, 1)); err != nil || string(got) != want {
				t.Errorf("got %q, %v\nwant %q", got, err, want)
			}
		}
		src := []byte(save(sample))
		got, err := Answer(src, 3, "B")
		expect(got, err, "move?", "move? → b (Migrate)")
		got, err = Answer(got, 3, "neither,\nwait")
		expect(got, err, "move?", "move? → neither, wait")
		got, err = Answer(src, 4, "a and (b)")
		expect(got, err, "where?", "where? → a (Email), b (Slack)")
		got, err = Check(src, 4)
		expect(got, err, "[ ] 4.", "[x] 4.")
		got, _ = AddQuestion(src, ReadyToMerge, "Look at\n\nthe retry")
		expect(got, nil, "Slack\n", "Slack\n\n- [ ] 5. Ready to merge?\n  Look at\n\n  the retry\n")
	}
}

func TestAnswersThatAreRefused(t *testing.T) {
	for _, test := range []struct {
		number     int
		text, want string
	}{
		{3, "c", "no choice c: its choices are a, b"},
		{3, "a, b", "only one"},
		{3, " \n", "empty"},
		{1, "no", "checked off already"},
		{2, "yes", "no number 2"},
	} {
		if _, err := Answer([]byte(sample), test.number, test.text); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%d %q: %v", test.number, test.text, err)
		}
	}
	if _, err := Check([]byte(sample), 2); !errors.Is(err, ErrNoQuestion) {
		t.Errorf("Check: %v", err)
	}
	if _, err := Answer([]byte("## Blocked\n- [ ] 1. a\n- [ ] 1. b"), 1, "yes"); err == nil {
		t.Error("an ambiguous number was answered")
	}
}

func TestArrowsInQuestionsAndAnswers(t *testing.T) {
	for _, test := range []struct{ question, answer, read string }{
		{"Rename a → b?", "yes", "yes"},
		{"Which?", "why not b?", "why not b?"},
		{"Pick a name", "why not b?", `"why not b?"`},
		{"Pick a name", "a? → b", "a? -> b"},
	} {
		src := []byte("## Blocked\n- [ ] 1. " + test.question)
		out, err := Answer(src, 1, test.answer)
		if err != nil {
			t.Fatal(err)
		}
		before, after := Parse(src).Questions[0], Parse(out).Questions[0]
		if before.Answer != "" || after.Text != test.question || after.Answer != test.read {
			t.Errorf("%q reads as %+v", out, after)
		}
	}
}

func TestAQuestionGoesAtTheEndOfBlocked(t *testing.T) {
	for src, want := range map[string]string{
		"":                                 "## Blocked\n\n- [ ] 1. q\n",
		"# a":                              "# a\n\n## Blocked\n\n- [ ] 1. q\n",
		"## Blocked\n## Notes\n":           "## Blocked\n\n- [ ] 1. q\n\n## Notes\n",
		"## Blocked\n- [x] 2. p\n\n## N\n": "## Blocked\n- [x] 2. p\n- [ ] 3. q\n\n## N\n",
	} {
		if got, _ := AddQuestion([]byte(src), "q", ""); string(got) != want {
			t.Errorf("%q became %q, want %q", src, got, want)
		}
	}
}

func seed(f *testing.F) {
	for _, text := range slices.Concat([]string{sample}, withOneOpenQuestion, withNoOpenQuestion) {
		f.Add(text, text)
	}
}

func FuzzQuotedTextStaysText(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, text, _ string) {
		p := Parse(Template("a", Quote(text)))
		if len(p.Questions)+len(p.Files)+p.Done != 0 || p.Total != 1 || p.title != "a" || p.unclosed != 0 {
			t.Fatalf("the goal became structure: %+v", p)
		}
	})
}

func FuzzAQuestionCanBeAskedAnsweredAndChecked(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, src, body string) {
		wasOpen := len(Parse([]byte(src)).Open())
		out, number := AddQuestion([]byte(src), "Why?", body)
		if open := Parse(out).Open(); len(open) != wasOpen+1 {
			t.Fatalf("%d were open, and now in %q: %+v", wasOpen, out, open)
		}
		out, err := Answer(out, number, "just because")
		if err == nil {
			out, err = Check(out, number)
		}
		if err != nil {
			t.Fatal(err)
		}
		p := Parse(out)
		if q, _ := p.question(number); !q.Checked || q.Text != "Why?" || q.Answer != "just because" || len(p.Open()) != wasOpen {
			t.Fatalf("%q reads as %+v", out, p.Questions)
		}
	})
}
