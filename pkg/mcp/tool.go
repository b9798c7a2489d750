package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"git-arbor/pkg/internal/arbor"
)

// effect is what a tool may do, for clients that ask before some calls.
type effect int

const (
	reads effect = iota
	waits        // reads, for as long as anyone is there to hear the answer
	changes
	destroys // changes, and takes something away
)

// tools holds one installer for each tool. Schemas are built only by Serve, so
// that other commands do not pay for them.
var tools []func(*server)

// offer adds a tool. The fields of In are its arguments: a jsonschema tag
// describes each, and those without omitempty are required.
func offer[In, Out any](name string, does effect, description string, verb func(context.Context, *arbor.Repo, In) (Out, error)) {
	tools = append(tools, func(s *server) {
		schema, resolved := schemaOf[In]()
		tool := &sdk.Tool{Name: name, Description: description, InputSchema: schema, Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint: does <= waits, DestructiveHint: new(does == destroys),
		}}
		s.AddTool(tool, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return s.call(ctx, request, does, func(ctx context.Context) (any, error) {
				in, err := decode[In](request.Params.Arguments, resolved)
				if err != nil {
					return nil, arbor.Refuse(arbor.Usage, "wrong arguments for %s: %s", name, abridged(err.Error())).
						Say("It takes: %s.", cmp.Or(strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", "), "none"))
				}
				repo, err := s.open(ctx)
				if err != nil {
					return nil, err
				}
				return verb(ctx, repo, in)
			}), nil
		})
	})
}

func schemaOf[In any]() (*jsonschema.Schema, *jsonschema.Resolved) {
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[arbor.LaneRef](): {Types: []string{"string", "integer"}},
	}})
	var resolved *jsonschema.Resolved
	if err == nil {
		resolved, err = schema.Resolve(nil)
	}
	if err != nil {
		panic(fmt.Sprintf("the tags of %v are wrong: %v", reflect.TypeFor[In](), err))
	}
	return schema, resolved
}

// decode stands in for the SDK's check, whose failures are not refusals.
func decode[In any](arguments json.RawMessage, schema *jsonschema.Resolved) (in In, err error) {
	if len(arguments) == 0 {
		arguments = []byte("{}")
	}
	var loose map[string]any
	if err := json.Unmarshal(arguments, &loose); err != nil {
		return in, err
	}
	maps.DeleteFunc(loose, func(_ string, value any) bool { return value == nil }) // some models write null for what they leave out
	if err := schema.Validate(loose); err != nil {
		return in, err
	}
	return in, json.Unmarshal(arguments, &in)
}

// abridged drops the middle of a complaint that quotes a long value, which
// would fill the agent's context.
func abridged(complaint string) string {
	const end = 200
	if len(complaint) <= 3*end {
		return complaint
	}
	return strings.ToValidUTF8(complaint[:end]+"…"+complaint[len(complaint)-end:], "")
}

// call runs a verb, passing its progress on and gathering its warnings.
func (s *server) call(ctx context.Context, request *sdk.CallToolRequest, does effect, verb func(context.Context) (any, error)) *sdk.CallToolResult {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	limit := s.stopping
	if does == waits {
		limit = s.unattended
	}
	defer context.AfterFunc(limit, cancel)()

	report := &reporter{request: request, latest: "working"}
	go report.repeat(ctx)
	result, err := verb(arbor.WithProgress(ctx, func(p arbor.Progress) { report.add(ctx, p) }))
	return answer(result, err, report.end())
}

// answer carries what the command prints with --json, and then any warnings.
func answer(result any, err error, warnings []string) *sdk.CallToolResult {
	if err != nil {
		result = arbor.AsRefusal(err)
	} else if value := reflect.ValueOf(result); value.Kind() == reflect.Slice && value.IsNil() {
		result = []any{}
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if failure := encoder.Encode(result); failure != nil {
		return answer(nil, failure, warnings)
	}
	text := strings.TrimSpace(encoded.String())
	reply := &sdk.CallToolResult{IsError: err != nil, Content: []sdk.Content{&sdk.TextContent{Text: text}}}
	if strings.HasPrefix(text, "{") { // older clients take only an object here
		reply.StructuredContent = json.RawMessage(text)
	}
	if len(warnings) > 0 {
		reply.Content = append(reply.Content, &sdk.TextContent{Text: strings.Join(warnings, "\n")})
	}
	return reply
}
