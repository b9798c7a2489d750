package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func init() {
	register[generateManualCommand](command{name: "__generate-manual", hidden: true, noRepo: true, noJSON: true,
		summary: "Write man/ and docs/commands.md into a source tree"})
}

type generateManualCommand struct {
	Args struct {
		Root string `positional-arg-name:"path" required:"yes"`
	} `positional-args:"yes"`
}

func (c *generateManualCommand) run(context.Context, *invocation) error {
	files, err := generatedManual()
	if err != nil {
		return err
	}
	// The page of a command that is gone must go too.
	old, _ := filepath.Glob(filepath.Join(c.Args.Root, "man", "git-arbor*.[15]"))
	for _, path := range old {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return writeFiles(c.Args.Root, files)
}

// generatedManual gives the generated files of the source tree, by path.
func generatedManual() (map[string][]byte, error) {
	pages, err := allPages()
	if err != nil {
		return nil, err
	}
	reference, err := commandReference()
	files := map[string][]byte{"docs/commands.md": reference}
	for _, p := range pages {
		files["man/"+p.fileName()] = p.roff()
	}
	return files, err
}

func commandReference() ([]byte, error) {
	md := &strings.Builder{}
	md.WriteString("<!-- Generated from pkg/cli by \"make man\". -->\n\n# Commands\n\n" +
		"`git arbor help <command>` and `man git-arbor-<command>` give the same text.\n")
	for g, title := range groupTitles {
		if members := commandsIn(group(g)); len(members) > 0 {
			fmt.Fprintf(md, "\n| %s | |\n|---|---|\n", title)
			for _, cmd := range members {
				fmt.Fprintf(md, "| [`%s`](#%s) | %s |\n", cmd.name, cmd.slug(), markdownProse(cmd.summary))
			}
		}
	}
	for _, cmd := range documentedCommands() {
		p, err := cmd.page()
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(md, "\n## %s\n\n%s.\n\n```\n%s\n```\n", cmd.name, markdownProse(p.summary), p.synopsis)
		for i, s := range p.sections {
			if i > 0 {
				fmt.Fprintf(md, "\n**%s**\n", s.title)
			}
			for _, b := range s.blocks {
				md.WriteString("\n" + b.markdown())
			}
		}
	}
	return []byte(md.String()), nil
}

func (b block) markdown() string {
	var lines []string
	if b.paragraph != "" {
		lines = append(lines, markdownProse(b.paragraph))
	}
	if b.code != "" {
		lines = append(lines, "```", b.code, "```")
	}
	for _, item := range b.bullets {
		lines = append(lines, "- "+markdownProse(item))
	}
	for _, e := range b.entries {
		lines = append(lines, "- `"+e.name+"`: "+markdownProse(e.meaning))
	}
	return strings.Join(lines, "\n") + "\n"
}

// markdownProse keeps a placeholder such as <task> from being taken for HTML.
func markdownProse(text string) string {
	return mapSpans(text,
		func(prose string) string { return strings.ReplaceAll(prose, "<", "&lt;") },
		func(code string) string { return "`" + code + "`" })
}
