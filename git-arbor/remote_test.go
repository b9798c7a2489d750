package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"git-arbor/pkg/testrepo"
)

func TestFourClonesWithFourAgentsEachAllLand(t *testing.T) {
	t.Parallel()
	seed, scratch := testrepo.New(t), testrepo.TempDir(t)
	origin, gated := seed.In(filepath.Join(scratch, "origin.git")), filepath.Join(scratch, "gated")
	seed.Git("clone", "-q", "--bare", ".", origin.Dir)
	origin.Config("core.logAllRefUpdates", "true")
	var clones []*testrepo.Repo
	for c := range 4 {
		clone := seed.In(filepath.Join(scratch, fmt.Sprint("clone", c)))
		seed.Git("clone", "-q", origin.Dir, clone.Dir)
		clone.Config("remote", "origin")
		clone.Config("mergeRetryCount", "1")
		clone.Config("preMerge", "git rev-parse HEAD >>'"+gated+"'")
		for a := range 4 {
			name := fmt.Sprintf("c%d-a%d", c, a)
			clone.Task(name).Commit(name, name)
		}
		clones = append(clones, clone)
	}
	var merges []*testrepo.Process
	for i := range 16 {
		merges = append(merges, clones[i%4].Start("git", "arbor", "merge", fmt.Sprintf("c%d-a%d", i%4, i/4)))
	}
	for _, merge := range merges {
		if result := merge.Wait(); result.Code != 0 {
			t.Error(result)
		}
	}

	subjects := strings.Fields(origin.Git("log", "--format=%s", "main"))
	if slices.Sort(subjects); len(subjects) != 17 || len(slices.Compact(subjects)) != 17 {
		t.Errorf("the remote's trunk has %v", subjects)
	}
	passed := seed.In(scratch).Read("gated")
	for _, commit := range strings.Fields(origin.Git("log", "-g", "--format=%H", "main")) {
		if !strings.Contains(passed, commit) {
			t.Errorf("%s was pushed, and no gate ran on it", commit)
		}
	}
	for _, clone := range clones {
		origin.Git("merge-base", "--is-ancestor", clone.Git("rev-parse", "main"), "main")
		if status := clone.Git("status", "--porcelain"); status != "" {
			t.Errorf("%s: %s", clone.Dir, status)
		}
	}
}

func TestMissingCredentialsAreRefusedWithoutAPrompt(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	repo := testrepo.New(t)
	repo.Task("alpha").Commit("alpha", "work")
	repo.Git("remote", "add", "origin", server.URL+"/repo.git")
	repo.Config("remote", "origin")
	repo.WriteProgram(".git/askpass", "#!/bin/sh\ntouch \"$0.asked\"\n")
	result := repo.With("GIT_ASKPASS="+repo.Path(".git/askpass")).Run("git", "arbor", "merge", "alpha")
	if testrepo.Exists(repo.Path(".git/askpass.asked")) {
		t.Error("the askpass program was run")
	}
	if result.Code != 12 || !strings.Contains(result.Stderr, "credentials") || repo.Git("log", "-1", "--format=%s", "task/alpha") != "alpha" {
		t.Error(result)
	}
}
