package web

import (
	"fmt"
	"testing"
)

func TestAVerdictNeedsTheTokenAndNamesWhatWasRead(t *testing.T) {
	s := newSite(t, "--manage")
	task := s.Task("alpha")
	task.Write("ARBOR.md", "## Blocked\n- [ ] 1. Which port?\n  - (a) 80\n")
	task.Commit("a.txt", "read\n")
	read := fmt.Sprintf(`{"head": %q}`, task.Git("rev-parse", "HEAD"))
	const api = "POST /api/tasks/alpha/"

	for _, write := range []string{"approve", "request-changes", "answer", "retry", "notes", "notes/1/replies", "notes/1/resolve"} {
		s.expect(s.send(api+write, "{}"), 401)
	}
	task.Commit("a.txt", "unread\n")
	s.expect(s.manage(api+"approve", read), 409, "has moved on")
	s.expect(s.manage(api+"approve", `{"head": ""}`), 400, "must name the commit")
	s.expect(s.send("GET /api/tasks/alpha/diff?sinceApproval=true", ""), 404, "never been approved")

	s.expect(s.manage(api+"answer", `{"question": 1, "subject": "Which host?", "text": "Mine"}`), 409, "has changed since")
	s.expect(s.manage(api+"answer", `{"question": 1, "choices": ["z"]}`), 400, "no choice")
	s.expect(s.manage(api+"notes", `{"path": "a.txt", "line": 2, "text": "Why?"}`), 404, "no line 2")
	s.expect(s.send("GET /api/inbox", ""), 200, "Which port?")
}
