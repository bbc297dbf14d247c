package dispatch

import (
	"fmt"
	"hash/maphash"
	"math"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"

	"github.com/invgen/invgen/internal/protocol"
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

// errorText returns an error's text. That of a handler's own is cut to the cap on results.
func (r *Request) errorText(cause error) string {
	text, limit := cause.Error(), r.View.Limits.MaxResultBytes
	if limit == 0 || len(text) <= limit || statusOf(cause) != StatusError {
		return text
	}
	return fmt.Sprintf("%s… (%d more bytes are not sent)", strings.ToValidUTF8(text[:limit], ""), len(text)-limit)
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
	wait := r.View.dispatcher.rates.take(r.rateKey(), limits, r.Input.State != "")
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

// take uses one turn of a caller's, or returns how long it is until there is one. A request that comes
// back with the user's answer may borrow one: after a refusal, the user would only be asked again.
func (t *rates) take(caller string, limits *Limits, mayBorrow bool) time.Duration {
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
	if mayBorrow && limiter.TokensAt(now) >= 0 {
		limiter.ReserveN(now, 1)
		return 0
	}
	milliseconds := (1 - limiter.TokensAt(now)) / limits.Rate * 1000
	return time.Duration(max(math.Ceil(milliseconds), 1)) * time.Millisecond
}
