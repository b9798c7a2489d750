package cli

import (
	"context"
	"reflect"
	"strings"
	"testing"

	"git-arbor/pkg/internal/arbor"
)

type sampleCommand struct {
	Subject *string  `long:"subject" value-name:"text"`
	Count   int      `short:"n" long:"count" value-name:"n" default:"20"`
	Files   []string `long:"file" value-name:"path"`
	Force   bool     `long:"force"`
	Args    struct {
		ID   int    `positional-arg-name:"id" required:"yes"`
		Text string `positional-arg-name:"text"`
	} `positional-args:"yes"`
}

func (*sampleCommand) run(context.Context, *invocation) error { return nil }

var sample = &command{name: "sample", newAction: func() action { return new(sampleCommand) }}

func parseSample(t *testing.T, args ...string) *sampleCommand {
	t.Helper()
	parsed, err := parse(sample, args)
	if err != nil {
		t.Fatalf("%q: %v", args, err)
	}
	return parsed.action.(*sampleCommand)
}

func TestTextArrivesAsTyped(t *testing.T) {
	for _, text := range []string{
		`"quoted"`, `"half`, `a "b" c`, `back\slash`, "- a list item", "--force is broken", "-5", "---", "-",
		"", "two\nlines", "a=b", "-x y=z", "\xff", "日本語",
	} {
		got := parseSample(t, "7", text, "--subject", text, "--file="+text, "--force")
		if got.Args.Text != text || *got.Subject != text || !reflect.DeepEqual(got.Files, []string{text}) || !got.Force {
			t.Errorf("%q came out as %+v with subject %q", text, got, *got.Subject)
		}
	}
}

func TestDoubleDashEndsFlags(t *testing.T) {
	for _, text := range []string{"--force", "-h", "--"} {
		if got := parseSample(t, "-n", "3", "--", "7", text); got.Args.Text != text || got.Force || got.Count != 3 {
			t.Errorf("%q came out as %+v", text, got)
		}
	}
}

func TestBadArgumentsNameTheirCause(t *testing.T) {
	for args, cause := range map[string]string{
		"":                         "required argument id",
		"seven":                    `"seven" is not a valid number`,
		"7 a b":                    `unexpected argument "b"`,
		"7 --froce":                "unknown flag --froce; did you mean --force?",
		"7 -z":                     "unknown flag -z\n",
		"7 --subject":              "--subject needs a value",
		"7 --subject --json":       "--subject needs a value",
		"7 --count many":           "--count: expected a number",
		"7 --force=yes":            "--force cannot have an argument",
		"7 -n 9999999999999999999": "--count: expected a number",
	} {
		_, err := parse(sample, strings.Fields(args))
		if err == nil || arbor.AsRefusal(err).Reason != arbor.Usage || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", args, err, cause)
		}
	}
}
