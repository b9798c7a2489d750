package arbor

import (
	"context"
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"git-arbor/pkg/internal/git"
)

//go:embed skill.md
var skill string

// Skill is the guide that teaches an agent to use git-arbor, in markdown.
func Skill() string { return skill }

// SkillHeader is what readers of SKILL.md need above the guide.
const SkillHeader = `---
name: git-arbor
description: Start, plan and land work with git arbor, alongside other agents. Use before changing any file in this repository, and when a message has an ARBOR TODO or ARBOR LANE reference in brackets.
---
`

const (
	skillBegins = "<!-- git-arbor skill: begin. `git arbor skill --install` rewrites this part. -->"
	skillEnds   = "<!-- git-arbor skill: end -->"
)

// skillHomes are where agents look, with what a new file there starts with.
var skillHomes = []struct{ path, header string }{
	{".claude/skills/git-arbor/SKILL.md", SkillHeader},
	{".agents/skills/git-arbor/SKILL.md", SkillHeader},
	{"AGENTS.md", ""},
}

// SkillFile is one place that holds the guide.
type SkillFile struct {
	Path    string `json:"path"`
	Changed bool   `json:"changed"`
}

// InstallSkill writes the guide into this worktree, between markers, and keeps
// everything outside them.
func (r *Repo) InstallSkill(context.Context) ([]SkillFile, error) {
	if r.git.Here == "" {
		return nil, Refuse(Usage, "the guide is installed in a worktree, and this directory is not in one")
	}
	root := git.RealPath(r.git.Here)
	files := make([]SkillFile, len(skillHomes))
	contents := map[string]string{} // by real path: people link these files to each other
	for i, home := range skillHomes {
		path := filepath.Join(root, home.path)
		target := git.RealPath(path)
		if info, err := os.Lstat(target); !strings.HasPrefix(target, root+"/") || err == nil && !info.Mode().IsRegular() {
			return nil, Refuse(Usage, "%s does not lead to a file in this worktree", path).
				Say("Nothing was written. Put the guide there yourself, or move it away.").Next("git arbor skill").With("path", path)
		}
		old, err := os.ReadFile(target)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		content, ok := withSkill(string(old), home.header)
		if !ok {
			return nil, Refuse(Usage, "%s has one of the guide's two markers without the other", path).
				Say("Nothing was written. Delete what is left of the guide there, and install it again.").With("path", path)
		}
		files[i] = SkillFile{Path: path, Changed: content != string(old)}
		if _, planned := contents[target]; files[i].Changed && !planned {
			contents[target] = content
		}
	}
	for path, content := range contents {
		if err := replaceFile(path, content); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// withSkill puts the guide in a file's text, with the file's own line endings.
func withSkill(text, header string) (string, bool) {
	lines := func(s string) string { return s }
	if strings.Contains(text, "\r\n") {
		lines = strings.NewReplacer("\n", "\r\n").Replace
	}
	block := lines(skillBegins + "\n\n" + skill + "\n" + skillEnds)
	before, rest, begins := strings.Cut(text, skillBegins)
	inside, after, ends := strings.Cut(rest, skillEnds)
	switch {
	case begins || strings.Contains(text, skillEnds):
		return before + block + after, ends && !strings.Contains(inside, skillBegins)
	case text == "" && header == "":
		return block + "\n", true
	case text == "":
		text = header
	case !strings.HasSuffix(text, "\n"):
		text += lines("\n")
	}
	return text + lines("\n") + block + lines("\n"), true
}

// replaceFile creates a missing file first, so that it gets the user's usual
// mode, which the atomic write then keeps.
func replaceFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), atomic.WriteFile(path, strings.NewReader(content)))
}
