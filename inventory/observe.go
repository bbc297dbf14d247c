package inventory

import (
	"context"
	"encoding/json"
	"runtime/debug"
	"slices"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An Observer is called as each message arrives, on every transport, whether or
// not the message is then refused. The message goes on in the context that it
// returns, and finish, which may be nil, is called just before the answer is
// sent. A panic in either is logged, and the message goes on.
//
// [AuditLog] and package otelmcp are observers.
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
	Item *Item
	Kind Kind

	// Subject identifies the caller, if its token says who that is.
	Subject string
	// Client is the protocol revision and the capabilities of the caller's program.
	Client Client
	// ClientInfo is what that program calls itself, or nil.
	ClientInfo *mcp.Implementation

	// Transport is "http", "stdio", or empty if it is not known.
	Transport string
	// Address is where an HTTP request came from, as host:port. Behind a proxy it is
	// the proxy's, unless serve's --trusted-proxies makes it the caller's, with no port.
	Address string
	// Direct is set if the message is answered without the SDK.
	Direct bool
	// Nested is set for a call that a handler made through the [View].
	Nested bool

	wire Wire
}

// ID returns the message's JSON-RPC ID as text, or nothing if it has none.
func (m *Message) ID() string {
	if m.wire == nil {
		return ""
	}
	switch id := m.wire.ID().Raw().(type) {
	case string:
		return id
	case int64:
		return strconv.FormatInt(id, 10)
	}
	return ""
}

// Meta returns the JSON of one member of the message's _meta, or nil.
func (m *Message) Meta(key string) json.RawMessage {
	if m.wire == nil {
		return nil
	}
	return m.wire.MetaMember(key)
}

// An Outcome is how a message ended.
type Outcome struct {
	Status Status
	// Err is the cause, unless Status is [StatusOK] or [StatusInputRequired].
	// Its text may quote the caller's arguments.
	Err error
	// Code is the JSON-RPC error's code, or zero if a result was sent.
	Code int64
	// HTTPStatus is set for an HTTP request that was refused as a whole.
	HTTPStatus int
	// APIStatus is the HTTP status of the API behind the handler, if that was
	// passed to [ReportStatus], as imported tools do.
	APIStatus int
	// Confined holds what the request may have touched under each confinement that
	// binds its item: the values that it came with, and any that middleware gave it.
	Confined []ConfinedValues
}

// ConfinedValues are the values that one request had for a confinement. They are all allowed ones.
type ConfinedValues struct {
	Confinement string
	// Values must not be changed.
	Values []string
}

// A Status is one of a few ways in which a message can end, fit for a metric's label.
type Status string

// The statuses of a message whose handler ran.
const (
	StatusOK            Status = "ok"
	StatusInputRequired Status = "input_required" // it asked for another round
	StatusError         Status = "error"
	StatusPanic         Status = "panic"
	StatusTimeout       Status = "timeout"
	StatusCancelled     Status = "cancelled"
	StatusTooLarge      Status = "too_large"
	StatusUnauthorized  Status = "unauthorized" // the token is bad, here or behind the handler
)

// The statuses of a message that was refused.
const (
	StatusUnknown     Status = "unknown"    // no such item, or a hidden one
	StatusForbidden   Status = "forbidden"  // too few scopes, too strong a call through the view, or a foreign Host or Origin
	StatusConfined    Status = "confined"   // an argument is outside a confinement
	StatusInvalid     Status = "invalid"    // bad arguments, or a bad message
	StatusDeclined    Status = "declined"   // the user did not confirm
	StatusCannotAsk   Status = "cannot_ask" // the client lacks a capability
	StatusRateLimited Status = "rate_limited"
	StatusBusy        Status = "busy"
)

// An observation is a request that the observers have been told of.
type observation struct {
	message Message
	// ctx is the context that they made, and finishes tell them how the request ended.
	ctx      context.Context
	finishes []func(Outcome)
}

// observe tells each observer that the request has arrived, and returns the context that they made.
func (r *Request) observe(ctx context.Context) context.Context {
	o := &observation{message: r.message(), ctx: ctx}
	for _, observer := range r.Selection.observers {
		r.recoverObserver(o.ctx, func() {
			observed, finish := observer(o.ctx, &o.message)
			if observed != nil {
				o.ctx = observed
			}
			if finish != nil {
				o.finishes = append(o.finishes, finish)
			}
		})
	}
	r.observation = o
	return o.ctx
}

// finishObserving tells the observers how the request ended, the last one first.
func (r *Request) finishObserving(outcome Outcome) {
	for _, finish := range slices.Backward(r.observation.finishes) {
		r.recoverObserver(r.observation.ctx, func() { finish(outcome) })
	}
}

func (r *Request) message() Message {
	m := Message{
		Method:     r.Method,
		Name:       r.Name,
		Item:       r.item(),
		Subject:    r.caller.subject(),
		Client:     r.Client,
		ClientInfo: r.ClientInfo,
		Transport:  r.Transport,
		Address:    r.Address,
		Direct:     r.Direct,
		Nested:     r.outer != nil,
		wire:       r.Wire,
	}
	if r.target.known {
		m.Kind = r.Selection.index.KindOf(r.target.item)
	} else if m.Item != nil {
		m.Kind = KindTool // one of search mode's
	}
	return m
}

// recoverObserver keeps one observer's panic from the request, and from the other observers.
func (r *Request) recoverObserver(ctx context.Context, run func()) {
	defer func() {
		if cause := recover(); cause != nil {
			r.Selection.Logger().ErrorContext(ctx, "observer panicked", "panic", cause, "stack", string(debug.Stack()))
		}
	}()
	run()
}

// observed returns the request whose outcome the observers get. That is another
// one if a shared server's middleware changed the request on its way to a stub.
func (r *Request) observed() *Request {
	if r.shared != nil && r.outer == nil {
		return r.shared.request
	}
	return r
}
