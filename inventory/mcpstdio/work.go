package mcpstdio

import (
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// The reader never waits for room, since a cancellation or an answer of the
// user's may be next. So what waits for a turn is bounded instead.
const (
	maxWaiting      = 4096
	maxWaitingBytes = 64 << 20
)

// work is the requests that have been read and not yet answered.
type work struct {
	turns chan struct{}

	mu       sync.Mutex
	idle     sync.Cond
	requests int
	bytes    int
	closed   bool
	// cancellable holds the calls that the SDK does not know of.
	cancellable map[*call]bool
}

func newWork(maxCalls int) *work {
	w := &work{turns: make(chan struct{}, maxCalls), cancellable: map[*call]bool{}}
	w.idle.L = &w.mu
	return w
}

// add counts a request of some size, unless there is no room. c is nil for one that the SDK has.
func (w *work) add(size int, c *call) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	tooLarge := w.requests > 0 && w.bytes+size > maxWaitingBytes
	if w.closed || tooLarge || w.requests >= cap(w.turns)+maxWaiting {
		return false
	}
	w.requests++
	w.bytes += size
	if c != nil {
		w.cancellable[c] = true
	}
	return true
}

func (w *work) done(size int, c *call) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.cancellable, c)
	w.bytes -= size
	if w.requests--; w.requests == 0 && w.closed {
		w.idle.Broadcast()
	}
}

// wait takes no more requests, and returns once all are done.
func (w *work) wait() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.closed = true; w.requests > 0; {
		w.idle.Wait()
	}
}

func (w *work) cancel(id jsonrpc.ID) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for c := range w.cancellable {
		if c.ID() == id {
			c.cancel(errCancelled)
		}
	}
}

// cancelAll takes no more requests, and cancels those that the SDK does not know of.
func (w *work) cancelAll() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	for c := range w.cancellable {
		c.cancel(nil)
	}
}

// takeTurn waits until fewer calls run than the bound. Unless it fails, endTurn must follow.
func (w *work) takeTurn(ctx context.Context) error {
	select {
	case w.turns <- struct{}{}:
		return nil
	default:
	}
	select {
	case w.turns <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (w *work) endTurn() { <-w.turns }
