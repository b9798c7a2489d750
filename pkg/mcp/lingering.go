package mcp

import (
	"context"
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
	unanswered map[jsonrpc.ID]bool
}

func (c *lingeringConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	// A subscription is a call that is never answered.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		c.unanswered[request.ID] = true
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
	_ = c.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		delete(c.unanswered, response.ID)
		c.answered.Broadcast()
	}
	return nil
}

// Close frees Read, since a closing SDK writes no more answers.
func (c *lingeringConnection) Close() error {
	c.mutex.Lock()
	clear(c.unanswered)
	c.answered.Broadcast()
	c.mutex.Unlock()
	return c.Connection.Close()
}
