package cli

import (
	"context"
	"maps"
	"slices"
	"strings"
)

func init() {
	register[completeCommand](command{name: "__complete", hidden: true, noRepo: true, noJSON: true,
		summary: "List what may stand in place of the last word, for the scripts in completions/"})
}

// completeFiles, alone on a line, tells the shell to offer file names itself.
const completeFiles = ":files"

// completers offer values from the repository, by the value's name in a
// command's tags. An entry's meaning is shown beside it by zsh and fish.
var completers = map[string]func(ctx context.Context, in *invocation) ([]entry, error){}

type completeCommand struct {
	Args struct {
		Words []string `positional-arg-name:"word" required:"1"`
	} `positional-args:"yes"`
}

func (c *completeCommand) run(ctx context.Context, in *invocation) error {
	last := len(c.Args.Words) - 1
	typed := c.Args.Words[last]
	candidates := complete(ctx, in, c.Args.Words[:last], typed)
	return in.printText(func(out *printer) {
		for _, candidate := range candidates {
			if candidate.name == completeFiles {
				out.line(completeFiles)
			} else if strings.HasPrefix(candidate.name, typed) {
				out.line("%s\t%s", candidate.name, candidate.meaning)
			}
		}
	})
}

func complete(ctx context.Context, in *invocation, before []string, typed string) []entry {
	if family := strings.Join(before, " "); family == "" || commands[family] != nil && commands[family].isFamily() {
		return subcommandEntries(family)
	}
	cmd, args, err := findCommand(before)
	if err != nil || cmd == nil {
		return nil
	}
	g := grammarOf(cmd)
	positional, flagsEnded := []string{}, false
	for i := 0; i < len(args); i++ {
		switch option := g.option(args[i]); {
		case args[i] == "--":
			flagsEnded = true
		case flagsEnded || !looksLikeFlag(args[i]):
			positional = append(positional, args[i])
		case option != nil && takesValue(option):
			if i++; i == len(args) {
				return completeValue(ctx, in, option.ValueName, nil)
			}
		}
	}
	if strings.HasPrefix(typed, "-") && !flagsEnded {
		return g.completeFlag(ctx, in, typed)
	}
	arguments := g.arguments()
	if len(arguments) == 0 || len(positional) >= len(arguments) && !arguments[len(arguments)-1].repeated {
		return nil
	}
	return completeValue(ctx, in, arguments[min(len(positional), len(arguments)-1)].name, positional)
}

func (g *grammar) completeFlag(ctx context.Context, in *invocation, typed string) []entry {
	var candidates []entry
	if name, _, hasValue := strings.Cut(typed, "="); hasValue && g.option(name) != nil {
		for _, value := range completeValue(ctx, in, g.option(name).ValueName, nil) {
			if value.name != completeFiles {
				value.name = name + "=" + value.name
			}
			candidates = append(candidates, value)
		}
		return candidates
	}
	for _, option := range g.options() {
		candidates = append(candidates, entry{"--" + option.LongName, option.Description})
	}
	return candidates
}

// completeValue offers nothing on an error, which has no place in a half-typed line.
func completeValue(ctx context.Context, in *invocation, valueName string, earlier []string) []entry {
	switch valueName {
	case "path", "file", "dir":
		return []entry{{name: completeFiles}}
	case "command":
		candidates := subcommandEntries(strings.Join(earlier, " "))
		if len(earlier) == 0 {
			for _, name := range slices.Sorted(maps.Keys(guides)) {
				candidates = append(candidates, entry{name, "A guide"})
			}
		}
		return candidates
	}
	completer := completers[valueName]
	if completer == nil || in.openRepo(ctx) != nil {
		return nil
	}
	candidates, _ := completer(ctx, in)
	return candidates
}

func subcommandEntries(family string) []entry {
	var entries []entry
	for _, cmd := range commandsOf(family) {
		_, word := cmd.split()
		entries = append(entries, entry{word, cmd.summary})
	}
	return entries
}
