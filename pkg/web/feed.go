package web

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"git-arbor/pkg/internal/arbor"
)

// A source reads one feed, or several that must agree, whenever one of its topics changes.
type source struct {
	feeds  []string
	topics arbor.Topics
	every  time.Duration // set for a slow one
	read   func(context.Context, *arbor.Repo) ([]*edition, error)
}

var sources []*source

// feed adds an event of this name, which carries what read gives whenever that changes.
func feed[T any](name string, topics arbor.Topics, read func(context.Context, *arbor.Repo) (T, error)) {
	slowFeed(name, topics, 0, read)
}

// slowFeed is feed for what costs much, or changes without a topic. It is read
// at least this often while a page is open, and no stream waits for it.
func slowFeed[T any](name string, topics arbor.Topics, every time.Duration, read func(context.Context, *arbor.Repo) (T, error)) {
	sources = append(sources, &source{[]string{name}, topics, every, func(ctx context.Context, repo *arbor.Repo) ([]*edition, error) {
		value, err := read(ctx, repo)
		return []*edition{whole(value)}, err
	}})
}

// An edition is a feed at one moment, encoded once for all streams. It never changes.
type edition struct {
	problem string // why there is no data
	data    []byte

	// A list that changes an item at a time has these too.
	itemEvent string
	keys      []string          // each is the JSON that tells an item's removal
	items     map[string][]byte // by key; slices of data
}

func whole(value any) *edition {
	data, err := encode(value)
	if err != nil {
		return &edition{problem: err.Error()}
	}
	return &edition{data: data}
}

// itemised is a list whose changes are sent as itemEvent, and as itemEvent_removed
// with only the field that key gives.
func itemised[T any](list []T, itemEvent string, key func(T) (field string, value any)) *edition {
	e := &edition{itemEvent: itemEvent, items: make(map[string][]byte, len(list))}
	encoded := make([][]byte, len(list))
	for i, item := range list {
		one := whole(item)
		if one.problem != "" {
			return one
		}
		field, value := key(item)
		encoded[i], e.keys = one.data, append(e.keys, string(whole(map[string]any{field: value}).data))
	}
	e.data = fmt.Appendf(nil, "[%s]", bytes.Join(encoded, []byte(",")))
	at := len("[")
	for i, item := range encoded {
		e.items[e.keys[i]] = e.data[at : at+len(item)]
		at += len(item) + len(",")
	}
	return e
}

func (e *edition) same(other *edition) bool {
	return other != nil && e.problem == other.problem && bytes.Equal(e.data, other.data)
}

// tell sends what a client that has the edition before, or nil, lacks.
func (e *edition) tell(name string, before *edition, send func(event string, data []byte)) {
	switch {
	case e.problem != "":
		send("problem", whole(map[string]string{"feed": name, "message": e.problem}).data)
	case e.items == nil || before == nil || before.items == nil:
		send(name, e.data)
	default:
		for _, key := range before.keys {
			if e.items[key] == nil {
				send(e.itemEvent+"_removed", []byte(key))
			}
		}
		for _, key := range e.keys {
			if !bytes.Equal(e.items[key], before.items[key]) {
				send(e.itemEvent, e.items[key])
			}
		}
	}
}
