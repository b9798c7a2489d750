package store

import (
	"context"
	"time"

	"github.com/fsnotify/fsnotify"
)

// slowTick stands behind the watches: they can run out, and a process that
// dies changes no file.
const slowTick = time.Second

// Watch signals, until ctx ends, whenever something may have changed in the
// store's directories dirs ("." is the store itself). Signals coalesce. A
// directory that does not exist yet is picked up when it appears.
func (s *Store) Watch(ctx context.Context, dirs ...string) <-chan struct{} {
	changed := make(chan struct{}, 1)
	var events <-chan fsnotify.Event
	subscribe, stop := func() {}, func() {}
	if watcher, err := fsnotify.NewWatcher(); err == nil {
		events = watcher.Events
		go discardErrors(watcher) // the next tick stands in for dropped events
		stop = func() { _ = watcher.Close() }
		subscribe = func() {
			for _, dir := range dirs {
				_ = watcher.Add(s.Path(dir))
			}
		}
	}
	subscribe()
	go func() {
		defer stop()
		ticker := time.NewTicker(slowTick)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				subscribe()
			case event := <-events:
				if event.Has(fsnotify.Create) {
					subscribe()
				}
			}
			select {
			case changed <- struct{}{}:
			default:
			}
		}
	}()
	return changed
}
