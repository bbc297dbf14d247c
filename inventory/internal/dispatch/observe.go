package dispatch

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/invgen/invgen/inventory/catalog"
)

// An Observer is called as each message arrives. The message goes on in the
// context that it returns, and finish, which may be nil, is called just before
// the answer is sent.
type Observer func(ctx context.Context, m *Message) (_ context.Context, finish func(Outcome))

// A Message is one request or notification from a client. An observer must not change it.
type Message struct {
	// Method is empty for an HTTP request that was refused before it was read.
	// For a message that the SDK refused, it is the caller's text.
	Method string
	// Name is the caller's text: a tool's or a prompt's name, or a URI.
	Name string
	// Item is what the message is about, even if that is hidden from the
	// caller, and Kind is its kind. It is nil if the catalog has no such item.
	Item *catalog.Item
	Kind catalog.Kind
	Sender
	// Transport is "http", "stdio", or empty if it is not known.
	Transport string
	// Address is where an HTTP request came from, as host:port. Behind a proxy it is the proxy's.
	Address string
	// Direct is set if the message is answered without the SDK.
	Direct bool
	// Nested is set for a call that a handler made through the view.
	Nested bool
}

// ID returns the message's JSON-RPC ID as text, or nothing if it has none.
func (m *Message) ID() string {
	if m.wire == nil {
		return ""
	}
	id := m.wire.ID()
	if !id.IsValid() {
		return ""
	}
	return fmt.Sprint(id.Raw())
}

func (r *Request) observe(ctx context.Context) (context.Context, func(Outcome)) {
	m := &Message{
		Method:    r.Method,
		Name:      r.Name,
		Item:      r.item(),
		Sender:    r.sender(),
		Transport: r.Transport,
		Address:   r.Address,
		Direct:    r.Direct,
		Nested:    r.outer != nil,
	}
	if r.target.owned {
		m.Kind = r.View.index.KindOf(r.target.item)
	} else if m.Item != nil {
		m.Kind = catalog.KindTool
	}

	finishes := make([]func(Outcome), 0, len(r.View.Observers))
	for _, observer := range r.View.Observers {
		r.shielded(ctx, func() {
			observed, finish := observer(ctx, m)
			if observed != nil {
				ctx = observed
			}
			if finish != nil {
				finishes = append(finishes, finish)
			}
		})
	}
	return ctx, func(outcome Outcome) {
		for _, finish := range slices.Backward(finishes) {
			r.shielded(ctx, func() { finish(outcome) })
		}
	}
}

// shielded keeps one observer's panic from the request, and from the other observers.
func (r *Request) shielded(ctx context.Context, run func()) {
	defer func() {
		if cause := recover(); cause != nil {
			r.View.logger().ErrorContext(ctx, "observer panicked", "panic", cause, "stack", string(debug.Stack()))
		}
	}()
	run()
}

// Report tells the observers of a request that was refused before it could be served.
func (r *Request) Report(ctx context.Context, outcome Outcome) {
	if !r.View.Observed() {
		return
	}
	r.Decide(ctx)
	_, finish := r.observe(ctx)
	finish(outcome)
}
