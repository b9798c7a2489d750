package cli

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"git-arbor/pkg/internal/arbor"
)

// needTool skips a test whose tool is missing, except in CI, which installs them all.
func needTool(t *testing.T, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

func TestGeneratedManualIsCurrent(t *testing.T) {
	files, err := generatedManual()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, _ := os.ReadFile("../../" + name); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date: run make man", name)
		}
	}
	committed, _ := filepath.Glob("../../man/*")
	for _, path := range committed {
		if name := strings.TrimPrefix(path, "../../"); files[name] == nil {
			t.Errorf("%s belongs to no command: run make man", name)
		}
	}
}

func TestManPagesPassLint(t *testing.T) {
	needTool(t, "mandoc")
	pages, _ := filepath.Glob("../../man/*")
	if out, err := exec.Command("mandoc", append([]string{"-T", "lint"}, pages...)...).CombinedOutput(); err != nil || len(pages) == 0 {
		t.Errorf("mandoc on %d pages: %v\n%s", len(pages), err, out)
	}
}

func TestEveryCommandIsDocumented(t *testing.T) {
	for _, cmd := range documentedCommands() {
		p, err := cmd.page()
		if err != nil {
			t.Error(err)
			continue
		}
		sections := map[string][]block{}
		for _, s := range p.sections {
			sections[s.title] = s.blocks
		}
		for _, title := range []string{"Description", examplesTitle, exitCodesTitle} {
			if len(sections[title]) == 0 {
				t.Errorf("%s has no %s", cmd.name, title)
			}
		}
		for _, b := range sections[exitCodesTitle] {
			if b.bullets != nil {
				t.Errorf("%s: each exit code must read \"`reason`: meaning\"", cmd.name)
			}
			for _, e := range b.entries {
				if reason, isOne := strings.CutPrefix(e.name, "1 "); isOne && reason != string(arbor.Usage) {
					t.Errorf("%s lists the unknown reason %q", cmd.name, reason)
				}
			}
		}
		for _, option := range grammarOf(cmd).options() {
			if option.Description == "" || takesValue(option) && option.ValueName == "" {
				t.Errorf("%s %s needs a description and a value-name", cmd.name, option)
			}
			if option.Field().Tag.Get("unquote") != "" {
				t.Errorf("%s %s must leave unquoting on, since parse quotes each value", cmd.name, option)
			}
		}
	}
}

// shellWords splits an example's line as sh would, up to its first operator.
func shellWords(line string) (words []string) {
	var word strings.Builder
	var quote rune
	for _, r := range line + " " {
		switch {
		case r == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(r)
		case r == '"' || r == '\'':
			quote = r
		case r == ' ':
			if word.Len() > 0 {
				words = append(words, word.String())
			}
			word.Reset()
		case strings.ContainsRune("|&;>", r) || r == '#' && word.Len() == 0:
			return append(words, strings.Fields(word.String())...)
		default:
			word.WriteRune(r)
		}
	}
	return words
}

func TestExamplesParse(t *testing.T) {
	pages, err := allPages()
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range pages {
		for _, s := range p.sections {
			for _, b := range s.blocks {
				for line := range strings.SplitSeq(strings.ReplaceAll(b.code, "\\\n", ""), "\n") {
					if example, ok := strings.CutPrefix(line, "git arbor "); ok && s.title == examplesTitle {
						cmd, args, err := findCommand(shellWords(example))
						if cmd != nil {
							_, err = parse(cmd, args)
						}
						if err != nil {
							t.Errorf("%s: %s: %v", p.name, line, err)
						}
					}
				}
			}
		}
	}
}

func TestOverviewFitsAScreen(t *testing.T) {
	overview := printed(false, writeOverview)
	if lines := strings.Count(overview, "\n"); lines > 23 {
		t.Errorf("the overview has %d lines", lines)
	}
	for line := range strings.SplitSeq(overview, "\n") {
		if displayWidth(line) > 80 {
			t.Errorf("too wide: %s", line)
		}
	}
	for _, cmd := range commandsOf("") {
		if !strings.Contains(overview, " "+cmd.name) {
			t.Errorf("the overview leaves out %s", cmd.name)
		}
	}
}
