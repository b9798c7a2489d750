package arbor

import (
	"context"
	"fmt"
	"sync"
)

// Progress is news from a verb that is still running. A step replaces the one
// before it; a warning should stay in view.
type Progress struct {
	Text    string `json:"text"`
	Warning bool   `json:"warning"`
}

type progressKey struct{}

// WithProgress has verbs called with the returned context report to report.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	var one sync.Mutex // a gate reports from beside its merge
	return context.WithValue(ctx, progressKey{}, func(p Progress) {
		one.Lock()
		defer one.Unlock()
		report(p)
	})
}

func step(ctx context.Context, format string, args ...any) {
	report(ctx, Progress{Text: fmt.Sprintf(format, args...)})
}

func warn(ctx context.Context, format string, args ...any) {
	report(ctx, Progress{Text: fmt.Sprintf(format, args...), Warning: true})
}

func report(ctx context.Context, p Progress) {
	if report, ok := ctx.Value(progressKey{}).(func(Progress)); ok {
		report(p)
	}
}
