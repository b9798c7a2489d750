package browser_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"git-arbor/pkg/testbrowser"
	"git-arbor/pkg/testrepo"
)

// asAgent is the argument that makes the test binary the scripted agent.
const asAgent = "as-agent"

const agentHelpers = `await() { until [ -e "$CUES/$1" ]; do sleep 0.05; done; }
land() { echo done >work && git add work && git commit -qm work && call handoff '{"summary": "It is **finished**."}'; }
`

// crewed is a repository whose one stage runs a script, which may await cues.
func crewed(t *testing.T, tables, script string) (repo *testrepo.Repo, cue func(string)) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	repo = testrepo.New(t)
	repo = repo.With("TMPDIR="+repo.Scratch, "CUES="+repo.Scratch, "SCRIPT="+repo.Scratch+"/script", "GORACE=atexit_sleep_ms=0")
	repo.Write(repo.Scratch+"/script", agentHelpers+script)
	repo.Commit("arbor.toml", fmt.Sprintf("[agents.scripted]\ncommand = [%q, %q]\n", self, asAgent)+
		"[[stages]]\nname = 'build'\nagent = 'scripted'\nprompt = 'You build.'\n"+tables)
	return repo, func(name string) { repo.Write(repo.Scratch+"/"+name, "") }
}

func TestThreadShowsOutputAsItComes(t *testing.T) {
	onBothScreens(t, func(t *testing.T, screen testbrowser.Screen) {
		repo, cue := crewed(t, "", `say 'Reading <b>login.go</b>'; await flood
for n in $(seq 80); do say "line $n"; done; await more
say 'and more'; await finish; land`)
		tab := testbrowser.Serve(t, repo).Open(screen, "#threads")
		tab.See(".empty >> No threads yet")
		tab.Shot("threads-empty")
		tab.Click(".nav-link >> Tasks")
		tab.Gone(".nav-link >> Threads")

		repo.Arbor("todo", "add", "Fix login", "The *cookie* expires.")
		runner := repo.Start("git-arbor", "run", "--once")
		tab.Click(".nav-link >> Threads")
		tab.See(".thread-row .chip >> build")
		tab.Gone(".thread-row[aria-current]")
		tab.Shot("threads")
		tab.Click(".thread-row >> Fix login")
		tab.Until(`document.querySelector(".thread-row").ariaCurrent === "true"`)
		tab.See(".message em >> cookie")
		tab.See(".transcript >> Reading <b>login.go</b>")
		tab.See(".thread-foot >> git arbor dev --manage")
		tab.Shot("thread-live")

		const scroller = `document.querySelector(".thread-scroll")`
		atEnd := scrolledToEnd(scroller)
		cue("flood")
		tab.See(".transcript >> line 80")
		tab.Until(atEnd)

		tab.Run(scroller + ".scrollTop = 100")
		tab.See("button >> Latest")
		cue("more")
		tab.See(".transcript >> and more")
		tab.Until(scroller + ".scrollTop === 100")
		tab.Click("button >> Latest")
		tab.Until(atEnd)

		cue("finish")
		tab.See(".thread .page-head .chip >> Merged")
		tab.See(".message strong >> finished")
		tab.See(".thread-foot >> This task has finished")
		if said := tab.Texts(`.transcript [data-kind="message"]`); len(said) != 1 || strings.Count(said[0], "line ") != 80 {
			t.Errorf("the pieces came to %q", said)
		}
		runner.Wait()

		// The thread outlives its task.
		tab.Click(".nav-link >> Tasks")
		tab.See(".landing")
		tab.Reload()
		tab.Click(".landing >> fix-login-1")
		tab.Click("dialog a >> Thread")
		tab.See(".message >> finished: merged")
		tab.Gone(".transcript")
		tab.Shot("thread-merged")
		tab.Click(".run-toggle")
		tab.Click(".transcript summary >> Prompt")
		tab.See(`.transcript [data-kind="prompt"] >> You build.`)
	})
}

func TestReplyReopensAParkedTask(t *testing.T) {
	onBothScreens(t, func(t *testing.T, screen testbrowser.Screen) {
		repo, cue := crewed(t, "", `case $PROMPT in
*"Keep the old one"*) say Keeping; await finish; land ;;
*) say 'Which cookie should stay?' ;;
esac`)
		repo.Arbor("todo", "add", "Fix login")
		repo.Start("git-arbor", "run")
		server := testbrowser.Serve(t, repo, "--manage")
		tab := server.Open(screen, "#threads")
		tab.Click(`[aria-label="Needs you"] .thread-row >> Parked`)
		tab.See(".message.warn >> Which cookie should stay?")
		tab.See(".message:not(.bad) >> stopped without settling anything")

		tab.Fill(".token-form input", "wrong")
		tab.Type("\n")
		tab.Fill("#thread-text", "Keep the old one")
		tab.Click(".thread-composer button >> Reply")
		tab.See(".thread-foot [role=alert]")
		tab.Fill(".token-form input", server.Token)
		tab.Click(".token-form button")
		tab.SeeTexts("#thread-text", "Keep the old one")
		tab.Click(".thread-composer button >> Dismiss")
		tab.Shot("thread-parked")

		tab.Click(".thread a >> Plan")
		tab.Click(".task-question a >> Answer")
		tab.Until(`location.hash === "#inbox/fix-login-1"`)
		tab.Until(warnsOfLeaving)
		tab.Click(".nav-link >> Threads")
		tab.Click(".thread-row >> Fix login")

		tab.Click(".thread-composer button >> Reply")
		tab.See(".message.own >> Keep the old one")
		tab.SeeTexts("#thread-text", "")
		tab.Until("!" + warnsOfLeaving)

		// Neither live output nor the task's end takes away what is being typed.
		tab.Fill("#thread-text", "Too")
		tab.See(".transcript >> Keeping")
		cue("finish")
		tab.See(".thread .page-head .chip >> Merged")
		tab.Type(" late")
		tab.Type("\n", kb.ModifierCtrl)
		tab.See(".thread-composer [role=alert] >> has finished")
		tab.SeeTexts("#thread-text", "Too late")
		tab.Shot("thread-refused")
	})
}

func TestAskingTheProductOrchestrator(t *testing.T) {
	onBothScreens(t, func(t *testing.T, screen testbrowser.Screen) {
		repo, _ := crewed(t, "[productOrchestrator]\nagent = 'scripted'\nprompt = 'You oversee.'\n",
			`case $PROMPT in *"Think hard"*) say Thinking; await never ;; esac
call decide '{"action": "answer", "text": "Nothing is late."}'`)
		server := testbrowser.Serve(t, repo, "--manage")
		tab := server.Open(screen, "#token="+server.Token)
		tab.Click(".nav-link >> Threads")
		tab.Click(".thread-row >> Product thread")
		tab.See(".empty >> Nothing said yet")
		tab.Shot("product-empty")

		tab.Fill("#thread-text", "What is late?")
		tab.Click(".thread-composer button >> Ask")
		tab.See(".message.own >> What is late?")
		runner := repo.Start("git-arbor", "run")
		tab.See(".message >> Nothing is late.")

		repo.Arbor("ask", "Think hard")
		tab.See(".transcript >> Thinking")
		tab.See(".run-toggle >> Live output")
		tab.Shot("product")
		runner.Signal(syscall.SIGKILL)
		tab.Gone(".run-toggle >> Live output")

		tab.Run(`location.hash = "#threads/task/nobody"`)
		tab.See(".notice >> nobody has no thread")
	})
}
