package runner_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"git-arbor/pkg/internal/thread"
	"git-arbor/pkg/testrepo"
)

// The example agent asks for permission and streams a canned turn, but calls
// no MCP tool, so its task must end as a question.
func TestTheGoSDKsExampleAgent(t *testing.T) {
	example := filepath.Join(t.TempDir(), "example-agent")
	f := setUp(t, fmt.Sprintf("[agents.go]\ncommand = [%q]\n[[stages]]\nname = 'build'\nagent = 'go'\n", example), "", "a")
	if output, err := exec.Command("go", "build", "-o", example, "github.com/coder/acp-go-sdk/example/agent").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	f.once("parked a-1")
	f.contains(f.Arbor("inbox", "--json"), "successfully updated the configuration", "never started the MCP server")
	f.contains(f.Arbor("thread", "--run", f.messages("a-1", thread.RunStarted)[0].Run), "Reading project files", "granted: Modifying")
}

func TestAnAgentOnTheTypeScriptSDK(t *testing.T) {
	dir, _ := filepath.Abs("../../testdata/npm-agent")
	node, err := exec.LookPath("node")
	if err != nil || !testrepo.Exists(dir+"/node_modules") {
		const why = "it needs node, and `npm ci` in testdata/npm-agent"
		if os.Getenv("CI") != "" {
			t.Fatal(why)
		}
		fmt.Println("SKIPPED the agent on the TypeScript SDK:", why)
		t.Skip(why)
	}
	f := setUp(t, fmt.Sprintf("[agents.npm]\ncommand = [%q, %q]\n[[stages]]\nname = 'build'\nagent = 'npm'\n[orchestrator]\nagent = 'npm'\n", node, dir+"/agent.js"), "", "a")
	f.once("merged a-1")
	f.equal("the permission", f.Read("npm.txt"), "granted")
	f.contains(f.Arbor("thread", "--run", f.messages("a-1", thread.Decision)[0].Run), "My tools: decide")
}
