package browser_test

import (
	"testing"

	"git-arbor/pkg/testbrowser"
	"git-arbor/pkg/testrepo"
)

// The other tests lean on this wherever content loads above what they click.
func TestAClickFollowsATargetThatMoves(t *testing.T) {
	onBothScreens(t, func(t *testing.T, screen testbrowser.Screen) {
		tab := testbrowser.Serve(t, testrepo.New(t)).Open(screen, "#tasks")
		tab.See(".nav-link")
		tab.Run(`window.hits = [];
			const box = document.body.appendChild(document.createElement("div"));
			box.style.cssText = "position: fixed; inset: 0; z-index: 99; display: grid; align-content: start";
			box.onclick = ({ target }) => hits.push(target.id);
			const button = (id) => Object.assign(document.createElement("button"), { id, textContent: id });
			box.append(button("wanted"));
			addEventListener("pointerdown", () => box.prepend(button("latecomer")), { once: true });`)
		tab.Click("#wanted")
		tab.Until(`hits.join() === "wanted"`)
	})
}
