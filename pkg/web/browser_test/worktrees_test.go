package browser_test

import (
	"path/filepath"
	"strings"
	"testing"

	"git-arbor/pkg/testbrowser"
	"git-arbor/pkg/testrepo"
)

func worktreeRow(name string) string { return `.worktree[data-name="` + name + `"] ` }

func TestWorktreesAreShownLive(t *testing.T) {
	onBothScreens(t, func(t *testing.T, screen testbrowser.Screen) {
		repo := testrepo.New(t)
		tab := testbrowser.Serve(t, repo).Open(screen, "#worktrees")
		tab.See(".empty >> No worktrees")
		tab.Shot("worktrees-empty")

		upload := repo.Task("upload")
		upload.Commit("upload.bin", strings.Repeat("x", 3<<20))
		repo.Arbor("add", "login", "--branch", "fix/<b>the-login-form</b>-forgets-what-was-typed-into-it-before")
		repo.Git("worktree", "add", "--detach", filepath.Join(repo.Scratch, "try this"))
		tab.SeeTexts(".worktree-name", "login", "upload", "try this")
		tab.See(worktreeRow("login") + ".worktree-branch >> <b>the-login-form</b>")
		tab.See(worktreeRow("try this") + ".worktree-branch >> detached at")
		tab.SeeTexts(worktreeRow("upload")+".chip", "Clean", "1 ahead")
		upload.Write("draft.txt", "x\n")
		tab.SeeTexts(worktreeRow("upload")+".chip", "1 file uncommitted", "1 ahead")

		repo.Arbor("escalate", "Which form?", "--task", "login")
		tab.SeeTexts(worktreeRow("login")+".chip", "Clean", "Escalated")

		tab.Gone(".worktree-size")
		tab.Click("#measure-worktrees")
		tab.SeeTexts(worktreeRow("upload")+".worktree-size", "3.0 MB")
		tab.See(".notice >> git arbor dev --manage")
		tab.Gone("#new-worktree, .worktree .icon-btn")
		tab.Until(`[...document.querySelectorAll(".page-scroll, .worktree")].every((el) => el.scrollWidth <= el.clientWidth)`)
		tab.Shot("worktrees")
		tab.Click(worktreeRow("upload") + ".worktree-path")
		tab.SeeCopied(upload.Dir)
	})
}

func TestWorktreesAreAddedAndRemoved(t *testing.T) {
	onBothScreens(t, func(t *testing.T, screen testbrowser.Screen) {
		repo := testrepo.New(t)
		repo.Git("branch", "free")
		repo.Git("worktree", "add", "-b", "mine", filepath.Join(repo.Scratch, "mine"))
		server := testbrowser.Serve(t, repo, "--manage")
		tab := server.Open(screen, "#worktrees")
		tab.Fill(".token-form input", server.Token)
		tab.Type("\n")

		tab.Click("#new-worktree")
		tab.SeeTexts("select[name=base]", "main")
		tab.Fill("input[name=name]", "free")
		tab.Type("\n")
		tab.See("dialog .notice.bad >> the branch free already exists")
		tab.Shot("worktree-new")
		tab.Fill("input[name=name]", " ")
		tab.Fill("input[name=task]", "upload")
		tab.Type("\n")
		tab.Gone("dialog")
		tab.See(worktreeRow("upload") + ".worktree-branch >> task/upload")

		tab.Click("#new-worktree")
		tab.Click("label >> Existing branch")
		tab.Until(`[...document.querySelectorAll("option:disabled")].map((option) => option.value).join() === "main,mine,task/upload"`)
		tab.Run(`document.querySelector("select").focus()`)
		tab.Type("f")
		tab.SeeTexts("select", "free")
		tab.Shot("worktree-existing")
		tab.Click("dialog .btn >> Create")
		tab.Gone("dialog")
		tab.SeeTexts(".worktree-name", "free", "upload", "mine")
		tab.Gone(worktreeRow("mine") + ".icon-btn")

		tab.Click(".icon-btn >> Remove free")
		tab.See(worktreeRow("free") + "p >> The branch free stays")
		tab.Click("#keep-worktree")
		tab.Gone(".worktree-prompt")

		upload := repo.In(repo.Arbor("path", "upload"))
		upload.Commit("upload.go", "x\n")
		upload.Write("draft.txt", "unsaved\n")
		tab.Click(".icon-btn >> Remove upload")
		tab.See(".worktree-prompt >> (1 commit) has not landed")
		tab.Shot("worktree-remove")
		tab.Click("#remove-worktree")
		tab.See(worktreeRow("upload") + ".notice.bad >> draft.txt is uncommitted")
		tab.Shot("worktree-refused")
		tab.Click("#remove-worktree >> Save and remove")
		tab.SeeTexts(".worktree-name", "free", "mine")
		tab.See("#worktree-removed >> git arbor restore upload")
		tab.Shot("worktree-removed")

		repo.Arbor("restore", "upload")
		tab.SeeTexts(worktreeRow("upload")+".chip", "1 file uncommitted", "1 ahead")
		tab.Gone("#worktree-removed")
	})
}
