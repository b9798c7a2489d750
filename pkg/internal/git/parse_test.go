package git

import (
	"reflect"
	"strings"
	"testing"

	"git-arbor/pkg/testrepo"
)

func TestOddPathsSurviveParsing(t *testing.T) {
	scratch := testrepo.New(t)
	scratch.Export(t)
	odd := "a \"b\"\té\nc"
	scratch.Commit("old", strings.Repeat("line\n", 20))
	from := scratch.Git("rev-parse", "HEAD")
	scratch.Git("mv", "old", "new")
	scratch.Commit(odd, "x\n<<<<<<< ours\n")
	scratch.Git("commit", "--allow-empty", "-qam", "rest")
	to := scratch.Git("rev-parse", "HEAD")
	scratch.Write(odd, "edited\n")
	scratch.Write("? 1 2", "")

	repo, err := Open(t.Context(), scratch.Dir)
	if err != nil {
		t.Fatal(err)
	}
	stats, err := repo.Stats(t.Context(), []Span{{to, to}, {from, to}})
	if want := []Stat{{}, {Added: 2, Paths: []string{odd, "old", "new"}}}; !reflect.DeepEqual(stats, want) {
		t.Errorf("stats: %+v, %v", stats, err)
	}
	lines, err := repo.MarkerLines(t.Context(), to, []string{odd, "new"})
	if want := []Line{{odd, 2, "<<<<<<< ours"}}; !reflect.DeepEqual(lines, want) {
		t.Errorf("markers: %+v, %v", lines, err)
	}
	tree, _ := repo.Tree(repo.Main)
	status, err := tree.Status(t.Context())
	if want := []string{odd, "? 1 2"}; !reflect.DeepEqual(status.Uncommitted(), want) || status.Head != to {
		t.Errorf("status: %+v, %v", status, err)
	}
}

func FuzzParsersInventNothing(f *testing.F) {
	for _, seed := range []string{
		"# branch.oid abc\x001 .M N... 1 1 1 a b path\x00? new\x00u UU N... 1 1 1 1 a b c both\x00",
		":100644 100644 a b M\x00path\x00", "abc\x001\t2\t\x00old\x00new\x00", "c:path\x003\x00<<<<<<< x\n",
		"local\x00file:x\x00a.b\nc\x00", "a b\x00subject\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, out string) {
		found := parseStatus([]byte(out)).Uncommitted()
		for _, change := range parseChanges([]byte(out)) {
			found = append(found, change.Path)
		}
		for _, stat := range parseStats([]byte(out), 2) {
			found = append(found, stat.Paths...)
		}
		for _, line := range parseGrep(out, "c") {
			found = append(found, line.Path, line.Text)
		}
		for _, entry := range parseConfig([]byte(out)) {
			found = append(found, entry.Key, entry.Value)
		}
		for _, commit := range parseCommits([]byte(out)) {
			found = append(found, commit.ID, commit.Subject)
		}
		for _, text := range found {
			if !strings.Contains(out, text) {
				t.Errorf("%q is not in %q", text, out)
			}
		}
	})
}

func TestALockIsKnownInEachGitsWords(t *testing.T) {
	for message, locked := range map[string]bool{
		"fatal: Unable to create '/r/.git/index.lock': File exists.":                                                true,
		"fatal: update_ref failed for ref 'refs/heads/b': cannot lock references":                                   true,
		"error: could not lock config file .git/config: File exists":                                                true,
		"error: fetching ref refs/remotes/origin/main failed: reference already exists":                             true,
		"fatal: update_ref failed for ref 'refs/heads/b': cannot lock ref 'refs/heads/b': reference already exists": false,
		"error: could not lock config file .git/config: Permission denied":                                          false,
	} {
		if IsLocked(&Error{Stderr: message}) != locked {
			t.Errorf("%s: want %v", message, locked)
		}
	}
	if !IsContended(&Error{Stderr: "[remote rejected] (reference already exists)"}) {
		t.Error("a locked branch passes for a protected one")
	}
}
