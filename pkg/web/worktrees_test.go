package web

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"sync"
	"testing"

	"git-arbor/pkg/testrepo"
)

type listedWorktree struct {
	ID, Task, Path, Branch, Base string
	Managed, Clean               bool
	SizeBytes                    *int64
}

// manage is send with the token.
func (s *site) manage(request, body string) reply {
	s.t.Helper()
	return s.send(request, body, "Authorization: Bearer "+s.Token)
}

func (s *site) createWorktree(body string) listedWorktree {
	s.t.Helper()
	return parsed[listedWorktree](s.t, s.expect(s.manage("POST /api/worktrees", body), 201).body)
}

func (s *site) worktreesByBranch(query string) map[string]listedWorktree {
	s.t.Helper()
	found := map[string]listedWorktree{}
	for _, tree := range parsed[[]listedWorktree](s.t, s.expect(s.send("GET /api/worktrees"+query, ""), 200).body) {
		found[tree.Branch] = tree
	}
	return found
}

func TestBranchesAndWorktreesAreListed(t *testing.T) {
	s := newSite(t)
	s.expect(s.send("GET /api/worktrees", ""), 200, "[]")
	task, byHand := s.Task("alpha"), s.In(filepath.Join(s.Scratch, "by hand"))
	s.Git("branch", "free")
	s.Git("worktree", "add", "-b", "mine", byHand.Dir)
	byHand.Write("notes.txt", "x\n")
	s.expect(s.send("GET /api/branches", ""), 200, `"branches":["free","main","mine","task/alpha"]`,
		`"current_branch":"main"`, `"branches_in_use":["main","mine","task/alpha"]`, `"git_repo":true`)
	s.Git("switch", "--detach")
	s.expect(s.send("GET /api/branches", ""), 200, `"current_branch":null`, `"branches_in_use":["mine","task/alpha"]`)

	s.Git("clone", "--bare", "--branch=free", ".", s.Scratch+"/bare.git")
	bare := siteOn(t, s.In(s.Scratch+"/bare.git"))
	s.expect(bare.send("GET /api/branches", ""), 200, `"current_branch":"free"`, `"branches_in_use":[]`)

	trees := s.worktreesByBranch("")
	if got := trees["task/alpha"]; len(trees) != 2 || got.ID == "" || got.Path != task.Dir || !got.Managed || !got.Clean || got.SizeBytes != nil {
		t.Errorf("the task is %+v, of %d", got, len(trees))
	}
	if got := trees["mine"]; got.ID == "" || got.Path != byHand.Dir || got.Managed || got.Clean {
		t.Errorf("the other is %+v", got)
	}
	if got := s.worktreesByBranch("?size=true")["mine"]; got.SizeBytes == nil || *got.SizeBytes == 0 {
		t.Errorf("it was not measured: %+v", got)
	}
}

func TestWorktreeWritesNeedManageAndTheToken(t *testing.T) {
	s := newSite(t, "--manage")
	s.Task("alpha")
	plain := siteOn(t, s.Repo)
	for request, body := range map[string]string{"POST /api/worktrees": `{"task": "beta"}`, "DELETE /api/worktrees/alpha?force=true": ""} {
		s.expect(plain.send(request, body, "Authorization: Bearer "+s.Token), 403, "--manage")
		s.expect(s.send(request, body), 401)
		s.expect(s.send(request, body, "Authorization: Bearer wrong"), 401)
	}
	if trees := s.worktreesByBranch(""); len(trees) != 1 || !trees["task/alpha"].Managed {
		t.Errorf("a refused write was made: %+v", trees)
	}
}

func TestWorktreesAreCreated(t *testing.T) {
	s := newSite(t, "--manage")
	s.Git("switch", "-c", "feature/auth")
	s.Commit("auth.txt", "x\n")
	s.Git("switch", "main")
	s.Git("branch", "feature-auth")
	s.Git("branch", "spare")
	s.Git("worktree", "add", "-b", "mine", filepath.Join(s.Scratch, "mine"))

	reused := s.createWorktree(`{"branch": "feature/auth"}`)
	fresh := s.createWorktree(`{"branch": "fix/naïve", "base": "feature/auth"}`)
	named := s.createWorktree(`{"base": "feature/auth"}`)
	for _, tree := range []listedWorktree{reused, fresh, named} {
		if !tree.Managed || !tree.Clean || !testrepo.Exists(tree.Path+"/auth.txt") || s.worktreesByBranch("")[tree.Branch] != tree {
			t.Errorf("it made %+v", tree)
		}
	}
	if fresh.Branch != "fix/naïve" || fresh.Base != "feature/auth" || !regexp.MustCompile(`^task/feature-auth-\w{6}$`).MatchString(named.Branch) {
		t.Errorf("it made %+v and %+v", fresh, named)
	}
	if alike := s.createWorktree(`{"branch": "feature-auth"}`); alike.Task != "feature-auth-2" {
		t.Errorf("a branch with a like name got %+v", alike)
	}

	before := s.Git("for-each-ref") + s.Git("worktree", "list")
	for body, status := range map[string]int{
		`{"branch": "main"}`: 409, `{"branch": "mine"}`: 409, `{"branch": "feature/auth"}`: 409, `{"branch": "feature/auth", "base": "main"}`: 409,
		`{"branch": "spare", "base": "main"}`: 409, `{"task": "feature-auth"}`: 409, `{"branch": "absent"}`: 404,
		`{"branch": "new", "base": "absent"}`: 400, `{"branch": "a..b", "base": "main"}`: 400, `{"branch": "--force", "base": "main"}`: 400,
		`{"branch": "feature", "base": "main"}`: 400, `{"task": "../up"}`: 400, `{"branch": " "}`: 400, `{}`: 400,
	} {
		s.expect(s.manage("POST /api/worktrees", body), status, `"reason":`)
	}
	if after := s.Git("for-each-ref") + s.Git("worktree", "list"); after != before || len(s.worktreesByBranch("")) != 5 {
		t.Errorf("refusals changed\n%s\ninto\n%s", before, after)
	}

	var racers sync.WaitGroup
	answers := make([]int, 4)
	for i := range answers {
		racers.Go(func() {
			answers[i] = s.manage("POST /api/worktrees", fmt.Sprintf(`{"branch": "spare", "task": "t%d"}`, i)).status
		})
	}
	racers.Wait()
	tally := map[int]int{}
	for _, status := range answers {
		tally[status]++
	}
	if !maps.Equal(tally, map[int]int{201: 1, 409: 3}) {
		t.Errorf("four requests for one branch got %v", answers)
	}
}

func TestWorktreesAreDeleted(t *testing.T) {
	s := newSite(t, "--manage")
	own, given := s.createWorktree(`{"task": "own"}`), s.createWorktree(`{"branch": "given", "base": "main"}`)
	s.Git("worktree", "add", "-b", "mine", filepath.Join(s.Scratch, "mine"))
	byHand := s.worktreesByBranch("")["mine"]
	s.expect(s.manage("DELETE /api/worktrees/"+byHand.ID+"?force=true", ""), 409, "git worktree remove")

	s.In(own.Path).Write("draft.txt", "unsaved\n")
	s.expect(s.manage("DELETE /api/worktrees/"+own.ID, ""), 409, `"reason":"dirty"`, "draft.txt")
	s.expect(s.manage("DELETE /api/worktrees/"+own.ID+"?force=false", ""), 409)
	s.Git("worktree", "lock", own.Path)
	s.expect(s.manage("DELETE /api/worktrees/"+own.ID+"?force=true", ""), 409, "locked")
	s.Git("worktree", "unlock", own.Path)
	s.expect(s.manage("DELETE /api/worktrees/"+own.ID+"?force=true", ""), 200, `"status":"deleted"`)
	for _, id := range []string{own.ID, "own", "never", "worktree:never"} {
		s.expect(s.manage("DELETE /api/worktrees/"+id, ""), 200, `{"status":"already_absent"}`)
	}

	s.Git("branch", "--set-upstream-to=main", "given")
	s.In(given.Path).Commit("ahead.txt", "x\n")
	if s.worktreesByBranch("")["given"].Clean {
		t.Error("a branch that is ahead of its upstream is clean")
	}
	s.expect(s.manage("DELETE /api/worktrees/"+given.ID, ""), 409, `"unpushed":1`)
	s.Git("merge", "given")
	s.expect(s.manage("DELETE /api/worktrees/"+given.ID, ""), 200, `"branchKept":true`)

	s.expect(s.send("GET /api/branches", ""), 200, `"branches":["given","main","mine"]`)
	if testrepo.Exists(own.Path) || testrepo.Exists(given.Path) || !testrepo.Exists(byHand.Path) {
		t.Errorf("what is left:\n%s", s.Git("worktree", "list"))
	}
	s.Arbor("restore", "own")
	if got := s.In(own.Path).Read("draft.txt"); got != "unsaved\n" {
		t.Errorf("the draft came back as %q", got)
	}

	// A request that is sent again must not take a later task of the same name.
	s.Arbor("remove", "own")
	s.Task("own")
	s.expect(s.manage("DELETE /api/worktrees/"+own.ID+"?force=true", ""), 200, "already_absent")
}

func TestAWorktreeIsNotDeletedUnderAMerge(t *testing.T) {
	s := newSite(t, "--manage")
	started := filepath.Join(s.Scratch, "started")
	s.Config("preMerge", fmt.Sprintf("touch '%s'; while test -e '%[1]s'; do sleep 0.05; done", started))
	s.Task("alpha").Commit("a.txt", "a\n")
	merge := s.Repo.Start("git", "arbor", "merge", "alpha")
	testrepo.Await(t, "the gate", func() bool { return testrepo.Exists(started) })
	s.expect(s.manage("DELETE /api/worktrees/alpha?force=true", ""), 409, `"reason":"lease_held"`)
	s.Must("rm", started)
	if result := merge.Wait(); result.Code != 0 {
		t.Error(result)
	}
}
