package dispatch

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/catalog"
)

func (r *Request) timeout() time.Duration {
	if r.target.owned {
		if own := r.item().Timeout; own > 0 {
			return own
		}
	}
	return r.View.Limits.Timeout
}

// errOverdue is the cause of a context whose handler has run out of time.
var errOverdue = fmt.Errorf("the handler's time is up: %w", context.DeadlineExceeded)

// runWithin answers at the deadline, even for a handler that takes no notice of its context.
func (r *Request) runWithin(ctx context.Context, timeout time.Duration, scope *callContext) (mcp.Result, error) {
	name, stragglers := r.item().Name, &r.View.dispatcher.stragglers
	if stragglers.tooMany(name) {
		return nil, &refusal{StatusBusy, fmt.Errorf("%s is busy with calls that have timed out; nothing ran, so try again later", name)}
	}
	deadline := time.Now().Add(timeout)
	ctx, cancel := context.WithDeadlineCause(ctx, deadline, errOverdue)
	defer cancel()

	type ending struct {
		result mcp.Result
		err    error
	}
	ended := make(chan ending, 1)
	go func() {
		growStack()
		end, returned := ending{err: errCrashed}, false
		defer func() {
			if !returned {
				r.logCrash(ctx, recover())
			}
			ended <- end
		}()
		end.result, end.err = r.runHandler(ctx, scope)
		returned = true
	}()

	var end ending
	select {
	case end = <-ended:
	case <-ctx.Done():
		// A caller that has left does not free the handler's place before its time is up.
		select {
		case end = <-ended:
		case <-time.After(time.Until(deadline)):
			stragglers.add(name, 1)
			go func() {
				<-ended
				stragglers.add(name, -1)
			}()
			return nil, r.overdue(timeout)
		}
	}
	if end.err != nil && errors.Is(context.Cause(ctx), errOverdue) {
		return nil, r.overdue(timeout)
	}
	return end.result, end.err
}

// growStack gives a new goroutine the stack that a call needs. Growing it
// later, step by step and with many frames to move, costs more than the call.
//
//go:noinline
func growStack() {
	var frame [4 << 10]byte
	runtime.KeepAlive(&frame)
}

func (r *Request) overdue(timeout time.Duration) error {
	item := r.item()
	message := fmt.Sprintf("%s timed out after %s", item.Name, timeout)
	if item.Access != catalog.Read {
		message += "; it may still have taken effect, so check before trying again"
	}
	return &refusal{StatusTimeout, errors.New(message)}
}

// maxStragglers bounds the handlers of one item that run on past their deadlines.
// Their requests have been answered, so no transport counts them any more.
const maxStragglers = 1024

// stragglers counts those, by the name of their item.
type stragglers struct {
	mu     sync.RWMutex
	counts map[string]int
}

func (s *stragglers) tooMany(name string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.counts[name] >= maxStragglers
}

func (s *stragglers) add(name string, more int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.counts == nil {
		s.counts = map[string]int{}
	}
	if s.counts[name] += more; s.counts[name] == 0 {
		delete(s.counts, name)
	}
}
