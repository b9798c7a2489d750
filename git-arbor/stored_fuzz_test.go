package main

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"git-arbor/pkg/testrepo"
)

// valueStart finds where the values of a JSON text begin, but for the first.
var valueStart = regexp.MustCompile(`":\s*|\[\s*[^\]]`)

// replaceValue puts other text in place of one of the values in a record.
func replaceValue(record string, which int, other string) string {
	starts := []int{0}
	for _, match := range valueStart.FindAllStringIndex(record, -1) {
		if record[match[0]] == '[' {
			match[1]--
		}
		starts = append(starts, match[1])
	}
	start := starts[which%len(starts)]
	decoder := json.NewDecoder(strings.NewReader(record[start:]))
	_ = decoder.Decode(new(json.RawMessage)) // inside a string, nothing is replaced
	return record[:start] + other + record[start+int(decoder.InputOffset()):]
}

// Whatever one record holds, no command crashes, listings still answer, and
// reading leaves it as it is.
func FuzzADamagedRecord(f *testing.F) {
	testrepo.Binary(f) // now, since the fuzzer gives each input ten seconds
	whole := storedFiles(f, format1)
	records := slices.DeleteFunc(slices.Sorted(maps.Keys(whole)), func(name string) bool { return !strings.Contains(name, ".json") })
	f.Add(uint8(0), uint8(0), "null")
	f.Add(uint8(len(records)-1), uint8(1), "-1")

	f.Fuzz(func(t *testing.T, file, value uint8, other string) {
		name, state := records[int(file)%len(records)], maps.Clone(whole)
		state[name] = replaceValue(state[name], int(value), other)
		repo := revive(t, format1, state)
		damaged := repo.Read(".git/arbor/" + name)
		run := func(command string) (code int) {
			result := repo.Run("git-arbor", strings.Fields(command)...)
			if strings.Contains(result.Stderr, "has a bug") || strings.Contains(result.Stderr, "goroutine ") {
				t.Fatalf("%s holds %s\n%s", name, damaged, result)
			}
			return result.Code
		}

		for _, listing := range []string{"list --files", "log", "inbox", "overlap", "thread"} {
			if code := run(listing); code != 0 {
				t.Errorf("%s exits %d when %s holds %s", listing, code, name, damaged)
			}
		}
		for _, command := range []string{"todo list", "todo show 2", "lane list", "lane show 1", "show retries", "show stuck",
			"note list retries", "thread greet-1", "restore", "doctor"} {
			run(command)
		}
		if repo.Read(".git/arbor/"+name) != damaged {
			t.Errorf("reading changed %s", name)
		}
		for _, command := range []string{"restore dropped", "restore greet-1", "merge retries", "retry stuck", "remove sent", "todo add More", "doctor --fix"} {
			run(command)
		}
	})
}
