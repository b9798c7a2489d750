package config

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func file(text string) *File { return &File{Name: FileName, Content: []byte(text)} }

// entry takes "key=value", or "key" alone.
func entry(scope, assignment string) GitEntry {
	key, value, hasValue := strings.Cut(assignment, "=")
	return GitEntry{Scope: scope, Origin: "file:" + scope + ".cfg", Key: strings.ToLower(key), Value: value, HasValue: hasValue}
}

func load(t *testing.T, git []GitEntry, file *File) Config {
	t.Helper()
	c, err := Load(git, file)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestLaterLayersWin(t *testing.T) {
	c := load(t, []GitEntry{
		entry("system", "arbor.gateJobs=2"), entry("system", "arbor.notify=system"),
		entry("global", "arbor.gateJobs=3"), entry("global", "arbor.gateBatch=3"), entry("global", "arbor.notify=global"),
		entry("global", "user.name=someone"), entry("global", "arbor.postMerge=global"),
		entry("local", "arbor.preMerge=one"), entry("local", "arbor.preMerge=two"),
		entry("local", "arbor.postRewrite=dropped"), entry("local", "arbor.postRewrite="), entry("local", "arbor.postRewrite=kept"),
		entry("local", "arbor.trunk=local"), entry("command", "arbor.trunk=command"),
		entry("local", "arbor.requireReview"), entry("local", "arbor.submodules=off"),
	}, file("gateBatch = 5\npreMerge = 'file'\npostMerge = ''\nsubmodules = true\nhookTimeoutMs = 1_500\n"))

	for _, want := range []Setting{
		{"gateJobs", "3", "global git config (global.cfg)"},
		{"notify", `["global"]`, "global git config (global.cfg)"},
		{"gateBatch", "5", "arbor.toml:1"},
		{"postMerge", "[]", "arbor.toml:3"},
		{"preMerge", `["one", "two"]`, "local git config (local.cfg)"},
		{"postRewrite", `["kept"]`, "local git config (local.cfg)"},
		{"trunk", `"command"`, "command git config (command.cfg)"},
		{"requireReview", "true", "local git config (local.cfg)"},
		{"submodules", "false", "local git config (local.cfg)"},
		{"mergeRetryCount", "2", "default"},
	} {
		if !slices.Contains(c.Settings(), want) {
			t.Errorf("no %v in %v", want, c.Settings())
		}
	}
	if c.HookTimeout != 1500*time.Millisecond {
		t.Errorf("HookTimeout = %v", c.HookTimeout)
	}
}

func TestOnlyTheRepositorysOwnSettingsCountAsConfigured(t *testing.T) {
	if load(t, []GitEntry{entry("global", "arbor.gateJobs=1"), entry("local", "core.bare=false")}, nil).Configured() {
		t.Error("a global key counts")
	}
	if !load(t, nil, file("")).Configured() || !load(t, []GitEntry{entry("local", "arbor.gateJobs=1")}, nil).Configured() {
		t.Error("an empty file or a local key does not count")
	}
}

const sample = `# A comment
preMerge = """
go vet ./...
echo café"""

[agents.a]
command = ["a", "--acp"]

[[stages]]
name = "build"
agent = "a"
prompt = """
Build
it"""

[orchestrator]
agent = "a"
`

func TestHowTheFileWasSavedMakesNoDifference(t *testing.T) {
	want := load(t, nil, file(sample))
	if want.PreMerge[0] != "go vet ./...\necho café" || want.Stages[0].Prompt != "Build\nit" ||
		want.Agents["a"].Command[1] != "--acp" || want.Orchestrator.Agent != "a" || want.ProductOrchestrator != nil {
		t.Fatalf("misread: %+v", want)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"\uFEFF" + sample, strings.ReplaceAll(sample, "\n", "\r\n"), strings.TrimSpace(sample), utf16} {
		if got := load(t, nil, file(text)); !reflect.DeepEqual(got, want) {
			t.Errorf("%q reads as %+v", text, got)
		}
	}
}

func TestMistakesInTheFileAreLocated(t *testing.T) {
	const agent = "[agents.a]\ncommand = ['a']\n"
	for text, want := range map[string]string{
		"\n\npreMerg = 'x'":                   `arbor.toml:3: unknown key "preMerg"; did you mean preMerge?`,
		"premerge = 'x'":                      `arbor.toml:1: unknown key "premerge"; did you mean preMerge?`,
		"pre_merge = 'x'":                     `did you mean preMerge?`,
		"trunk = 'a'\n[hooks]\npreMerge = ''": `arbor.toml:2: unknown key "hooks"`,
		"preMerge = 3":                        "arbor.toml:1: preMerge takes a string or list of strings, not 3",
		"preMerge = ['a', ['b']]":             "not a list",
		"[preMerge]\nrun = 'x'":               "not a table",
		"gateJobs = '4'":                      `gateJobs takes a whole number, not the string "4"`,
		"gateJobs = 1.5":                      "gateJobs takes a whole number",
		"gateJobs = 0":                        "gateJobs must be at least 1, not 0",
		"hookTimeoutMs = 9223372036854775807": "hookTimeoutMs must be at most",
		"requireReview = 'yes'":               "requireReview takes a boolean",
		"\npreMerge = go test":                "arbor.toml:2: ",
		"trunk = 'a'\ntrunk = 'b'":            "arbor.toml:2: ",
		"trunk = 'caf\xe9'":                   "arbor.toml:1: ",
		agent + "preMerge = 'x'":              `arbor.toml:3: unknown key "agents.a.preMerge"; move preMerge above the first [table]`,
		agent + "comand = ['a']":              `arbor.toml:3: unknown key "agents.a.comand"`,
		"[agents.a]\ncommand = 'a b'":         "arbor.toml:2: ",
		"\n[agents.a]":                        `arbor.toml:2: agent "a" needs command`,
		agent + "[orchestrator]\nagent = 'b'": `arbor.toml:4: agent must name one of`,
		agent + "[[stages]]\nagent = 'a'":     "arbor.toml:3: a stage needs a name",
		agent + strings.Repeat("[[stages]]\nagent = 'a'\nname = 'x'\n", 2): `arbor.toml:8: two stages are named "x"`,
		strings.Repeat("#", MaxFileSize+1):                                 "larger than 256 KB",
	} {
		if _, err := Load(nil, file(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestMistakesInGitConfigAreLocated(t *testing.T) {
	for assignment, want := range map[string]string{
		"arbor.preMrege=x":         `local git config (local.cfg): unknown key "arbor.premrege"; did you mean arbor.preMerge?`,
		"arbor.trunk.name=x":       `unknown key "arbor.trunk.name"`,
		"arbor.preMerge":           "preMerge has no value",
		"arbor.gateJobs=many":      `gateJobs takes a whole number, not the string "many"`,
		"arbor.submodules=perhaps": "submodules takes a boolean",
		"arbor.agents.a.command=x": "agents can only be set in arbor.toml",
	} {
		if _, err := Load([]GitEntry{entry("local", assignment)}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", assignment, err, want)
		}
	}
}

func TestTheManualGivesEachKeyItsRealDefault(t *testing.T) {
	page, err := os.ReadFile("../../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	for i, setting := range Default().Settings() {
		key := Keys[i]
		if row := fmt.Sprintf("| `%s` | %s | %s |", key.Name, key.Default, key.Meaning); !strings.Contains(string(page), row) {
			t.Errorf("docs/configuration.md lacks the row\n%s", row)
		}
		if unset := setting.Value == `""` || setting.Value == "[]"; !unset && setting.Value != key.Default {
			t.Errorf("%s defaults to %s, but is documented as %s", key.Name, setting.Value, key.Default)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(sample)
	f.Add("stages = [{name = 'a', agent = 'b', x = 1}]\nagents.b.command = ['b']\n'' = 1")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Load(nil, file(text))
		if err != nil && (!strings.HasPrefix(err.Error(), FileName) || strings.HasPrefix(err.Error(), FileName+":0:")) {
			t.Fatalf("the error has no place: %v", err)
		}
		if err == nil && (c.GateJobs < 1 || c.HookTimeout < 0 || len(c.Settings()) != len(Keys)) {
			t.Fatalf("accepted %+v", c)
		}
	})
}
