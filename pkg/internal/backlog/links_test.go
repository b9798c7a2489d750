package backlog

import (
	"strings"
	"testing"
)

func TestALongLoopIsToldBriefly(t *testing.T) {
	var board Board
	for id := 1; id <= 1000; id++ {
		if todo := board.Add(); id > 1 {
			todo.BlockedBy = []int{id - 1}
		}
	}
	err := board.Link(board.Todos[0], 1000)
	if err == nil || len(err.Error()) > 400 || !strings.HasSuffix(err.Error(), "#992, and so on to #1") {
		t.Errorf("got %v", err)
	}
}
