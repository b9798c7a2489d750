package web

import (
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"git-arbor/pkg/internal/arbor"
)

type object = map[string]any

// refusalShape is what every refusal has. Each reason adds fields of its own.
type refusalShape struct {
	Reason  string   `json:"reason"`
	Message string   `json:"message"`
	Task    *string  `json:"task"`
	Next    []string `json:"next"`
}

func init() {
	rawRoute[object]("GET /api/openapi.json", "Describe this API", func(s *server, w http.ResponseWriter, _ *http.Request) error {
		return sendJSON(w, http.StatusOK, s.describeAPI())
	})
}

// describeAPI leaves out the writes that this server does not offer.
func (s *server) describeAPI() object {
	paths := map[string]object{}
	for _, e := range endpoints {
		if path := strings.ReplaceAll(e.path, "...}", "}"); s.Manage || !e.manage {
			if paths[path] == nil {
				paths[path] = object{}
			}
			paths[path][strings.ToLower(e.method)] = e.describe()
		}
	}
	refusal := schemaOf(reflect.TypeFor[refusalShape]())
	refusal.AdditionalProperties = nil
	return object{
		"openapi": "3.1.0",
		"info":    object{"title": "git-arbor", "version": s.Version},
		"paths":   paths,
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"responses":       object{"refusal": object{"description": "A refusal, as on the command line", "content": asJSON(refusal)}},
		},
	}
}

func (e *endpoint) describe() object {
	operation := object{"summary": e.summary, "responses": object{
		strconv.Itoa(e.status): object{"description": http.StatusText(e.status), "content": e.describeAnswer()},
		"default":              object{"$ref": "#/components/responses/refusal"},
	}}
	if e.manage {
		operation["security"] = []object{{"token": []string{}}}
	}

	request, parameters := schemaOf(e.in), []object{}
	for _, name := range slices.Sorted(maps.Keys(request.Properties)) {
		parameter := object{"name": name, "in": "query", "schema": request.Properties[name], "required": slices.Contains(request.Required, name)}
		if e.inPath(name) {
			parameter["in"], parameter["required"] = "path", true
		} else if e.hasBody() {
			continue
		}
		parameters = append(parameters, parameter)
		delete(request.Properties, name)
		request.Required = slices.DeleteFunc(request.Required, func(required string) bool { return required == name })
	}
	operation["parameters"] = parameters
	if len(request.Properties) > 0 {
		content := asJSON(request)
		if e.takesFiles() {
			files := object{"type": "array", "items": object{"contentMediaType": "application/octet-stream"}}
			content["multipart/form-data"] = object{"schema": object{"type": "object", "properties": object{"json": request, "files": files}}}
		}
		operation["requestBody"] = object{"content": content, "required": len(request.Required) > 0}
	}
	return operation
}

func (e *endpoint) describeAnswer() object {
	switch e.out {
	case reflect.TypeFor[file]():
		return object{"image/*": object{}, "application/octet-stream": object{}}
	case reflect.TypeFor[eventStream]():
		return object{"text/event-stream": object{}}
	}
	answer := schemaOf(e.out)
	allowMoreFields(answer)
	return asJSON(answer)
}

// allowMoreFields keeps a client that validates working when a later version adds one.
func allowMoreFields(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if schema.Properties != nil {
		schema.AdditionalProperties = nil
	}
	for _, property := range schema.Properties {
		allowMoreFields(property)
	}
	allowMoreFields(schema.Items)
}

func asJSON(schema *jsonschema.Schema) object {
	return object{"application/json": object{"schema": schema}}
}

func schemaOf(shape reflect.Type) *jsonschema.Schema {
	schema, err := jsonschema.ForType(shape, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[arbor.LaneRef](): {Types: []string{"string", "integer"}},
		reflect.TypeFor[[]byte]():        {Type: "string", ContentEncoding: "base64"},
	}})
	if err != nil {
		panic(err)
	}
	return schema
}
