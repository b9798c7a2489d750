package arbor

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// slotsFile maps tasks' names to their slots. It is apart from the records so
// that a task gets one however it came to be, and keeps it if its record is damaged.
const slotsFile = "slots.json"

// slotOf gives a task, or a worktree that is being submitted, the number that it has or else
// the lowest that is free. They start at 1, which leaves a port plus 0 to the main tree.
func (r *Repo) slotOf(ctx context.Context, task string) (slot int, err error) {
	if slot = r.readSlots()[task]; slot > 0 {
		return slot, nil
	}
	err = r.locked(ctx, slotsFile, func(context.Context) error {
		slots := r.readSlots()
		if slot = slots[task]; slot > 0 {
			return nil
		}
		tasks, tasksErr := r.store.Names(tasksDir, ".json")
		guests, guestsErr := r.store.Names(guestsDir, ".json")
		if err := cmp.Or(tasksErr, guestsErr); err != nil {
			return err
		}
		live := slices.Sorted(slices.Values(append(tasks, guests...)))
		maps.DeleteFunc(slots, func(name string, _ int) bool {
			_, found := slices.BinarySearch(live, name)
			return !found
		})
		slot = 1
		for _, taken := range slices.Sorted(maps.Values(slots)) {
			if taken == slot {
				slot++
			}
		}
		slots[task] = slot
		return r.store.Write(slotsFile, slots)
	})
	return slot, err
}

func (r *Repo) readSlots() (slots map[string]int) {
	if r.store.Read(slotsFile, &slots) != nil || slots == nil {
		return map[string]int{}
	}
	return slots
}
