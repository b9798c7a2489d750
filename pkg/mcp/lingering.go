package mcp

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// lingering keeps the client's departure from the SDK until every call has
// been answered. The SDK would cancel them all, a landing among them.
type lingering struct {
	sdk.Transport

	clientLeft func()
}

func (l lingering) Connect(ctx context.Context) (sdk.Connection, error) {
	connection, err := l.Transport.Connect(ctx)
	c := &lingeringConnection{Connection: connection, clientLeft: l.clientLeft, unanswered: map[jsonrpc.ID]bool{}}
	c.answered = sync.NewCond(&c.mutex)
	return c, err
}

type lingeringConnection struct {
	sdk.Connection

	clientLeft func()
	mutex      sync.Mutex
	answered   *sync.Cond
	unanswered map[jsonrpc.ID]bool // false once the client has cancelled the call
}

func (c *lingeringConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	// A subscription is a call that is never answered.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		c.unanswered[request.ID] = true
	} else if ok && request.Method == "notifications/cancelled" {
		var cancelled sdk.CancelledParams
		_ = json.Unmarshal(request.Params, &cancelled)
		if id, _ := jsonrpc.MakeID(cancelled.RequestID); c.unanswered[id] {
			c.unanswered[id] = false
		}
	}
	if err != nil {
		c.clientLeft()
		for len(c.unanswered) > 0 {
			c.answered.Wait()
		}
	}
	return message, err
}

// Write never fails: that nobody hears of a landing is no reason to stop it.
func (c *lingeringConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	response, isResponse := message.(*jsonrpc.Response)
	if !isResponse || !c.cancelled(response.ID) {
		_ = c.Connection.Write(ctx, message)
	}
	if isResponse {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		delete(c.unanswered, response.ID)
		c.answered.Broadcast()
	}
	return nil
}

// cancelled tells of a call that its client has forgotten, and would take an answer to as an error.
func (c *lingeringConnection) cancelled(id jsonrpc.ID) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	wanted, known := c.unanswered[id]
	return known && !wanted
}

// Close frees Read, since a closing SDK writes no more answers.
func (c *lingeringConnection) Close() error {
	c.mutex.Lock()
	clear(c.unanswered)
	c.answered.Broadcast()
	c.mutex.Unlock()
	return c.Connection.Close()
}
