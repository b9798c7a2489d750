package arbor

import (
	"encoding/json"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// suggestion is what a project's files say about how to install and test it.
type suggestion struct {
	from    []string // the files that say so
	install []string
	gate    []string
}

func suggestGate(tree fs.FS) suggestion {
	var s suggestion
	if _, ok := projectFile(tree, "go.mod"); ok {
		s.from, s.gate = append(s.from, "go.mod"), append(s.gate, "go vet ./...", "go test ./...")
	}
	if _, ok := projectFile(tree, "Cargo.toml"); ok {
		s.from, s.gate = append(s.from, "Cargo.toml"), append(s.gate, "cargo test")
	}
	if manifest, ok := projectFile(tree, "package.json"); ok {
		install, test := nodeCommands(tree)
		s.install = []string{install}
		if hasTestScript(manifest) {
			s.from, s.gate = append(s.from, "package.json"), append(s.gate, test)
		}
	}
	// A make target is the project's own word on how it is tested.
	if file, target := makeTestTarget(tree); target != "" {
		s.from, s.gate = []string{file}, []string{"make " + target}
	}
	return s
}

func projectFile(tree fs.FS, name string) (content string, ok bool) {
	raw, err := fs.ReadFile(tree, name)
	if err == nil {
		content, err = unicode.UTF8BOM.NewDecoder().String(string(raw))
	}
	return content, err == nil
}

// nodeCommands picks installs that leave the lock file alone, since a gate
// that changes a tracked file lands nothing.
func nodeCommands(tree fs.FS) (install, test string) {
	for _, manager := range []struct{ lock, install, test string }{
		{"pnpm-lock.yaml", "pnpm install --frozen-lockfile", "pnpm test"},
		{"yarn.lock", "yarn install --frozen-lockfile", "yarn test"},
		{"bun.lock", "bun install --frozen-lockfile", "bun run test"},
		{"bun.lockb", "bun install --frozen-lockfile", "bun run test"},
		{"package-lock.json", "npm ci", "npm test"},
	} {
		if _, err := fs.Stat(tree, manager.lock); err == nil {
			return manager.install, manager.test
		}
	}
	return "npm install --no-package-lock", "npm test"
}

// hasTestScript passes over the script that npm init writes, which always fails.
func hasTestScript(manifest string) bool {
	var parsed struct{ Scripts struct{ Test string } }
	return json.Unmarshal([]byte(manifest), &parsed) == nil &&
		parsed.Scripts.Test != "" && !strings.Contains(parsed.Scripts.Test, "no test specified")
}

func makeTestTarget(tree fs.FS) (file, target string) {
	for _, file := range []string{"GNUmakefile", "Makefile", "makefile"} {
		content, _ := projectFile(tree, file)
		var targets []string
		for line := range strings.Lines(content) {
			names, rest, isRule := strings.Cut(line, ":")
			if isRule && !strings.ContainsAny(names, "\t#=") && !strings.HasPrefix(strings.TrimLeft(rest, ":"), "=") {
				targets = append(targets, strings.Fields(names)...)
			}
		}
		for _, target := range []string{"test", "check"} {
			if slices.Contains(targets, target) {
				return file, target
			}
		}
	}
	return "", ""
}
