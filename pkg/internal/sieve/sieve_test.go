package sieve

import (
	"fmt"
	"strings"
	"testing"
)

func TestACallThatIsTooLongIsAnsweredByItsID(t *testing.T) {
	t.Parallel()
	params := `"params":{"id":1,"text":"` + strings.Repeat("x", MaxLine) + `","id":2}`
	for around, want := range map[string]string{
		`{"jsonrpc":"2.0","id":7,"method":"ping",%s}`:         `"id":7,`,
		`{"method": "ping", %s, "jsonrpc": "2.0", "id": "a"}`: `"id":"a",`,
		`{"jsonrpc":"2.0","method":"ping",%s}`:                `"id":null,`,
	} {
		var answer strings.Builder
		s := newSieve(strings.NewReader(fmt.Sprintf(around, params)+"\n"), &answer)
		if n, _ := s.Read(make([]byte, 1)); n != 0 {
			t.Errorf("%s was let through", around)
		}
		if !strings.Contains(answer.String(), want) {
			t.Errorf("%s was answered with %s", around, &answer)
		}
	}
}
