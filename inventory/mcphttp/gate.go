package mcphttp

import "sync/atomic"

const (
	defaultMaxRequests  = 1024
	defaultMaxListeners = 4096
	// maxAnswers is how many answers on their way out need no place among the requests.
	maxAnswers = 64
)

// A gate bounds how many of something are under way.
type gate struct {
	max      int64
	underWay atomic.Int64
}

// enter takes a place, if there is one. A refusal takes none, not even for a moment.
func (g *gate) enter() bool {
	for {
		taken := g.underWay.Load()
		if taken >= g.max {
			return false
		}
		if g.underWay.CompareAndSwap(taken, taken+1) {
			return true
		}
	}
}

func (g *gate) leave() { g.underWay.Add(-1) }

func (x *exchange) leavePlace() { x.place.Swap(nil).leave() }

// makeWay frees the place of a request whose work is done, before its answer is
// sent: a caller that has the answer may ask again before ServeHTTP has returned.
// If slow readers fill the gate for answers, the place is kept, so memory stays bounded.
func (x *exchange) makeWay() {
	requests, answers := &x.handler.requests, &x.handler.answers
	if x.place.Load() != requests || !answers.enter() {
		return
	}
	if x.place.CompareAndSwap(requests, answers) {
		requests.leave()
	} else {
		answers.leave()
	}
}
