package backlog

import "fmt"

// Kind says which sort of rule a change broke.
type Kind int

// The kinds of Problem.
const (
	Invalid Kind = iota // past a limit, or out of order in a lane
	Missing             // no such todo, lane or attachment
	Taken               // the todo or the lane's name is someone else's
	Loop                // the link would make a cycle
)

// Problem is a broken rule, with the facts that a program would want.
type Problem struct {
	Kind    Kind
	Message string
	Facts   map[string]any
}

func (p *Problem) Error() string { return p.Message }

func problem(kind Kind, format string, args ...any) *Problem {
	return &Problem{Kind: kind, Message: fmt.Sprintf(format, args...), Facts: map[string]any{}}
}

func (p *Problem) with(key string, value any) *Problem {
	p.Facts[key] = value
	return p
}
