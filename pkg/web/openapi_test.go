package web

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

var placeholder = regexp.MustCompile(`\{(\w+)(?:\.\.\.)?\}`)

type describedOperation struct {
	Summary    string
	Security   []any
	Parameters []struct{ Name, In string }
	Responses  map[string]struct {
		Content map[string]struct{ Schema *jsonschema.Schema }
	}
}

type description struct {
	Paths map[string]map[string]describedOperation
}

func TestTheDescriptionHoldsToTheRoutes(t *testing.T) {
	s := newSite(t, "--manage")
	s.Arbor("todo", "add", "one", "--lane", "new")
	tree := s.Task("alpha", "--todo", "1")
	tree.Commit("a.txt", "a\n")
	s.Arbor("escalate", "look", "--review", "--task", "alpha")
	plain := siteOn(t, s.Repo)
	managed := parsed[description](t, s.send("GET /api/openapi.json", "").body)
	unmanaged := parsed[description](t, plain.send("GET /api/openapi.json", "").body)

	operations, validated := 0, 0
	for path, methods := range managed.Paths {
		address := placeholder.ReplaceAllString(strings.ReplaceAll(path, "{task}", "alpha"), "1")
		// The server itself says which methods a path has.
		allowed := s.expect(s.send("TRACE "+address, ""), 405).header.Get("Allow")
		if len(strings.Split(allowed, ", ")) != len(methods) {
			t.Errorf("%s takes %s, but %d methods are described", path, allowed, len(methods))
		}
		for method, operation := range methods {
			operations++
			if !strings.Contains(allowed, strings.ToUpper(method)) || operation.Summary == "" {
				t.Errorf("%s %s is described as %+v, and takes %s", method, path, operation, allowed)
			}
			if _, offered := unmanaged.Paths[path][method]; offered == (operation.Security != nil) {
				t.Errorf("%s %s: offered without --manage: %v", method, path, offered)
			}
			if operation.pathParameters() != len(placeholder.FindAllString(path, -1)) {
				t.Errorf("%s %s has the parameters %v", method, path, operation.Parameters)
			}
			if schema := operation.Responses["200"].Content["application/json"].Schema; method == "get" && schema != nil {
				if got := s.send("GET "+address, ""); got.status == http.StatusOK {
					validated++
					validate(t, path, schema, got.body)
				} else if got.status >= 500 || !strings.HasPrefix(got.body, `{"reason":`) {
					t.Errorf("GET %s: %d %s", address, got.status, got.body)
				}
			}
		}
	}
	if operations != len(endpoints) || validated < 10 {
		t.Errorf("of %d routes, %d are described and %d answers were checked", len(endpoints), operations, validated)
	}
}

func (o describedOperation) pathParameters() (count int) {
	for _, parameter := range o.Parameters {
		if parameter.In == "path" {
			count++
		}
	}
	return count
}

func validate(t *testing.T, path string, schema *jsonschema.Schema, answer string) {
	t.Helper()
	resolved, err := schema.Resolve(nil)
	if err == nil {
		err = resolved.Validate(parsed[any](t, answer))
	}
	if err != nil {
		t.Errorf("the answer of %s is not as described: %v", path, err)
	}
}
