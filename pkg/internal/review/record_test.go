package review

import "testing"

func TestAnApprovalCoversItsCommitAndItsRebasesUntilWithdrawn(t *testing.T) {
	var record Record
	expect := func(want map[string]bool) {
		t.Helper()
		for head, covered := range want {
			if record.Approval.Covers(head) != covered {
				t.Errorf("Covers(%s) = %t", head, !covered)
			}
		}
	}
	record.Carry("a", "b")
	expect(map[string]bool{"a": false, "b": false})

	record.Approve("a", "fork", Stamp{})
	record.Carry("a", "b")
	record.Carry("b", "c")
	record.Carry("amended", "d")
	expect(map[string]bool{"a": true, "b": true, "c": true, "amended": false, "d": false})

	record.RequestChanges(Stamp{})
	record.Carry("c", "e")
	expect(map[string]bool{"a": false, "c": false, "e": false})

	record.Approve("e", "fork", Stamp{})
	expect(map[string]bool{"a": false, "c": false, "e": true})
}
