package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/spelling"
)

// An action is a struct whose go-flags tags declare a command's flags and
// arguments. A value's name (<task>, <branch>, <path>) chooses its completer.
type action interface {
	run(ctx context.Context, in *invocation) error
}

// A group is a heading of the overview: who needs the command, and for what.
type group int

const (
	groupEveryday group = iota
	groupTasks
	groupLanding
	groupBacklog
	groupReview
	groupAgents
	groupSetup
)

var groupTitles = [...]string{
	groupEveryday: "Every day",
	groupTasks:    "Look after tasks",
	groupLanding:  "Other ways to land",
	groupBacklog:  "Plan the work",
	groupReview:   "Watch and review",
	groupAgents:   "Connect and run agents",
	groupSetup:    "Set up and repair",
}

// A command's description, examples and exit codes are in manual/<slug>.md.
type command struct {
	name    string // "merge", or "todo add" within a family
	group   group
	rank    int    // orders a group or family; equal ranks go by name
	summary string // one line in the imperative, with no full stop
	noRepo  bool   // the command needs no repository, or opens its own
	noJSON  bool   // the command has no result for --json to shape
	hidden  bool   // git-arbor runs it for itself; it has no manual page

	newAction func() action // nil for a family
}

var commands = map[string]*command{}

// register adds a command whose flags, arguments and run method are T's.
func register[T any, A interface {
	*T
	action
}](cmd command) {
	cmd.newAction = func() action { return A(new(T)) }
	commands[cmd.name] = &cmd
}

// registerFamily adds a word, such as "todo", that only leads to subcommands.
func registerFamily(cmd command) {
	commands[cmd.name] = &cmd
}

func (c *command) isFamily() bool { return c.newAction == nil }

// slug names the command in file names: "todo-add".
func (c *command) slug() string { return strings.ReplaceAll(c.name, " ", "-") }

// split gives "todo" and "add" for a subcommand, and no family for the rest.
func (c *command) split() (family, word string) {
	if family, word, ok := strings.Cut(c.name, " "); ok {
		return family, word
	}
	return "", c.name
}

// commandsOf lists a family's subcommands, or the top level for "", in the
// order of the manual.
func commandsOf(family string) []*command {
	var members []*command
	for _, cmd := range commands {
		if parent, _ := cmd.split(); parent == family && !cmd.hidden {
			members = append(members, cmd)
		}
	}
	slices.SortFunc(members, func(a, b *command) int {
		return cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(a.rank, b.rank), cmp.Compare(a.name, b.name))
	})
	return members
}

// findCommand takes the command's words off the front of args. It finds no
// command, and no fault, when the overview is what was asked for.
func findCommand(args []string) (*command, []string, error) {
	if len(args) == 0 || isHelpFlag(args[0]) {
		return nil, nil, nil
	}
	word, args := args[0], args[1:]
	if word == "--version" {
		word = "version"
	}
	cmd := commands[word]
	if cmd == nil {
		return nil, nil, unknownCommand("", word)
	}
	if !cmd.isFamily() || (len(args) > 0 && isHelpFlag(args[0])) {
		return cmd, args, nil
	}
	if len(args) == 0 {
		return nil, nil, arbor.Refuse(arbor.Usage, "%s needs a subcommand: %s", cmd.name, strings.Join(commandWords(cmd.name), ", ")).
			Next("git arbor help " + cmd.name)
	}
	if sub := commands[cmd.name+" "+args[0]]; sub != nil {
		return sub, args[1:], nil
	}
	return nil, nil, unknownCommand(cmd.name, args[0])
}

func isHelpFlag(arg string) bool { return arg == "-h" || arg == "--help" }

func commandWords(family string) []string {
	var words []string
	for _, cmd := range commandsOf(family) {
		_, word := cmd.split()
		words = append(words, word)
	}
	return words
}

func unknownCommand(family, word string) error {
	within := func(word string) string { return strings.TrimSpace(family + " " + word) }
	help := strings.TrimSpace("git arbor help " + family)
	if strings.HasPrefix(word, "-") {
		return arbor.Refuse(arbor.Usage, "expected a command before the flag %s", word).Next(help)
	}
	if guess := spelling.Nearest(word, commandWords(family)); guess != "" {
		return arbor.Refuse(arbor.Usage, "unknown command %q; did you mean %q?", within(word), within(guess)).Next(help)
	}
	return arbor.Refuse(arbor.Usage, "unknown command %q", within(word)).Next(help)
}
