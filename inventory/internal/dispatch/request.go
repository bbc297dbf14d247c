package dispatch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/catalog"
	"github.com/invgen/invgen/inventory/internal/selection"
)

// A Request is one message on its way through a dispatcher. A transport fills
// in the exported fields, and calls [Request.Serve] once.
type Request struct {
	View   View
	Method string
	// Name is a tool's or a prompt's, or a URI.
	Name            string
	Arguments       json.RawMessage
	PromptArguments map[string]string
	Completion      *mcp.CompleteRequest
	Input           Input
	// Through is the caller of search mode, if the call has been taken out of one already.
	Through *catalog.Tool
	// ObservedElsewhere, if not nil, says whether another dispatcher tells the observers of the request.
	ObservedElsewhere func() bool
	Envelope

	// Outcome says how the request ended, by the time that its answer is sent.
	Outcome Outcome

	caller selection.Caller
	checks checkContext
	target target
	cause  error // why the request failed, before that was put in the protocol's terms
	// outer is the round whose handler made this call through the view, and depth counts those.
	outer *callContext
	depth int
	// approved is the caller of search mode that the client's request came by. No call inside it can be stronger.
	approved *catalog.Tool
	// reachedHandler is set once nothing stands between a call and its tool's handler.
	reachedHandler atomic.Bool

	// first is the first round's call. It is here to save an allocation.
	first callContext
}

// An Envelope is what came with a request. A call through the view shares it.
type Envelope struct {
	// Transport is "http", "stdio", or empty if it is not known.
	Transport string
	// Direct is set if the request was read without the SDK.
	Direct bool
	// Sessionless is set if the server keeps no session with the client, and so cannot send it requests.
	Sessionless bool
	Client      catalog.Client
	ClientInfo  *mcp.Implementation
	// Verified, if not nil, is the request's own token. It takes the place of the context's.
	Verified *auth.TokenInfo
	// Header and Address are those of an HTTP request.
	Header  http.Header
	Address string
	Wire    Wire
	// Registered, if not nil, returns the names that a shared server still leaves to the catalog.
	Registered func() map[string]bool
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

// Input is what a client sends back when it repeats a request that asked for more.
type Input struct {
	Responses mcp.InputResponseMap
	State     string
}

// A target is what a request is about.
type target struct {
	// owned is set if the catalog has the item, visible or not.
	owned bool
	item  int
	// refusal is why the request cannot run, or nil.
	refusal error

	// variables is nil unless the item is a template.
	variables *variables
	// through is the tool of search mode that the request came by, or nil.
	through *catalog.Tool
}

// Serve decides what the request may reach, and gets its answer from answer,
// which is [Request.Run] or leads to it. It calls send exactly once, even if a
// handler ends the goroutine. A result that it sends is safe to encode.
func (r *Request) Serve(ctx context.Context, answer func(context.Context) (mcp.Result, error), send func(mcp.Result, error)) {
	var (
		result   mcp.Result
		err      error
		returned bool
		finish   func(Outcome)
	)
	defer func() {
		if !returned {
			result, err = r.crash(ctx, recover())
		}
		r.Outcome = outcomeOf(ctx, r.cause, result, err)
		if finish != nil {
			finish(r.Outcome)
		}
		send(result, err)
	}()

	if r.depth == 0 {
		r.Identify(ctx)
	}
	r.resolve()
	err = r.takeTurn()
	if r.isObservedHere(err) {
		ctx, finish = r.observe(ctx)
	}
	if err != nil {
		result, err = r.fail(err)
	} else {
		result, err = answer(ctx)
	}
	returned = true
}

// isObservedHere reports whether Serve is the one to tell the observers of the request.
func (r *Request) isObservedHere(refused error) bool {
	if !r.View.Observed() {
		return false
	}
	// A refused request reaches no other part of the inventory.
	return refused != nil || r.ObservedElsewhere == nil || !r.ObservedElsewhere()
}

// Identify notes who the caller is. Serve does so itself.
//
// The tokens are read once, so no context that a handler makes can widen the view.
func (r *Request) Identify(ctx context.Context) {
	r.caller = selection.CallerIn(ctx)
	r.caller.Client = r.Client
	if r.Verified != nil {
		r.caller.Verified = r.Verified
	}
	r.checks = checkContext{Context: ctx, binding: r.View.binding, verified: r.Verified}
}

// Caller returns who sent the request.
func (r *Request) Caller() *selection.Caller { return &r.caller }

func (r *Request) begin() selection.Pass { return r.View.selection.Begin(&r.checks, &r.caller) }

func (r *Request) logFailures(pass *selection.Pass) { r.View.logFailures(&r.checks, pass) }

func (r *Request) resolve() {
	switch r.Method {
	case protocol.CallTool:
		r.resolveTool()
	case protocol.GetPrompt:
		r.target = r.named(catalog.KindPrompt, r.Name)
	case protocol.ReadResource, protocol.Subscribe:
		r.target = r.located(r.Name)
	case protocol.Complete:
		if r.Completion != nil {
			r.target = r.referenced()
		}
	}
}

// named finds the tool or prompt that a name refers to.
func (r *Request) named(kind catalog.Kind, name string) target {
	variants := r.View.index.Named(kind, name)
	if variants.Empty() || !r.View.dispatcher.Serves(kind) {
		return target{refusal: unknown(kind, name)}
	}
	pass := r.begin()
	item, err := pass.Resolve(variants, r.View.dispatcher.opts.StepUp)
	r.logFailures(&pass)
	if errors.Is(err, selection.ErrHidden) {
		err = unknown(kind, name)
	}
	return target{owned: true, item: item, refusal: err}
}

// unknown is the SDK's own answer for a name that it does not know.
func unknown(kind catalog.Kind, name string) error {
	message := fmt.Sprintf("unknown %s %q", kind, name)
	return &refusal{StatusUnknown, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: message}}
}

// Owned reports whether the request is about something of the catalog's, visible or not.
func (r *Request) Owned() bool { return r.target.owned || r.target.through != nil }

// Hidden reports whether the request is about an item that must look as if it did not exist.
func (r *Request) Hidden() bool {
	return r.target.owned && r.target.through == nil && statusOf(r.target.refusal) == StatusUnknown
}

// Refused reports whether the request will not reach a handler of the catalog's.
func (r *Request) Refused() bool { return r.target.refusal != nil }

// Decide is the part of [Request.Serve] that decides what the request may reach.
// It is for a request that was changed on its way from there to [Request.Run].
func (r *Request) Decide(ctx context.Context) {
	r.Identify(ctx)
	r.resolve()
}

// Run answers a list, a call, a request for a prompt or a read. A list's result is a [*Listing].
func (r *Request) Run(ctx context.Context) (mcp.Result, error) {
	if kind, isList := ListedKind(r.Method); isList {
		return r.List(kind), nil
	}
	if r.target.refusal != nil {
		return r.fail(r.target.refusal)
	}
	for round := 1; ; round++ {
		result, err := r.attempt(ctx, round)
		if err != nil || r.Client.Protocol >= protocol.Stateless {
			return result, err
		}
		questions, state, asks := InputWanted(result)
		if !asks {
			return result, nil
		}
		// An older client knows nothing of rounds, so the server asks it and goes on.
		responses, err := r.askInSession(ctx, round, questions, state)
		if err != nil {
			return r.fail(err)
		}
		r.Input = Input{responses, state}
	}
}

// attempt runs the handler once, and puts whatever it does in the protocol's terms.
func (r *Request) attempt(ctx context.Context, round int) (result mcp.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			result, err = r.crash(ctx, cause)
		}
	}()
	scope := &r.first
	if round > 1 {
		scope = new(callContext)
	}
	if timeout := r.timeout(); timeout > 0 {
		result, err = r.runWithin(ctx, timeout, scope)
	} else {
		result, err = r.runHandler(ctx, scope)
	}
	if err == nil {
		result, err = r.seal(result)
	}
	if err != nil {
		return r.fail(err)
	}
	return result, nil
}

func (r *Request) runHandler(ctx context.Context, scope *callContext) (mcp.Result, error) {
	scope.Context, scope.request = ctx, r
	switch {
	case r.Method == protocol.GetPrompt:
		return r.getPrompt(scope)
	case r.Method == protocol.ReadResource:
		return r.read(scope)
	case r.Method == protocol.Complete:
		return r.complete(scope)
	case r.target.through == searchTool:
		return r.search(scope)
	}
	return r.callTool(scope)
}

// item returns the item that the request is about, or nil.
func (r *Request) item() *catalog.Item {
	switch {
	case r.target.owned:
		return r.View.index.Items[r.target.item]
	case r.target.through != nil:
		return &r.target.through.Item
	}
	return nil
}

// Instructions returns the server's instructions for this caller.
func (r *Request) Instructions() string {
	if len(r.View.Catalog().Instructions) == 0 {
		return ""
	}
	return r.View.selection.Instructions(r.listed(r.View.index.Everything()))
}

// Refuse answers the request with an error, as [Request.Run] would.
func (r *Request) Refuse(cause error) (mcp.Result, error) { return r.fail(cause) }

// RefuseAs answers a request that [Request.Run] would refuse, with somebody else's words for that.
func (r *Request) RefuseAs(words error) (mcp.Result, error) {
	r.cause = r.target.refusal
	return nil, words
}
