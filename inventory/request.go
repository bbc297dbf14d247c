package inventory

import (
	"context"
	"encoding/json"
	"net/http"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/internal/selection"
)

// A Request is one message on its way through a [Dispatcher]. A transport fills
// in the exported fields, and calls [Request.Serve], [Request.ServeTo] or
// [Request.Report] once.
type Request struct {
	Selection Selection
	Method    string
	// Name is a tool's or a prompt's, or a URI.
	Name string
	// Arguments are a tool's, and PromptArguments a prompt's.
	Arguments       json.RawMessage
	PromptArguments map[string]string
	// InputResponses and RequestState are what a client sends back when it
	// repeats a request that asked for input.
	InputResponses mcp.InputResponseMap
	RequestState   string
	Delivery

	// Status says how the request ended, once Serve has returned.
	Status Status

	// completion is the SDK's request, if that is for a completion.
	completion *mcp.CompleteRequest
	// through is the call tool of search mode that the request was taken out of, or nil.
	through *Tool
	// outer is the round whose handler made this call through the [View], and depth counts those.
	outer *round
	depth int

	caller caller
	checks checkContext
	target target
	// cause is why the request failed, before that was put in the protocol's terms.
	cause error
	// observation is nil unless there are observers to tell how the request ended.
	observation *observation
	// send is nil unless the request is served by [Request.ServeTo]. answeredLate
	// is set if that has had its answer, from a timer.
	send         SendFunc
	answeredLate bool
	// running is set while the handler runs, unless it has been abandoned.
	running atomic.Bool
	// These are for the outcome. They are atomic, since an abandoned handler may set them late.
	apiStatus atomic.Int32
	touched   atomic.Pointer[[]ConfinedValues]
}

// A Delivery is how a request came, and from whom. The calls that its handler
// makes through the [View] share it.
type Delivery struct {
	// Transport is "http", "stdio", or empty if it is not known.
	Transport string
	// Direct is set if the transport read the request itself, without the SDK.
	Direct bool
	// Sessionless is set if the server keeps no session with the client, and so cannot send it requests.
	Sessionless bool
	Client      Client
	ClientInfo  *mcp.Implementation
	// Header and Address are those of an HTTP request.
	Header  http.Header
	Address string
	Wire    Wire

	// verified is the token that the SDK found on the request. It takes the place of the context's.
	verified *auth.TokenInfo
	// shared is nil unless the request came to a server that the program can add to.
	shared *sdkMessage
}

// A Wire gives the parts of a message that most requests never need, and that may cost something to make.
type Wire interface {
	Session() *mcp.ServerSession
	Extra() *mcp.RequestExtra
	ID() jsonrpc.ID
	Meta() mcp.Meta
	// MetaMember returns the JSON of one member of _meta, or nil.
	MetaMember(key string) json.RawMessage
}

// Serve answers a list, a call, a request for a prompt or a read. It does not
// panic. A result is safe to encode; that of a list has no entries but a method
// AppendJSON(dst []byte) []byte, which appends them as an array.
func (r *Request) Serve(ctx context.Context) (mcp.Result, error) { return r.serve(ctx, r.run) }

// A SendFunc takes the answer to a request. If that is late, the handler is
// past its deadline and may never return.
type SendFunc func(result mcp.Result, err error, late bool)

// ServeTo is like [Request.Serve], for a transport that can answer from any
// goroutine. That spares a handler with a timeout a goroutine of its own: it runs
// on the caller's, and if it is late, a timer sends the answer while ServeTo still
// waits. send is called once, before ServeTo returns.
func (r *Request) ServeTo(ctx context.Context, send SendFunc) {
	r.send = send
	_, _ = r.Serve(ctx) // send has had them
}

// conclude tells the observers of a request's answer, and sends it if there is a way to.
func (r *Request) conclude(ctx context.Context, result mcp.Result, err error, late bool) {
	outcome := outcomeOf(ctx, r.cause, result, err)
	r.Status = outcome.Status
	if r.observation != nil {
		outcome.APIStatus = int(r.apiStatus.Load())
		if touched := r.touched.Load(); touched != nil {
			outcome.Confined = *touched
		}
		r.finishObserving(outcome)
	}
	if r.send != nil {
		r.send(result, err, late)
	}
}

// serve takes the steps that every message takes, and gets the answer itself from answer.
func (r *Request) serve(ctx context.Context, answer func(context.Context) (mcp.Result, error)) (result mcp.Result, err error) {
	err = errCrashed // unless answer returns
	defer func() {
		if cause := recover(); cause != nil {
			err = r.crashed(ctx, cause)
		}
		if r.answeredLate {
			return
		}
		if err == errCrashed { //nolint:errorlint // Only the bare one is yet to be put in the protocol's terms.
			result, err = r.fail(err)
		}
		r.conclude(ctx, result, err, false)
	}()

	if r.outer == nil {
		r.identify(ctx)
	}
	r.resolve()
	overRate := r.checkRate()
	if r.Selection.Observed() && r.isObservedHere(ctx, overRate != nil || r.target.isRefused()) {
		ctx = r.observe(r.markObserved(ctx))
	}
	if overRate != nil {
		return r.fail(overRate)
	}
	return answer(ctx)
}

// Report tells the observers of a request that the transport or the SDK refused,
// in place of [Request.Serve].
func (r *Request) Report(ctx context.Context, outcome Outcome) {
	if !r.Selection.Observed() {
		return
	}
	r.identify(ctx)
	r.resolve()
	r.observe(ctx)
	r.finishObserving(outcome)
}

// identify notes who the caller is. The tokens are read only here, so no
// context that a handler makes can widen the view.
func (r *Request) identify(ctx context.Context) {
	r.caller = callerIn(ctx)
	if r.verified != nil {
		r.caller.verified = r.verified
	}
	r.checks = checkContext{Context: ctx, binding: r.Selection.binding, verified: r.verified}
}

// begin starts a pass of the selection's rules for the caller.
func (r *Request) begin() selection.Pass {
	known := r.caller.forSelection(r.Client)
	return r.Selection.chosen.Begin(&r.checks, &known)
}

func (r *Request) logFailures(pass *selection.Pass) { r.Selection.logFailures(&r.checks, pass) }

// serverRequest returns a request as the SDK would hand it to a handler.
func serverRequest[P mcp.Params](wire Wire, params P) *mcp.ServerRequest[P] {
	params.SetMeta(wire.Meta())
	return &mcp.ServerRequest[P]{Session: wire.Session(), Params: params, Extra: wire.Extra(), ID: wire.ID()}
}
