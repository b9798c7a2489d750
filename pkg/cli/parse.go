package cli

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/jessevdk/go-flags"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/spelling"
)

// A grammar is go-flags' model of one command. Parsing, help, man pages and
// completion all read it. Only the command at hand gets one, to start quickly.
type grammar struct {
	cmd    *command
	action action
	parser *flags.Parser
	shared struct {
		JSON bool `long:"json" description:"Print the result as JSON"`
	}
}

func grammarOf(cmd *command) *grammar {
	g := &grammar{cmd: cmd, parser: flags.NewNamedParser("git arbor "+cmd.name, flags.PassDoubleDash)}
	if cmd.isFamily() {
		return g
	}
	g.action = cmd.newAction()
	declarations := []any{g.action}
	if !cmd.noJSON {
		declarations = append(declarations, &g.shared)
	}
	for _, declaration := range declarations {
		if _, err := g.parser.AddGroup("", "", declaration); err != nil {
			panic(fmt.Sprintf("the tags of %s are wrong: %v", cmd.name, err))
		}
	}
	return g
}

// options lists the flags that the manual shows.
func (g *grammar) options() []*flags.Option {
	var options []*flags.Option
	for _, group := range g.parser.Groups() {
		for _, option := range group.Options() {
			if !option.Hidden {
				options = append(options, option)
			}
		}
	}
	return options
}

// option finds the flag that a word such as "--base" or "-n" names.
func (g *grammar) option(word string) *flags.Option {
	if long, ok := strings.CutPrefix(word, "--"); ok && long != "" {
		return g.parser.FindOptionByLongName(long)
	}
	if len(word) == 2 && word[0] == '-' {
		return g.parser.FindOptionByShortName(rune(word[1]))
	}
	return nil
}

func takesValue(option *flags.Option) bool { return option.Field().Type.Kind() != reflect.Bool }

// An argument is a positional one. go-flags does not say which of them repeats.
type argument struct {
	name, description  string
	required, repeated bool
}

func (g *grammar) arguments() []argument {
	var arguments []argument
	for _, arg := range g.parser.Args() {
		arguments = append(arguments, argument{name: arg.Name, description: arg.Description, required: arg.Required > 0})
	}
	if len(arguments) > 0 {
		declared, _ := reflect.TypeOf(g.action).Elem().FieldByName("Args")
		last := len(arguments) - 1
		arguments[last].repeated = declared.Type.Field(last).Type.Kind() == reflect.Slice
	}
	return arguments
}

type parsedCommand struct {
	action     action
	json, help bool
}

func parse(cmd *command, args []string) (parsedCommand, error) {
	g := grammarOf(cmd)
	args, help, err := g.disambiguate(args)
	if help {
		return parsedCommand{help: true}, nil
	}
	if err == nil {
		err = g.refuseEmptyNames(args)
	}
	if err == nil {
		args, err = g.parser.ParseArgs(args)
	}
	if err == nil && len(args) > 0 {
		err = fmt.Errorf("unexpected argument %q (text with spaces needs quotes)", args[0])
	}
	if err != nil {
		return parsedCommand{}, arbor.Refuse(arbor.Usage, "%s\nusage: %s", plainParseError(err), g.synopsis()).
			Next("git arbor help " + cmd.name)
	}
	return parsedCommand{action: g.action, json: g.shared.JSON}, nil
}

// disambiguate rewrites args so that go-flags takes text as it was typed. Left
// alone, it strips the quotes from a flag's value and reads "- a list item" as
// flags. So values are quoted for it to unquote, and arguments go after "--".
func (g *grammar) disambiguate(args []string) (rewritten []string, help bool, err error) {
	var positional []string
	for i := 0; i < len(args); i++ {
		name, value, hasValue := strings.Cut(args[i], "=")
		option := g.option(name)
		switch {
		case args[i] == "--":
			positional = append(positional, args[i+1:]...)
			i = len(args)
		case isHelpFlag(args[i]):
			return nil, true, nil
		case !looksLikeFlag(name):
			positional = append(positional, args[i])
		case option == nil:
			return nil, false, g.unknownFlag(name)
		case !takesValue(option):
			rewritten = append(rewritten, args[i])
		case hasValue:
			rewritten = append(rewritten, name+"="+strconv.Quote(value))
		case i+1 == len(args) || args[i+1] == "--" || g.option(args[i+1]) != nil:
			return nil, false, fmt.Errorf("%s needs a value: <%s>", name, option.ValueName)
		default:
			i++
			rewritten = append(rewritten, name+"="+strconv.Quote(args[i]))
		}
	}
	return append(append(rewritten, "--"), positional...), false, nil
}

// refuseEmptyNames catches an unset shell variable in what disambiguate gave.
// A verb reads no name as "this task" or "trunk", which the caller did not mean.
func (g *grammar) refuseEmptyNames(args []string) error {
	arguments, firstPositional := g.arguments(), slices.Index(args, "--")+1
	for i, arg := range args {
		var valueName string
		if flag, empty := strings.CutSuffix(arg, `=""`); empty && i < firstPositional && g.option(flag) != nil {
			valueName = g.option(flag).ValueName
		} else if arg == "" && len(arguments) > 0 {
			valueName = arguments[min(i-firstPositional, len(arguments)-1)].name
		}
		if slices.Contains([]string{"task", "removed-task", "branch", "commit"}, valueName) {
			return fmt.Errorf("the <%s> is empty", valueName)
		}
	}
	return nil
}

// looksLikeFlag is false for prose and negative numbers that start with a dash.
func looksLikeFlag(word string) bool {
	name := strings.TrimPrefix(strings.TrimPrefix(word, "-"), "-")
	return name != word && name != "" && !strings.ContainsAny(name[:1], "-0123456789") && !strings.ContainsAny(name, " \t\n")
}

func (g *grammar) unknownFlag(word string) error {
	var names []string
	for _, option := range g.options() {
		names = append(names, option.LongName)
	}
	if guess := spelling.Nearest(strings.TrimLeft(word, "-"), names); guess != "" {
		return fmt.Errorf("unknown flag %s; did you mean --%s?", word, guess)
	}
	return fmt.Errorf("unknown flag %s", word)
}

// plainParseError leaves Go's type and function names out of the message.
func plainParseError(err error) string {
	var number *strconv.NumError
	if errors.As(err, &number) {
		return fmt.Sprintf("%q is not a valid number", number.Num)
	}
	message := err.Error()
	var own *flags.Error
	if !errors.As(err, &own) {
		return message
	}
	if flag, rest, ok := strings.Cut(message, " (expected "); ok && own.Type == flags.ErrMarshal {
		_, cause, _ := strings.Cut(rest, "): ")
		if strings.HasPrefix(cause, "strconv.") {
			cause = "expected a number"
		}
		message = flag + ": " + cause
	}
	return strings.NewReplacer("`", "", "'", "").Replace(message)
}
