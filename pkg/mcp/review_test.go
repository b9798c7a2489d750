package mcp

import (
	"strings"
	"testing"

	"git-arbor/pkg/testrepo"
)

func TestAnAgentTakesPartInAReview(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t)
	task := repo.Task("alpha")
	task.Commit("big.txt", strings.Repeat("filler\n", 50_000))
	task.Commit("small*.txt", "one\ntwo\n")
	c := connect(t, repo)

	contains(t, c.must("diff", object{"task": "alpha"}), `+filler`, `"truncated":true`)
	contains(t, c.must("diff", object{"task": "alpha", "path": "small*.txt"}), `+two`, `"truncated":false`)
	c.refused("not_found", "diff", object{"task": "alpha", "path": "README.md"})

	contains(t, c.must("note_add", object{"task": "alpha", "path": "small*.txt", "line": 2, "text": "Why?"}), `"code":"two"`, `"by":"agent"`)
	c.refused("not_found", "note_add", object{"task": "alpha", "path": "small*.txt", "line": 3, "text": "Why?"})
	c.must("note_reply", object{"task": "alpha", "id": 1, "text": "Because"})
	contains(t, c.must("show", object{"task": "alpha"}), "Because")
	c.must("note_resolve", object{"task": "alpha", "id": 1})
	contains(t, c.must("note_list", object{"task": "alpha"}), `"resolved":true`)

	c.must("escalate", object{"task": "alpha", "reason": "Look", "review": true})
	contains(t, c.must("inbox", nil), `"kind":"review"`)
	waiting := c.start(t.Context(), "wait", object{"task": "alpha", "answered": true})
	repo.Arbor("approve", "alpha")
	contains(t, textOf(<-waiting, 0), `"approved":true`)
}
