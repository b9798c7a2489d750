package thread

import "slices"

// ProductCapacity is how many messages the product thread holds before its
// older half is dropped.
const ProductCapacity = 2000

// Stage binds an agent to a role.
type Stage struct {
	Name   string `json:"name"`
	Agent  string `json:"agent"`
	Prompt string `json:"prompt"`
}

// AdjustStages applies the product orchestrator's changes to the configured
// stages. They live in its thread, since arbor.toml is the person's file.
func AdjustStages(configured []Stage, product []Message) []Stage {
	stages := slices.Clone(configured)
	for _, m := range product {
		if m.Kind != StageSet {
			continue
		}
		at := slices.IndexFunc(stages, func(s Stage) bool { return s.Name == m.Stage })
		if at >= 0 {
			stages = slices.Delete(stages, at, at+1)
		} else {
			at = len(stages)
		}
		if m.Position > 0 {
			at = min(m.Position-1, len(stages))
		}
		if m.Action != ActRemove {
			stages = slices.Insert(stages, at, Stage{Name: m.Stage, Agent: m.Agent, Prompt: m.Text})
		}
	}
	return stages
}

// Settlement returns the message that settled a request.
func Settlement(product []Message, request int) (Message, bool) {
	at := slices.IndexFunc(product, func(m Message) bool { return m.Settles == request })
	if at < 0 {
		return Message{}, false
	}
	return product[at], true
}

// PendingAsk returns the oldest thing that a person asked and nobody answered.
func PendingAsk(product []Message) (Message, bool) {
	for _, m := range product {
		if m.Kind == Request && m.From == FromPerson {
			if _, settled := Settlement(product, m.Seq); !settled {
				return m, true
			}
		}
	}
	return Message{}, false
}

// trimProduct splits a full product thread into what stays and what goes.
// Stage changes and unanswered asks stay whatever their age: they are in force.
func trimProduct(product []Message) (kept, dropped []Message) {
	if len(product) <= ProductCapacity {
		return product, nil
	}
	for i, m := range product {
		keep := i >= len(product)-ProductCapacity/2 || m.Kind == StageSet
		if !keep && m.Kind == Request && m.From == FromPerson {
			_, settled := Settlement(product, m.Seq)
			keep = !settled
		}
		if keep {
			kept = append(kept, m)
		} else {
			dropped = append(dropped, m)
		}
	}
	return kept, dropped
}
