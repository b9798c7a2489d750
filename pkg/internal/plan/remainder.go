package plan

import "strings"

// Remainder is a plan without its title and its questions, for a reader who is
// shown those apart. A Blocked heading stays only if something is left under it.
func Remainder(src []byte) string {
	r := read(decode(src))
	apart := map[int]bool{r.titleLine: true}
	for _, line := range r.choiceLines {
		apart[line] = true
	}
	for i, extent := range r.spans {
		for line := r.plan.Questions[i].Line; line <= extent.lastLine; line++ {
			apart[line] = true
		}
	}
	for _, lines := range r.blockedLines {
		empty := true
		for line := lines[0] + 1; line <= lines[1]; line++ {
			empty = empty && (apart[line] || strings.TrimSpace(r.line(line)) == "")
		}
		apart[lines[0]] = apart[lines[0]] || empty
	}
	var rest strings.Builder
	for line := 1; line <= len(r.starts); line++ {
		if !apart[line] {
			rest.WriteString(r.line(line) + "\n")
		}
	}
	return rest.String()
}
