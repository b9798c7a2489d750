package cli

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/testrepo"
)

// The guide's shell blocks run in order, as one session. Its first plan becomes
// ARBOR.md, and each later one replaces the questions.
func TestTheGuideLandsATask(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t)
	repo.Arbor("todo", "add", "Show upload progress")
	var script strings.Builder
	var plan string
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(arbor.Skill(), -1) {
		switch {
		case block[1] == "sh":
			script.WriteString(block[2])
		case plan == "":
			plan = block[2]
			fmt.Fprintf(&script, "echo bar > upload.go\ncat > ARBOR.md <<'END'\n%sEND\n", plan)
			script.WriteString(`git arbor show --json | grep -F '"planProblems":[]'` + "\n")
		default:
			fmt.Fprintf(&script, "cat > ARBOR.md <<'END'\n%s\n%sEND\n", plan, block[2])
			script.WriteString(`git arbor show --json | grep -F '"text":"Where does the bar go?"'` + "\n")
		}
	}
	if out := repo.Must("sh", "-exc", script.String()); !strings.Contains(out, "next todo 2") {
		t.Errorf("the session printed:\n%s", out)
	}
	if landed := repo.Git("ls-files"); landed != "README.md\nupload.go" {
		t.Errorf("main holds %q", landed)
	}
}

func TestTheGuidesOtherCommandsExist(t *testing.T) {
	placeholders := strings.NewReplacer("<id>", "1", "<command>", "merge", "<", "", ">", "")
	for _, match := range regexp.MustCompile("`git arbor ([^`]+)`").FindAllStringSubmatch(arbor.Skill(), -1) {
		cmd, args, err := findCommand(shellWords(placeholders.Replace(match[1])))
		if cmd != nil {
			_, err = parse(cmd, args)
		}
		if err != nil {
			t.Errorf("%s: %v", match[0], err)
		}
	}
}

func TestTheGuideHasEachExitCode(t *testing.T) {
	for _, reason := range []arbor.Reason{
		arbor.Usage, arbor.Conflict, arbor.TestsFailed, arbor.LeaseLost, arbor.BudgetExhausted, arbor.LeaseHeld,
		arbor.Dirty, arbor.NotFound, arbor.HookFailed, arbor.Exists, arbor.Orphaned, arbor.MergeFailed,
		arbor.AlreadyRemoved, arbor.Timeout, arbor.Blocked, arbor.Cycle, arbor.Outdated,
	} {
		if row := fmt.Sprintf("| %d | `%s` |", reason.ExitCode(), reason); !strings.Contains(arbor.Skill(), row) {
			t.Errorf("no row starts %s", row)
		}
	}
}
