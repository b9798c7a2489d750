// Package browser_test uses the page as a person would: the real server, on a
// real repository, in Chromium.
package browser_test

import (
	"os"
	"testing"

	"git-arbor/pkg/testbrowser"
	"git-arbor/scripts/scripted"
)

func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] == asAgent {
		scripted.Main(os.Getenv("SCRIPT"))
		return
	}
	defer testbrowser.Close()
	m.Run()
}

func needBrowser(t *testing.T) {
	t.Helper()
	switch {
	case testbrowser.Program() != "":
	case os.Getenv("CI") != "":
		t.Fatal("there is no chromium on PATH")
	default:
		t.Skip("there is no chromium on PATH")
	}
}

// warnsOfLeaving is true on a page that would ask before it is closed or reloaded.
const warnsOfLeaving = `!dispatchEvent(new Event("beforeunload", { cancelable: true }))`

// onBothScreens runs a test at phone and at desktop width, side by side.
func onBothScreens(t *testing.T, test func(*testing.T, testbrowser.Screen)) {
	t.Helper()
	needBrowser(t)
	t.Parallel()
	for _, screen := range []testbrowser.Screen{testbrowser.Phone, testbrowser.Desktop} {
		t.Run(screen.Name, func(t *testing.T) {
			t.Parallel()
			test(t, screen)
		})
	}
}
