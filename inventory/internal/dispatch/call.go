package dispatch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/catalog"
	"github.com/invgen/invgen/inventory/decode"
)

// A Sender is who sent a message, and with what.
type Sender struct {
	// Client is what the client can do. ClientInfo is what it calls itself, or
	// nil, and must not be changed.
	Client     catalog.Client
	ClientInfo *mcp.Implementation
	// Subject identifies the caller, if its token says who that is.
	Subject string

	wire Wire
}

func (r *Request) sender() Sender {
	return Sender{Client: r.Client, ClientInfo: r.ClientInfo, Subject: r.caller.Subject(), wire: r.Wire}
}

// Meta returns the JSON of one member of the request's _meta, or nil.
func (s *Sender) Meta(key string) json.RawMessage {
	if s.wire == nil {
		return nil
	}
	return s.wire.MetaMember(key)
}

// A Call is a call of a visible tool, on its way to the handler.
type Call struct {
	Tool *catalog.Tool
	// Name is what the caller asked for, which may be an alias.
	Name string
	// Arguments are as they were sent, less any parameters, and not yet
	// validated. Middleware may replace them.
	Arguments json.RawMessage
	Sender
	// InputResponses and RequestState answer a result that asked for input.
	// [Call.Ask] is the easier way to ask.
	InputResponses mcp.InputResponseMap
	RequestState   string

	scope *callContext
}

// A ToolHandler runs a call. Its error becomes a result with isError, unless it
// is a *jsonrpc.Error.
type ToolHandler func(context.Context, *Call) (*mcp.CallToolResult, error)

// ToolMiddleware wraps the calls of every tool, after access is decided and
// before arguments are decoded. The first of several is the outermost.
type ToolMiddleware func(next ToolHandler) ToolHandler

// A callContext is one round of a request, and the context of its handler.
type callContext struct {
	context.Context
	request *Request
	call    Call // empty unless a tool is called

	parameters *parameterValues // nil if the tool has none
	dialogue   *dialogue        // nil until the user is asked something
	// nested is nil until the handler of a client's request calls through the view.
	nested atomic.Pointer[ledger]
}

type (
	scopeKey struct{}
	callKey  struct{}
)

func (c *callContext) Value(key any) any {
	switch key {
	case scopeKey{}:
		return c
	case callKey{}:
		if c.call.Tool == nil {
			return nil
		}
		return &c.call
	}
	return c.Context.Value(key)
}

// CallFrom returns the call that a context belongs to, or nil.
func CallFrom(ctx context.Context) *Call {
	call, _ := ctx.Value(callKey{}).(*Call)
	return call
}

// Request returns the call as the SDK would hand it to a handler, with the
// tool's own name. Its session can send progress.
func (c *Call) Request() *mcp.CallToolRequest {
	params := &mcp.CallToolParamsRaw{
		Meta:           c.wire.Meta(),
		Name:           c.Tool.Name,
		Arguments:      decode.OrEmpty(c.Arguments),
		InputResponses: c.InputResponses,
		RequestState:   c.RequestState,
	}
	return serverRequest(c.wire, params)
}

func serverRequest[P mcp.Params](wire Wire, params P) *mcp.ServerRequest[P] {
	return &mcp.ServerRequest[P]{Session: wire.Session(), Params: params, Extra: wire.Extra(), ID: wire.ID()}
}

func (r *Request) callTool(scope *callContext) (mcp.Result, error) {
	if err := r.checkMirrors(); err != nil {
		return nil, err
	}
	scope.call = Call{
		Tool:           &r.View.Catalog().Tools[r.target.item],
		Name:           r.Name,
		Arguments:      r.Arguments,
		Sender:         r.sender(),
		InputResponses: r.Input.Responses,
		RequestState:   r.Input.State,
		scope:          scope,
	}
	if parameters := r.parameters(); parameters != nil {
		scope.parameters = new(parameterValues)
		scope.parameters.values, scope.call.Arguments, scope.parameters.problems = take(r.Arguments, parameters)
	}
	if r.Input.State != "" {
		scope.resume()
	}

	result, err := scope.settle(r.View.dispatcher.runTool(scope, &scope.call))
	if err != nil {
		return nil, err
	}
	return scope.suspend(result), nil
}

// runHandler is the innermost [ToolHandler].
func runHandler(ctx context.Context, call *Call) (*mcp.CallToolResult, error) {
	if call == nil || call.scope == nil || call.Tool != &call.scope.request.View.Catalog().Tools[call.scope.request.target.item] {
		return nil, errors.New("middleware passed on a call of another tool")
	}
	if CallFrom(ctx) != call { // middleware made a copy, or a context of its own
		ctx = context.WithValue(context.WithValue(ctx, scopeKey{}, call.scope), callKey{}, call)
	}
	result, err := call.scope.request.callHandler(ctx, call)
	if d := call.scope.dialogue; d != nil {
		d.open, _ = errors.AsType[*unanswered](err)
	}
	return asInputRequest(result, err)
}

func (r *Request) callHandler(ctx context.Context, call *Call) (*mcp.CallToolResult, error) {
	runner := r.View.runner(r.target.item)
	if runner.Extra != nil {
		return runner.Extra(ctx, call)
	}
	return r.View.handlers.CallTool(ctx, runner.Generated, call)
}

// Checked stands between a tool's decoder and its handler. It takes the
// decoder's verdict, and returns nil if the handler may run.
func Checked(call *Call, verdict error) error {
	r := call.scope.request
	if verdict != nil || call.scope.parameterProblems() != nil {
		return r.refuseArguments(call, verdict)
	}
	if call.Tool.Confirm || r.View.confirms(call.Tool.Access) {
		if err := confirm(call); err != nil {
			return err
		}
	}
	r.reachedHandler.Store(true)
	return nil
}

// refuseArguments adds what the decoder could not know to its refusal.
func (r *Request) refuseArguments(call *Call, verdict error) error {
	refused := &decode.Error{}
	if decoded, ok := errors.AsType[*decode.Error](verdict); ok {
		refused = decoded
	} else if verdict != nil {
		return verdict
	}
	var names []string
	for _, parameter := range r.parameters() {
		names = append(names, parameter.Name)
	}
	refused.Suggest(names)
	refused.Problems = append(refused.Problems, call.scope.parameterProblems()...)
	if r.target.through != nil { // the client has never seen this tool's schema
		return fmt.Errorf("%w\n\nThe arguments of %s have this schema:\n%s", refused, call.Tool.Name, call.Tool.InputSchema)
	}
	return refused
}
