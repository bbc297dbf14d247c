package inventory

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// errOverdue is the cause of a context whose handler has run out of time.
var errOverdue = fmt.Errorf("the handler's time is up: %w", context.DeadlineExceeded)

// A deadlineContext acts as one from [context.WithDeadlineCause] does, but makes
// that only when it is asked whether it has ended. A handler that waits for nothing
// never asks, and the timer and the link to the parent would be a fifth of its call.
type deadlineContext struct {
	parent   context.Context
	deadline time.Time

	mu sync.Mutex
	// made and cancelMade are nil until they are needed.
	made       context.Context
	cancelMade context.CancelFunc
	cancelled  bool
}

func (c *deadlineContext) Deadline() (time.Time, bool) { return c.onDemand().Deadline() }

func (c *deadlineContext) Done() <-chan struct{} { return c.onDemand().Done() }

func (c *deadlineContext) Err() error { return c.onDemand().Err() }

// Value goes through the context that was made, since package context finds the cause in that way.
func (c *deadlineContext) Value(key any) any {
	c.mu.Lock()
	made := c.made
	c.mu.Unlock()
	if made != nil {
		return made.Value(key)
	}
	return c.parent.Value(key)
}

func (c *deadlineContext) onDemand() context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.made == nil {
		c.made, c.cancelMade = context.WithDeadlineCause(c.parent, c.deadline, errOverdue)
		if c.cancelled {
			c.cancelMade()
		}
	}
	return c.made
}

// cancel ends the context, for whatever the handler has left running.
func (c *deadlineContext) cancel() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cancelled = true
	if c.made != nil {
		c.cancelMade()
	}
}
