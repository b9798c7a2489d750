package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type faultyCommand struct{}

func (*faultyCommand) run(context.Context, *invocation) error { panic("broken") }

func TestAPanicIsNotMistakenForAConflict(t *testing.T) {
	register[faultyCommand](command{name: "faulty", hidden: true, noRepo: true})
	t.Cleanup(func() { delete(commands, "faulty") })
	output, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()

	code := runArbor(t.Context(), newInvocation(nil, output, output), []string{"faulty"})
	printed, _ := os.ReadFile(output.Name())
	if code != 1 || !strings.HasPrefix(string(printed), `{"reason":"usage","message":"git-arbor has a bug: broken`) {
		t.Errorf("exit %d: %s", code, printed)
	}
}
