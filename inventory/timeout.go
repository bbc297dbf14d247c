package inventory

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Go cannot stop a handler that takes no notice of its context, such as one that
// is stuck in a lock. Its request is answered at the deadline all the same, and
// its transport goes on to other requests, so the handler is abandoned: it runs
// on, and nothing waits for it. Each item may have maxAbandoned of those. Past
// that only this item is refused, and the rest of the server still works.
const maxAbandoned = 1024

// runLimited runs a round's handler, within its timeout if it has one.
func (r *Request) runLimited(current *round) (mcp.Result, error) {
	item := r.item()
	if r.Selection.dispatcher.abandoned.tooMany(item.Name) {
		return nil, &refusal{StatusBusy, fmt.Errorf("%s is busy with calls that have timed out or were cancelled; nothing ran, so try again later", item.Name)}
	}
	r.running.Store(true)
	// Abandon may have come before that, and would not come again.
	if current.Err() != nil {
		r.endRunning()
		return nil, context.Cause(current)
	}

	result, err := r.runTimed(current)
	// A server that stops cancels the writes that it cannot wait for, and their callers are still there to be told.
	if errors.Is(err, context.Canceled) && current.Err() != nil {
		return nil, fmt.Errorf("%w%s", err, r.mayHaveRun())
	}
	return result, err
}

func (r *Request) runTimed(current *round) (mcp.Result, error) {
	timeout := r.item().Timeout
	if timeout == 0 {
		timeout = r.Selection.limits.Timeout
	}
	if timeout > 0 {
		return r.runWithin(timeout, current)
	}
	defer r.endRunning()
	return current.runHandler()
}

// Abandon is for a request whose context has been cancelled. It reports whether
// the handler is still running. If so, that counts against its own item until it
// returns, and the transport need no longer count the request among those under
// way. Abandon may be called from any goroutine, at any time.
func (r *Request) Abandon() bool {
	wasRunning := r.running.Swap(false)
	if wasRunning {
		r.Selection.dispatcher.abandoned.add(r.item().Name, 1)
	}
	return wasRunning
}

// endRunning notes that the handler has returned.
func (r *Request) endRunning() {
	if wasAbandoned := !r.running.Swap(false); wasAbandoned {
		r.Selection.dispatcher.abandoned.add(r.item().Name, -1)
	}
}

// A timedRun is one run of a handler that has a timeout. Whichever comes first
// settles it: the handler's return, or the timer.
type timedRun struct {
	round   *round
	timeout time.Duration
	ctx     deadlineContext
	timer   *time.Timer

	// settled is done once result and err are set.
	settled sync.WaitGroup
	result  mcp.Result
	err     error
}

// runWithin answers at the deadline, even for a handler that takes no notice of its context.
// It waits that long for one whose caller has left, since a write is still worth its record in the log.
func (r *Request) runWithin(timeout time.Duration, current *round) (mcp.Result, error) {
	t := &timedRun{round: current, timeout: timeout}
	t.ctx.parent, t.ctx.deadline = current.Context, time.Now().Add(timeout)
	defer t.ctx.cancel()
	current.Context = &t.ctx
	t.settled.Add(1)
	t.timer = time.AfterFunc(timeout, t.expire)

	if r.send != nil {
		t.run()
	} else {
		// The answer is what this goroutine returns, as with net/http and the SDK, so it must stay free.
		go func() {
			growStack()
			t.run()
		}()
		t.settled.Wait()
	}
	return t.result, t.err
}

// run runs the handler, and ends once the run is settled, even if the handler panics or ends its goroutine.
func (t *timedRun) run() {
	r := t.round.request
	var (
		result mcp.Result
		err    error = errCrashed // unless the handler returns
	)
	defer func() {
		if cause := recover(); cause != nil {
			err = r.crashed(t.round, cause)
		}
		r.endRunning()
		if inTime := t.timer.Stop(); inTime {
			t.result, t.err = result, err
			t.settled.Done()
		}
		t.settled.Wait()
	}()
	result, err = t.round.runHandler()
	// The context has a timer of its own, which may fire a moment sooner.
	if err != nil && errors.Is(context.Cause(&t.ctx), errOverdue) {
		result, err = nil, t.errTimedOut()
	}
}

// expire settles a run whose time is up, and sends the answer if there is a way to.
func (t *timedRun) expire() {
	defer t.settled.Done()
	<-t.ctx.Done() // so the handler learns of the deadline before the transport cancels it
	r := t.round.request
	r.Abandon()
	t.err = t.errTimedOut()
	if r.send != nil {
		r.answeredLate = true
		result, err := r.fail(t.err)
		r.conclude(t.round, result, err, true)
	}
}

func (t *timedRun) errTimedOut() error {
	r := t.round.request
	return &refusal{StatusTimeout, fmt.Errorf("%s timed out after %s%s", r.item().Name, t.timeout, r.mayHaveRun())}
}

// growStack gives a new goroutine the stack that a call needs. Growing it
// later, step by step and with many frames to move, costs more than the call.
//
//go:noinline
func growStack() {
	var frame [4 << 10]byte
	runtime.KeepAlive(&frame)
}

// abandonedHandlers counts the abandoned handlers that still run, by the name of their item.
type abandonedHandlers struct {
	// total spares a healthy server the lock.
	total  atomic.Int64
	mu     sync.Mutex
	counts map[string]int
}

func (a *abandonedHandlers) tooMany(name string) bool {
	if a.total.Load() < maxAbandoned {
		return false
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.counts[name] >= maxAbandoned
}

func (a *abandonedHandlers) add(name string, more int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.counts == nil {
		a.counts = map[string]int{}
	}
	a.total.Add(int64(more))
	a.counts[name] += more
	if a.counts[name] == 0 {
		delete(a.counts, name)
	}
}
