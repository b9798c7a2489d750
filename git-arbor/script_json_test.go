package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	commands["json"] = expectJSON
	commands["capture"] = capture
}

func expectJSON(ts *testscript.TestScript, negated bool, args []string) {
	expectArgs(ts, false, args, 1, "[!] json PATH [[~] VALUE]")
	found, err := query(ts.ReadFile("stdout"), args[0])
	matches := err == nil
	if len(args) > 1 {
		ts.Check(err) // a misspelt path must not satisfy a negated comparison
		matches = found == args[1]
	}
	if len(args) == 3 && args[1] == "~" {
		matches, err = regexp.MatchString(args[2], found)
		ts.Check(err)
	}
	if matches == negated {
		ts.Check(err)
		ts.Fatalf("%s is %s", args[0], found)
	}
}

func capture(ts *testscript.TestScript, negated bool, args []string) {
	expectArgs(ts, negated, args, 1, "capture VARIABLE [PATH]")
	value := strings.TrimSpace(ts.ReadFile("stdout"))
	if len(args) > 1 {
		var err error
		value, err = query(value, args[1])
		ts.Check(err)
	}
	ts.Setenv(args[0], value)
}

// query gives a string as it is, and any other value as compact JSON.
func query(document, path string) (string, error) {
	var value any
	if err := json.Unmarshal([]byte(document), &value); err != nil {
		return "", fmt.Errorf("stdout is not JSON: %w", err)
	}
	value, err := descend(value, strings.FieldsFunc(path, func(c rune) bool { return c == '.' }))
	return render(value), err
}

func render(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return strings.TrimSpace(out.String())
}

func descend(value any, steps []string) (any, error) {
	if len(steps) == 0 {
		return value, nil
	}
	step, rest := steps[0], steps[1:]
	switch value := value.(type) {
	case map[string]any:
		if field, present := value[step]; present {
			return descend(field, rest)
		}
	case []any:
		if step == "length" {
			return len(value), nil
		}
		if step == "*" {
			return joinEach(value, rest)
		}
		if i := indexOf(value, step); i >= 0 && i < len(value) {
			return descend(value[i], rest)
		}
	}
	return nil, fmt.Errorf("no %q in %.300s", step, render(value))
}

func joinEach(list []any, steps []string) (any, error) {
	rendered := make([]string, len(list))
	for i, element := range list {
		value, err := descend(element, steps)
		if err != nil {
			return nil, err
		}
		rendered[i] = render(value)
	}
	return strings.Join(rendered, ","), nil
}

// indexOf takes "2", "-1" for the last, or "task=alpha".
func indexOf(list []any, step string) int {
	if i, err := strconv.Atoi(step); err == nil {
		if i < 0 {
			i += len(list)
		}
		return i
	}
	name, wanted, _ := strings.Cut(step, "=")
	return slices.IndexFunc(list, func(element any) bool {
		field, err := descend(element, []string{name})
		return err == nil && render(field) == wanted
	})
}
