package web

import (
	"context"
	"maps"
	"sync"
	"time"

	"git-arbor/pkg/internal/arbor"
)

// A hub keeps the latest edition of each feed, read once for all streams. It
// queues nothing: a stream works out what it lacks when it is ready to send,
// so a slow one skips editions and holds nobody up.
type hub struct {
	mutex    sync.Mutex
	repo     *arbor.Repo // with the last configuration that could be read
	editions map[string]*edition
	changed  chan struct{} // closed and replaced at each new edition
	streams  int
	stale    map[*source]chan struct{} // holds a signal while a source is to be read
}

func startHub(ctx context.Context, repo *arbor.Repo) *hub {
	h := &hub{repo: repo, editions: map[string]*edition{}, changed: make(chan struct{}), stale: map[*source]chan struct{}{}}
	for _, s := range sources {
		h.stale[s] = make(chan struct{}, 1)
	}
	for _, s := range sources {
		go h.keepFresh(ctx, s)
	}
	go h.follow(ctx, repo.MainTree(), repo.Watch(ctx))
	return h
}

func (h *hub) follow(ctx context.Context, dir string, news <-chan arbor.Topics) {
	for topics := range news {
		h.outdate(topics)
		// Trunk's commits and the user's own git config are part of the configuration too.
		if topics&(arbor.TopicConfig|arbor.TopicBranches|arbor.TopicClock) != 0 && h.reconfigure(ctx, dir) {
			h.outdate(^arbor.Topics(0))
		}
	}
}

// reconfigure reports whether the configuration is another than before.
func (h *hub) reconfigure(ctx context.Context, dir string) bool {
	repo, err := arbor.Open(ctx, dir)
	if err != nil {
		return false // the repository feed tells of it
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	before := h.repo
	h.repo = repo
	return !repo.ConfiguredLike(before)
}

func (h *hub) outdate(topics arbor.Topics) {
	for s := range h.stale {
		if s.topics&topics != 0 {
			h.prompt(s)
		}
	}
}

func (h *hub) prompt(s *source) {
	select {
	case h.stale[s] <- struct{}{}:
	default:
	}
}

func (h *hub) keepFresh(ctx context.Context, s *source) {
	var due <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-h.stale[s]:
		case <-due:
		}
		began := time.Now()
		if due = nil; !h.refresh(ctx, s) {
			continue
		}
		// Resting leaves the machine to the agents while changes pour in.
		took := time.Since(began)
		if s.every == 0 {
			time.Sleep(min(took, 20*time.Millisecond) + max(0, took-100*time.Millisecond))
		} else {
			due = time.After(max(s.every, 500*took))
			time.Sleep(3 * took)
		}
	}
}

// refresh reads a source, unless nobody is listening: then its feeds are forgotten.
func (h *hub) refresh(ctx context.Context, s *source) (read bool) {
	h.mutex.Lock()
	repo, wanted := h.repo, h.streams > 0
	if !wanted {
		for _, name := range s.feeds {
			delete(h.editions, name)
		}
	}
	h.mutex.Unlock()
	if !wanted {
		return false
	}

	editions, err := s.safelyRead(ctx, repo)
	h.mutex.Lock()
	defer h.mutex.Unlock()
	news := false
	for i, name := range s.feeds {
		fresh := &edition{}
		if err != nil {
			fresh.problem = arbor.AsRefusal(err).Message
		} else {
			fresh = editions[i]
		}
		if ctx.Err() == nil && !fresh.same(h.editions[name]) {
			h.editions[name], news = fresh, true
		}
	}
	if news {
		close(h.changed)
		h.changed = make(chan struct{})
	}
	return true
}

func (s *source) safelyRead(ctx context.Context, repo *arbor.Repo) (editions []*edition, err error) {
	defer asBug(&err)
	ctx, cancel := context.WithTimeout(ctx, verbPatience)
	defer cancel()
	return s.read(ctx, repo)
}

// join counts a stream in, until leave is called.
func (h *hub) join() (leave func()) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.streams++
	for s := range h.stale {
		if h.editions[s.feeds[0]] == nil {
			h.prompt(s)
		}
	}
	return func() {
		h.mutex.Lock()
		defer h.mutex.Unlock()
		h.streams--
	}
}

// latest gives the editions, and a channel that is closed when there is a newer one.
func (h *hub) latest() (map[string]*edition, <-chan struct{}) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return maps.Clone(h.editions), h.changed
}
