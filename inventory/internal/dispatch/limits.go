package dispatch

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"math"
	"net"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/time/rate"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/catalog"
)

// Limits bound what one caller can cost. A zero field sets no limit.
type Limits struct {
	// Timeout is the deadline of each handler that has no //inv:timeout.
	Timeout time.Duration
	// Rate is how many calls, prompts, reads and completions each caller may
	// ask for in a second, on average. Burst is how many it may ask for at once,
	// and by default is one second's worth.
	Rate  float64
	Burst int
	// MaxResultBytes caps the size of a handler's result.
	MaxResultBytes int
}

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

func (r *Request) checkSize(size int) error {
	limit := r.View.Limits.MaxResultBytes
	if limit == 0 || size <= limit {
		return nil
	}
	return &refusal{StatusTooLarge, fmt.Errorf(
		"%s did run, but its result has %d bytes, and this server sends at most %d; "+
			"do not repeat a change, and ask for less: a smaller page, a narrower filter or fewer fields",
		r.item().Name, size, limit)}
}

// maxRatedCallers bounds the memory of rates. The caller who was seen least recently is forgotten first.
const maxRatedCallers = 100_000

// rates holds each caller's allowance. It outlives a plan, so replacing one refills nobody's.
type rates struct {
	mu      sync.Mutex
	seed    maphash.Seed
	callers *simplelru.LRU[uint64, *rate.Limiter]
}

// takeTurn refuses a request past its caller's rate. An unknown name counts as a hidden one does.
func (r *Request) takeTurn() error {
	limits := &r.View.Limits
	if limits.Rate == 0 {
		return nil
	}
	switch r.Method {
	case protocol.CallTool, protocol.GetPrompt, protocol.ReadResource, protocol.Complete:
	default:
		return nil
	}
	wait := r.View.dispatcher.rates.take(r.rateKey(), limits)
	if wait == 0 {
		return nil
	}
	return &refusal{StatusRateLimited, fmt.Errorf(
		"rate limit exceeded: this server takes %g requests a second from each caller; nothing ran, so try again in %s", limits.Rate, wait)}
}

// rateKey is the best that is known of who is calling. A token counts only if a verifier has accepted it.
func (r *Request) rateKey() string {
	if subject := r.caller.Subject(); subject != "" {
		return "subject " + subject
	}
	// The scheme and the spaces can be spelt in many ways, but not the token.
	if words := strings.Fields(r.Header.Get("Authorization")); r.caller.Verified != nil && len(words) > 0 {
		return "token " + words[len(words)-1]
	}
	if host, _, err := net.SplitHostPort(r.Address); err == nil {
		return "address " + host
	}
	if r.Sessionless {
		return ""
	}
	return "session " + r.Wire.Session().ID()
}

// forgetIdle drops callers whose allowance is whole again, and so says nothing.
// Dropping two for each that is added keeps the table to those who are active.
func (t *rates) forgetIdle(now time.Time) {
	for range 2 {
		if _, oldest, ok := t.callers.GetOldest(); ok && oldest.TokensAt(now) >= float64(oldest.Burst()) {
			t.callers.RemoveOldest()
		}
	}
}

// take uses one turn of a caller's, or returns how long it is until there is one.
func (t *rates) take(caller string, limits *Limits) time.Duration {
	perSecond, burst := rate.Limit(limits.Rate), limits.Burst
	if burst == 0 {
		burst = int(min(math.Ceil(limits.Rate), math.MaxInt32))
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.callers == nil {
		t.seed = maphash.MakeSeed()
		t.callers, _ = simplelru.NewLRU[uint64, *rate.Limiter](maxRatedCallers, nil) // it fails only on a bad size
	}
	key, now := maphash.String(t.seed, caller), time.Now()
	limiter, known := t.callers.Get(key)
	switch {
	case !known:
		t.forgetIdle(now)
		limiter = rate.NewLimiter(perSecond, burst)
		t.callers.Add(key, limiter)
	case limiter.Limit() != perSecond || limiter.Burst() != burst:
		limiter.SetLimitAt(now, perSecond)
		limiter.SetBurstAt(now, burst)
	}
	if limiter.AllowN(now, 1) {
		return 0
	}
	milliseconds := (1 - limiter.TokensAt(now)) / limits.Rate * 1000
	return time.Duration(max(math.Ceil(milliseconds), 1)) * time.Millisecond
}
