package mcp

import (
	"context"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"git-arbor/pkg/internal/arbor"
)

// heartbeat is how often a long step is reported again. Clients give up on a
// call that has been silent for a minute or so, and a gate takes longer.
const heartbeat = 2 * time.Second

// reporter passes a call's progress on, and gathers its warnings.
type reporter struct {
	request *sdk.CallToolRequest

	mutex    sync.Mutex
	latest   string
	sent     float64
	warnings []string
	ended    bool
}

func (r *reporter) add(ctx context.Context, p arbor.Progress) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if p.Warning {
		r.warnings = append(r.warnings, "warning: "+p.Text)
	} else {
		r.latest = p.Text
	}
	r.notify(ctx, p.Text)
}

func (r *reporter) repeat(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(heartbeat):
		}
		r.mutex.Lock()
		r.notify(ctx, r.latest)
		r.mutex.Unlock()
	}
}

func (r *reporter) notify(ctx context.Context, text string) {
	if token := r.request.Params.GetProgressToken(); token != nil && !r.ended {
		r.sent++
		_ = r.request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: r.sent, Message: text})
	}
}

// end gives the warnings. No progress may follow a call's answer.
func (r *reporter) end() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.ended = true
	return r.warnings
}
