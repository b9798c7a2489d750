package arbor_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/testrepo"
)

func TestEveryKindOfChangeHasASensibleFileDiff(t *testing.T) {
	main := testrepo.New(t)
	many := strings.Repeat("line\n", 6000)
	for name, content := range map[string]string{
		"old name": "a\nb\nc\nd\n", "run.sh": "true\n", "logo": "\x00a", "dos": "a\r\nb\r\n", "gone": "bye\n", "link": "text\n", "long": many,
	} {
		main.Write(name, content)
	}
	main.Git("add", ".")
	main.Git("commit", "-m", "files")
	task := main.Task("alpha")
	task.Git("mv", "old name", "new\tname")
	task.Git("rm", "gone", "link")
	files := map[string]string{
		"logo": "\x00bb", "dos": "a\r\nB\r\n", "latin": "caf\xe9\n", "empty": "", "long": many + "end\n", "huge": strings.Repeat("x\n", 6000),
		"wide": strings.Repeat("x", 9<<20), "photo": "\x00" + many,
	}
	want := map[string]string{
		"new\tname": "0 lines", "run.sh": "0 lines", "logo": "binary", "dos": "3 lines", "gone": "1 lines", "link": "2 lines", "empty": "0 lines",
		"latin": "1 lines, invalid", "long": "4 lines", "huge": "too_large", "wide": "too_large", "photo": "binary", "module": "submodule",
	}
	if runtime.GOOS == "linux" { // macOS has no such names
		files["n\xe4me"], want["n\uFFFDme"] = "x\n", "1 lines"
	}
	for name, content := range files {
		task.Write(name, content)
	}
	if err := os.Symlink("dos", task.Path("link")); err != nil {
		t.Fatal(err)
	}
	task.Git("add", ".")
	task.Git("update-index", "--chmod=+x", "run.sh")
	task.Git("update-index", "--add", "--cacheinfo", "160000,"+main.Git("rev-parse", "HEAD")+",module")
	task.Git("commit", "-m", "everything")
	for key, value := range map[string]string{"diff.context": "0", "diff.external": "false", "color.ui": "always", "diff.orderFile": "missing"} {
		main.Git("config", key, value)
	}

	main.Export(t)
	repo, err := arbor.Open(t.Context(), main.Dir)
	if err != nil {
		t.Fatal(err)
	}
	diff, err := repo.Diff(t.Context(), arbor.DiffRequest{Task: "alpha"})
	if err != nil || len(diff.Files) != len(want) {
		t.Fatalf("got %+v, %v", diff.Files, err)
	}
	for path, expected := range want {
		file, err := repo.FileDiff(t.Context(), arbor.FileDiffRequest{Task: "alpha", Path: path, From: diff.From, Head: diff.Head})
		lines := 0
		for _, hunk := range file.Hunks {
			lines += len(hunk.Lines)
		}
		got := file.Omitted
		if got == "" {
			got = fmt.Sprint(lines, " lines")
		}
		if file.InvalidUTF8 {
			got += ", invalid"
		}
		if err != nil || got != expected {
			t.Errorf("%q: got %s, %v; want %s", path, got, err, expected)
		}
	}

	for reason, req := range map[arbor.Reason]arbor.FileDiffRequest{
		arbor.NotFound: {Task: "alpha", Path: "README.md"},
		arbor.Usage:    {Task: "alpha", Path: "dos", From: "main", Head: diff.Head},
	} {
		if _, err := repo.FileDiff(t.Context(), req); err == nil || arbor.AsRefusal(err).Reason != reason {
			t.Errorf("%+v: got %v, want %s", req, err, reason)
		}
	}
}
