package main

import (
	"fmt"
	"strings"

	"git-arbor/pkg/testbrowser"
)

func init() {
	register("review", "opening a large task's review in Chromium, with nothing cached", func(b *bench) {
		if !b.hasBrowser() {
			return
		}
		openReview(b, "a task of 1,000 files", b.size(1000, 20), 10, ".line")
		openReview(b, "a task of 50,000 lines, in 11 files", b.size(11, 1), b.size(4600, 20), ".line")
		openReview(b, "a task of 50,000 lines, in one file", 1, b.size(50000, 6000), ".file-summary p")
	})
}

// openReview times a task that rewrites every line of its files, from the
// navigation until the first file's content has been painted.
func openReview(b *bench, work string, files, changedLines int, content string) {
	p := b.project(ours, "")
	commit := func(in project, version string) {
		for file := range files {
			var text strings.Builder
			for line := range changedLines / 2 { // each is removed and added
				fmt.Fprintf(&text, "\tvalue%d := compute(file%d, %q)\n", line, file, version)
			}
			in.Write(fmt.Sprintf("pkg/part%02d/file%03d.go", file/25, file), text.String())
		}
		in.Git("add", "--all")
		in.Git("commit", "--quiet", "--message", version)
	}
	commit(p, "before")
	commit(project{p.Task("large"), ours, b}, "after")

	server := testbrowser.Serve(b, p.Repo)
	defer server.Stop()
	b.atMost(work, b.opening(server, "#review/large", content).Seconds(), 1, "s", "")
}
