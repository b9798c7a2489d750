package browser_test

import (
	"testing"

	"git-arbor/pkg/testbrowser"
	"git-arbor/pkg/testrepo"
)

func TestAnOpenPageFollowsAnotherServer(t *testing.T) {
	onBothScreens(t, func(t *testing.T, screen testbrowser.Screen) {
		repo := testrepo.New(t)
		repo.Task("auth").Write("ARBOR.md", askingPlan)
		server := testbrowser.Serve(t, repo)
		tab := server.Open(screen, "#inbox")
		tab.See(".notice >> git arbor dev --manage")

		// The person does as the notice says.
		server.Stop()
		server = testbrowser.Serve(t, repo, "--port", server.Port, "--manage")
		tab.Fill(".token-form input", server.Token)
		tab.Type("\n")
		tab.See(".choice input:enabled")
		tab.Gone(".banner")

		server.Stop()
		testbrowser.Serve(t, testrepo.New(t), "--port", server.Port)
		tab.See(".banner >> another repository")
		tab.Shot("stale-page")
		tab.See(".banner button >> Reload")
		tab.Reload()
		tab.See(".empty >> Nothing waits for you")
		tab.Gone(".banner")
	})
}

func TestAViewFirstOpenedWithoutTheServer(t *testing.T) {
	onBoard(t, func(*board) {}, func(b *board) {
		b.server.Stop()
		b.See(".banner >> Offline")
		b.Click(".nav-link >> Worktrees")
		b.See(".empty >> Waiting for the server")
		b.Shot("view-waiting")
		b.server.Start()
		b.See(".empty >> No worktrees")

		// With its stream taken away, the page learns of the loss only after it has asked for the view.
		b.Run(`void navigator.locks.request("arbor.events", {steal: true}, () => new Promise((end) => { window.release = end; }))`)
		b.Until("window.release")
		b.server.Stop()
		b.Run(`location.hash = "threads"`)
		b.See(".notice >> could not be loaded")
		b.Run("release()")
		b.See(".page button:disabled >> Reload")
		b.server.Start()
		b.See(".page button:enabled >> Reload")
		b.Reload()
		b.See(".empty >> No threads")
	})
}
