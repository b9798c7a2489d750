package cli

import (
	"context"
	"runtime"
	"runtime/debug"
)

// stampedVersion is set by the Makefile, through the linker.
var stampedVersion string

func init() {
	register[versionCommand](command{name: "version", group: groupSetup, rank: 8, noRepo: true,
		summary: "Print the version of git-arbor"})
}

type versionCommand struct{}

func (*versionCommand) run(_ context.Context, in *invocation) error {
	build := struct {
		Version  string `json:"version"`
		Go       string `json:"go"`
		Platform string `json:"platform"`
	}{version(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	return in.print(build, func(out *printer) {
		out.line("git-arbor %s (%s, %s)", build.Version, build.Go, build.Platform)
	})
}

func version() string {
	if stampedVersion != "" {
		return stampedVersion
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
