package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"syscall"

	"git-arbor/pkg/internal/arbor"
)

// errReaderLeft ends a command whose output nobody reads any more, as in
// "git arbor log | head". It is no failure: what was asked for has happened.
var errReaderLeft = errors.New("standard output is closed")

// An invocation is what a command runs with.
type invocation struct {
	repo *arbor.Repo // nil for a command registered with noRepo
	json bool

	stdin, stdout, stderr *os.File
	progress              *progress
}

func newInvocation(stdin, stdout, stderr *os.File) *invocation {
	return &invocation{stdin: stdin, stdout: stdout, stderr: stderr, progress: &progress{file: stderr}}
}

func (in *invocation) openRepo(ctx context.Context) error { return in.openWith(ctx, arbor.Open) }

func (in *invocation) openWith(ctx context.Context, open func(context.Context, string) (*arbor.Repo, error)) error {
	dir, err := workingDirectory()
	if err != nil {
		return err
	}
	in.repo, err = open(ctx, dir)
	return err
}

// print writes a result: one line of JSON under --json, and otherwise whatever
// render makes of it. A command that follows events calls it once for each.
func (in *invocation) print(result any, render func(out *printer)) error {
	if in.json {
		return in.printJSON(result)
	}
	return in.printText(render)
}

func (in *invocation) printText(render func(out *printer)) error {
	out := newPrinter(in.stdout)
	render(out)
	return in.write(out.buffer.Bytes())
}

func (in *invocation) printJSON(result any) error {
	if value := reflect.ValueOf(result); value.Kind() == reflect.Slice && value.IsNil() {
		result = []any{}
	}
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(result); err != nil {
		return err
	}
	return in.write(printableJSON(line.Bytes()))
}

// write puts bytes on standard output as they are.
func (in *invocation) write(output []byte) error {
	in.progress.clear()
	_, err := in.stdout.Write(output)
	if errors.Is(err, syscall.EPIPE) {
		return errReaderLeft
	}
	if err != nil {
		return fmt.Errorf("the command finished, but its result could not be printed: %w", err)
	}
	return nil
}

// warn leaves a line on standard error.
func (in *invocation) warn(format string, args ...any) {
	in.progress.report(arbor.Progress{Text: fmt.Sprintf(format, args...), Warning: true})
}

// printRefusal ignores write errors: the exit code is all that is left to say.
func (in *invocation) printRefusal(refusal *arbor.Refusal) {
	_ = in.printJSON(refusal)
	explanation := newPrinter(in.stderr)
	explanation.block(refusal.Error())
	_, _ = explanation.buffer.WriteTo(in.stderr)
}
