package cli

import (
	"context"
	"strings"
)

func init() {
	register[helpCommand](command{name: "help", group: groupSetup, rank: 9, noRepo: true, noJSON: true,
		summary: "Read the manual"})
}

type helpCommand struct {
	All  bool `short:"a" long:"all" description:"List every command with its summary"`
	Args struct {
		Words []string `positional-arg-name:"command" description:"A command, or one of the guides: arbor, config"`
	} `positional-args:"yes"`
}

func (c *helpCommand) run(_ context.Context, in *invocation) error {
	switch {
	case len(c.Args.Words) > 0:
		p, err := findPage(c.Args.Words)
		if err != nil {
			return err
		}
		return in.printText(p.write)
	case c.All:
		return in.printText(writeAllCommands)
	default:
		return in.printText(writeOverview)
	}
}

// findPage takes "todo add", or "todo-add" as the man page has it.
func findPage(words []string) (page, error) {
	slug := strings.Join(words, "-")
	if guide, ok := guides[slug]; ok {
		return guide()
	}
	for _, cmd := range documentedCommands() {
		if cmd.slug() == slug {
			return cmd.page()
		}
	}
	if first := commands[words[0]]; first != nil && len(words) > 1 {
		return page{}, unknownCommand(first.name, strings.Join(words[1:], " "))
	}
	return page{}, unknownCommand("", words[0])
}

func writeAllCommands(out *printer) {
	out.line("usage: %s", mainSynopsis)
	for g, title := range groupTitles {
		var rows [][]any
		for _, cmd := range commandsIn(group(g)) {
			for _, member := range append([]*command{cmd}, commandsOf(cmd.name)...) {
				if !member.isFamily() {
					rows = append(rows, []any{out.bold(member.name), member.summary})
				}
			}
		}
		if len(rows) > 0 {
			out.line("\n%s", title)
			out.indented().table(nil, rows)
		}
	}
}

// write renders the page as plain text, which needs nothing installed.
func (p page) write(out *printer) {
	out.line("%s - %s\n", out.bold(p.name), p.summary)
	out.indented().prose("", p.synopsis)
	for _, s := range p.sections {
		out.line("\n%s", out.bold(strings.ToUpper(s.title)))
		for i, b := range s.blocks {
			if i > 0 {
				out.line("")
			}
			b.write(out.indented())
		}
	}
}

func (b block) write(out *printer) {
	out.prose("", b.paragraph)
	out.indented().indented().block(b.code)
	for _, item := range b.bullets {
		out.prose("- ", item)
	}
	for _, e := range b.entries {
		out.line("%s", out.bold(e.name))
		out.indented().indented().prose("", e.meaning)
	}
}

// prose wraps text for an 80-column screen, hanging from its marker.
func (p *printer) prose(marker, text string) {
	for _, line := range wrap(text, 79-len(p.indent)-len(marker)) {
		p.line("%s%s", marker, line)
		marker = strings.Repeat(" ", len(marker))
	}
}
