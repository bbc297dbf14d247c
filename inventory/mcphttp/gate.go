package mcphttp

import (
	"slices"
	"sync"

	"github.com/invgen/invgen/inventory"
)

const (
	defaultMaxRequests = 1024
	// maxAnswers is how many answers on their way out need no place among the requests.
	maxAnswers = 64
)

// A gate bounds the requests under way, and so the memory that they hold.
//
// A request holds one of a fixed number of places from before its body is read until
// its work is done: of 1,025 slow calls, the last gets a 503 at once.
//
// A request enters only once the Auth step has let it in. Otherwise callers with
// made-up tokens could fill every place while they wait for an issuer that has
// stalled, and keep out those whose tokens are known.
type gate struct {
	max int

	mu sync.Mutex
	// working has the requests that hold a place, in no order.
	working []*exchange
	// answering counts those that have given their place up, and are only being written.
	answering int
}

// A place is what the gate knows of one request. The gate's mutex guards it.
type place struct {
	held, answering bool
	// index is where the request is in working, while the place is held.
	index int32
	// sdkMessages are those that the SDK has handed to the dispatcher.
	sdkMessages []*inventory.Request
}

// enter takes a place, if there is one. Unless it fails, leave must follow.
func (g *gate) enter(x *exchange) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.working) >= g.max {
		g.reclaim()
	}
	if len(g.working) >= g.max {
		return false
	}
	x.place.held, x.place.index = true, int32(len(g.working))
	g.working = append(g.working, x)
	return true
}

// free takes back a place that is held, by moving the last request into it.
func (g *gate) free(p *place) {
	last := len(g.working) - 1
	moved := g.working[last]
	g.working[p.index], moved.place.index = moved, p.index
	g.working = slices.Delete(g.working, last, last+1)
	p.held = false
}

// reclaim takes back the places of handlers that run on after their callers have
// gone, such as those stuck in a lock. The dispatcher then counts them against
// their own tool, so that one broken tool cannot stop the others.
func (g *gate) reclaim() {
	for _, x := range slices.Backward(g.working) {
		if x.ctx.Err() != nil && x.abandon() {
			g.free(&x.place)
		}
	}
}

// abandon reports whether any of the request's handlers is still running.
func (x *exchange) abandon() bool {
	running := x.plain.request.Abandon()
	for _, r := range x.place.sdkMessages {
		running = r.Abandon() || running
	}
	return running
}

// follow notes a message that the SDK has handed to the dispatcher.
func (g *gate) follow(x *exchange, r *inventory.Request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	x.place.sdkMessages = append(x.place.sdkMessages, r)
}

// beginAnswer frees the place of a request whose work is done, before its answer
// is sent: a caller that has the answer may ask again before ServeHTTP has returned.
// If slow readers hold up too many answers, the place is kept, so memory stays bounded.
func (g *gate) beginAnswer(x *exchange) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if x.place.held && g.answering < maxAnswers {
		g.free(&x.place)
		x.place.answering = true
		g.answering++
	}
}

// leave frees whatever a request still holds. It may be called more than once.
func (g *gate) leave(x *exchange) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if x.place.held {
		g.free(&x.place)
	}
	if x.place.answering {
		x.place.answering = false
		g.answering--
	}
}
