package cli

import (
	"strings"

	"github.com/jessevdk/go-flags"
)

const (
	tagline      = "Many agents, one repository: a worktree each, landed on trunk through a gate"
	mainSynopsis = "git arbor <command> [<args>] [--json]"
)

// writeOverview fits a screen: only the everyday commands get a line each.
func writeOverview(out *printer) {
	out.line("usage: %s", mainSynopsis)
	out.line("%s.", tagline)
	out.line("")
	var everyday, others [][]any
	for g, title := range groupTitles {
		var names []string
		for _, cmd := range commandsIn(group(g)) {
			if cmd.group == groupEveryday {
				everyday = append(everyday, []any{out.bold(cmd.name), cmd.summary})
			} else {
				names = append(names, cmd.name)
			}
		}
		if len(names) > 0 {
			others = append(others, []any{title, out.bold(strings.Join(names, " "))})
		}
	}
	out.line("%s", groupTitles[groupEveryday])
	out.indented().table(nil, everyday)
	out.line("")
	out.table(nil, others)
	out.line("")
	out.line("More: git arbor help <command>, help --all, help arbor, help config")
}

func commandsIn(g group) []*command {
	var members []*command
	for _, cmd := range commandsOf("") {
		if cmd.group == g {
			members = append(members, cmd)
		}
	}
	return members
}

// writeUsage is the short help that -h gives for one command.
func writeUsage(out *printer, cmd *command) {
	g := grammarOf(cmd)
	out.line("usage: %s", g.synopsis())
	out.line("%s.", cmd.summary)
	out.line("")
	var rows [][]any
	for _, item := range g.entries() {
		rows = append(rows, []any{out.bold(item.name), item.meaning})
	}
	if len(rows) > 0 {
		out.indented().table(nil, rows)
		out.line("")
	}
	out.line("More: git arbor help %s", cmd.name)
}

func (g *grammar) synopsis() string {
	words := []string{"git arbor", g.cmd.name}
	if g.cmd.isFamily() {
		words = append(words, "<subcommand> [<args>]")
	}
	for _, arg := range g.arguments() {
		words = append(words, bracketUnless(arg.required, arg.placeholder()))
	}
	for _, option := range g.options() {
		words = append(words, bracketUnless(option.Required, flagWithValue(option)))
	}
	return strings.Join(words, " ")
}

func bracketUnless(required bool, word string) string {
	if required {
		return word
	}
	return "[" + word + "]"
}

func (a argument) placeholder() string {
	if a.repeated {
		return "<" + a.name + ">..."
	}
	return "<" + a.name + ">"
}

func flagWithValue(option *flags.Option) string {
	if takesValue(option) {
		return "--" + option.LongName + " <" + option.ValueName + ">"
	}
	return "--" + option.LongName
}

// An entry is one item of a list of subcommands, flags, keys or exit codes.
type entry struct{ name, meaning string }

// entries explains each word that may follow the command.
func (g *grammar) entries() []entry {
	entries := subcommandEntries(g.cmd.name)
	for _, arg := range g.arguments() {
		if arg.description != "" {
			entries = append(entries, entry{arg.placeholder(), arg.description})
		}
	}
	for _, option := range g.options() {
		item := entry{flagWithValue(option), option.Description}
		if option.ShortName != 0 {
			item.name = "-" + string(option.ShortName) + ", " + item.name
		}
		if len(option.Default) > 0 {
			item.meaning += " (default " + strings.Join(option.Default, ", ") + ")"
		}
		entries = append(entries, item)
	}
	return entries
}
