package store

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// gathering lets the writes of one command arrive as one report.
	gathering = 10 * time.Millisecond
	// patrol is how often everything is looked at, in case a watch missed it.
	patrol = 2 * time.Second
)

// Spot is a path to watch, which need not exist yet, and what a change there means.
type Spot[News ~uint] struct {
	Path  string
	Means News
	Dir   bool // its entries count too
}

// Lookout is Watch for a long-lived reader that must know what changed, and
// must cost next to nothing while nothing does.
type Lookout[News ~uint] struct {
	// Spots is asked again after each change, which may have made new ones.
	Spots func() []Spot[News]

	// Pulse, if set, describes what no file shows. It is taken on each patrol,
	// and when something happens in the directory PulseIn.
	Pulse      func() string
	PulseIn    string
	PulseMeans News

	// Clock, if set, is reported at this interval.
	Clock      News
	ClockEvery time.Duration
}

type stamp struct{ modified, size int64 }

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime().UnixNano(), info.Size()}
}

type lookout[News ~uint] struct {
	Lookout[News]

	watcher *fsnotify.Watcher // nil when the system has none to spare
	spots   map[string]Spot[News]
	stamps  map[string]stamp
	pulse   string
}

// Start reports changes until ctx ends, and then closes the channel.
func (l Lookout[News]) Start(ctx context.Context) <-chan News {
	running := &lookout[News]{Lookout: l}
	running.watcher, _ = fsnotify.NewWatcher()
	running.survey()
	running.takePulse()
	reports := make(chan News)
	go running.run(ctx, reports)
	return reports
}

func (l *lookout[News]) run(ctx context.Context, reports chan<- News) {
	defer close(reports)
	var events <-chan fsnotify.Event
	if l.watcher != nil {
		defer l.watcher.Close()
		events = l.watcher.Events
		go discardErrors(l.watcher) // the next patrol finds what they were about
	}
	patrols, clock := time.Tick(patrol), time.Tick(l.ClockEvery)
	var heard, ready News
	var gathered <-chan time.Time
	for {
		outlet := reports
		if ready == 0 {
			outlet = nil
		}
		select {
		case <-ctx.Done():
			return
		case outlet <- ready:
			ready = 0
		case event := <-events:
			if news, matters := l.meaning(event); matters {
				if heard |= news; gathered == nil {
					gathered = time.After(gathering)
				}
			}
		case <-gathered:
			ready |= heard | l.survey() | l.takePulse()
			heard, gathered = 0, nil
		case <-patrols:
			if l.moved() {
				ready |= l.survey()
			}
			ready |= l.takePulse()
		case <-clock:
			ready |= l.Clock
		}
	}
}

// discardErrors needs a goroutine of its own: fsnotify sends some errors while
// it holds the lock that Add, Remove and WatchList wait for.
func discardErrors(watcher *fsnotify.Watcher) {
	for range watcher.Errors {
		continue
	}
}

func (l *lookout[News]) meaning(event fsnotify.Event) (news News, matters bool) {
	dir, name := filepath.Dir(event.Name), filepath.Base(event.Name)
	switch {
	case event.Op == fsnotify.Chmod: // a heartbeat
		return 0, false
	case dir == l.PulseIn || event.Name == l.PulseIn:
		return 0, true
	case name == "index" || strings.HasSuffix(name, ".lock"): // git at work, with nothing to show yet
		return 0, false
	}
	spot, matters := l.spots[event.Name]
	if parent := l.spots[dir]; parent.Dir {
		return spot.Means | parent.Means, true
	}
	return spot.Means, matters
}

// survey renews the watches, and finds the spots that came, went or changed.
func (l *lookout[News]) survey() (news News) {
	spots, stamps := map[string]Spot[News]{}, map[string]stamp{}
	wanted := map[string]bool{}
	if l.Pulse != nil {
		wanted[l.PulseIn] = true
	}
	for _, spot := range l.Spots() {
		spots[spot.Path], wanted[filepath.Dir(spot.Path)] = spot, true
		if spot.Dir {
			wanted[spot.Path] = true
		}
	}
	l.watch(wanted) // before the stamps, so that no change falls between the two
	for path, spot := range spots {
		if stamps[path] = stampOf(path); stamps[path] != l.stamps[path] {
			news |= spot.Means
		}
	}
	for path, spot := range l.spots {
		if _, stays := spots[path]; !stays {
			news |= spot.Means
		}
	}
	l.spots, l.stamps = spots, stamps
	return news
}

func (l *lookout[News]) watch(dirs map[string]bool) {
	if l.watcher == nil {
		return
	}
	for _, dir := range l.watcher.WatchList() {
		if !dirs[dir] {
			_ = l.watcher.Remove(dir)
		}
		delete(dirs, dir)
	}
	for dir := range dirs {
		_ = l.watcher.Add(dir)
	}
}

func (l *lookout[News]) moved() bool {
	for path, was := range l.stamps {
		if stampOf(path) != was {
			return true
		}
	}
	return false
}

func (l *lookout[News]) takePulse() News {
	if l.Pulse == nil {
		return 0
	}
	before := l.pulse
	if l.pulse = l.Pulse(); l.pulse == before {
		return 0
	}
	return l.PulseMeans
}

// LocksDir is where the locks' files are.
func (s *Store) LocksDir() string { return s.Path("locks") }

// LockNames lists the locks that start with prefix and have a file, held or not.
func (s *Store) LockNames(prefix string) (names []string) {
	files, _ := s.Names("locks", ".lock")
	for _, file := range files {
		if name, err := url.PathUnescape(file); err == nil && strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	return names
}
