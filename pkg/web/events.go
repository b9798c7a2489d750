package web

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"
)

const (
	heartbeat = 5 * time.Second
	// streamPatience is how long a client may take over one batch before it is dropped.
	streamPatience = 30 * time.Second
)

type eventStream struct{}

func init() {
	rawRoute[eventStream]("GET /api/events", "Follow the changes made by any process, as server-sent events", (*server).streamEvents)
}

// streamEvents sends batches, each ended by a synced event. The first has every feed whole.
func (s *server) streamEvents(w http.ResponseWriter, r *http.Request) error {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	if r.Method == http.MethodHead {
		return nil
	}
	defer s.hub.join()()
	send := func(event string, data []byte) { _, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event, data) }

	var sent map[string]*edition
	for overdue := false; ; {
		editions, changed := s.hub.latest()
		if sent != nil || overdue || isComplete(editions) {
			allowWriting(w, streamPatience)
			if sent == nil { // an open page outlives the server that it came from
				send("server", whole(map[string]any{"page": s.page, "manage": s.Manage}).data)
			}
			for _, name := range slices.Sorted(maps.Keys(editions)) {
				if editions[name] != sent[name] {
					editions[name].tell(name, sent[name], send)
				}
			}
			send("synced", []byte("{}"))
			if sent = editions; http.NewResponseController(w).Flush() != nil {
				return nil //nolint:nilerr // the client has gone
			}
		}
		select {
		case <-r.Context().Done():
			return nil
		case <-changed:
		case <-time.After(heartbeat):
			overdue = true
		}
	}
}

func isComplete(editions map[string]*edition) bool {
	return !slices.ContainsFunc(sources, func(s *source) bool { return s.every == 0 && editions[s.feeds[0]] == nil })
}
