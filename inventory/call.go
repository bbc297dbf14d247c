package inventory

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/bind"
	"github.com/invgen/invgen/inventory/decode"
	"github.com/invgen/invgen/inventory/internal/wire"
)

// A Call is a call of a visible tool, on its way to the handler. Middleware and
// extra tools are given it, and a generated tool's handler finds it with [CallFrom].
type Call struct {
	// Tool is the real tool, also behind an alias or in search mode.
	Tool *Tool
	// Name is what the caller asked for, which may be an alias.
	Name string
	// Arguments are as they were sent, less any parameters, and not yet
	// validated. Middleware may replace them.
	Arguments json.RawMessage

	// Subject identifies the caller, if its token says who that is.
	Subject string
	// Client is the protocol revision and the capabilities of the caller's program.
	Client Client
	// ClientInfo is what that program calls itself, or nil. It must not be changed.
	ClientInfo *mcp.Implementation

	// InputResponses and RequestState answer a result that asked for input. The
	// state is the handler's own, and its signature has been checked.
	// [Call.Ask] is the easier way to ask.
	InputResponses mcp.InputResponseMap
	RequestState   string

	round *round
}

// A ToolHandler runs a call. Its error becomes a result with isError, unless it
// is itself a *jsonrpc.Error. A panic is logged with its stack, and the caller
// learns only that there was an internal error. A handler must not call
// [runtime.Goexit], as t.Fatal does: without a timeout, its caller gets no answer.
type ToolHandler func(context.Context, *Call) (*mcp.CallToolResult, error)

// ToolMiddleware wraps the calls of every tool, after access is decided and
// before arguments are decoded. The first of several is the outermost.
//
// A result with InputRequests is a question to the user: pass it on, and do not cache it.
type ToolMiddleware func(next ToolHandler) ToolHandler

// CallFrom returns the call that a handler or middleware is running for. It is
// nil in any other context, such as a prompt's.
func CallFrom(ctx context.Context) *Call {
	call, _ := ctx.Value(callKey{}).(*Call)
	return call
}

// Meta returns the JSON of one member of the request's _meta, or nil.
func (c *Call) Meta(key string) json.RawMessage {
	if c.round == nil || c.round.request.Wire == nil {
		return nil
	}
	return c.round.request.Wire.MetaMember(key)
}

// Parameter returns the checked JSON value of a [Parameter]. It is nil if the
// tool has no such parameter, or if the call has no valid value for it.
func (c *Call) Parameter(name string) json.RawMessage { return c.round.parameter(name) }

// Request returns the call as the SDK would hand it to a handler, with the
// tool's own name. Its session can send progress, and over HTTP its Extra has
// the caller's headers and token.
func (c *Call) Request() *mcp.CallToolRequest {
	return serverRequest(c.round.request.Wire, &mcp.CallToolParamsRaw{
		Name:           c.Tool.Name,
		Arguments:      decode.OrEmpty(c.Arguments),
		InputResponses: c.InputResponses,
		RequestState:   c.RequestState,
	})
}

// callTool runs the middleware, at whose end is [runToolHandler].
func (c *round) callTool() (mcp.Result, error) {
	r := c.request
	if err := r.checkMirrors(); err != nil {
		return nil, err
	}
	arguments, err := r.confined(r.target.item, c.takeResultArguments(r.Arguments), &c.ownValues, true)
	if err != nil {
		return nil, err
	}
	c.toConfirm = arguments
	if parameters := r.parameters(); parameters != nil {
		var problems []decode.Problem
		c.parameters, arguments, problems = takeParameters(arguments, parameters)
		c.problems = append(c.problems, problems...)
	}
	c.call = Call{
		Tool:           r.tool(),
		Name:           r.Name,
		Arguments:      arguments,
		Subject:        r.caller.subject(),
		Client:         r.Client,
		ClientInfo:     r.ClientInfo,
		InputResponses: c.input.responses,
		RequestState:   c.input.state,
		round:          c,
	}
	result, err := c.keepQuestion(r.Selection.dispatcher.runTool(c, &c.call))
	if err != nil {
		return nil, err
	}
	return c.trimmed(result)
}

// runToolHandler is the innermost [ToolHandler]. It runs the tool's own code.
func runToolHandler(ctx context.Context, call *Call) (result *mcp.CallToolResult, err error) {
	if call == nil || call.round == nil || call.Tool != call.round.request.tool() {
		return nil, errors.New("middleware passed on a call of another tool")
	}
	if CallFrom(ctx) != call { // middleware made a copy, or a context of its own
		ctx = context.WithValue(ctx, roundKey{}, call.round)
		ctx = context.WithValue(ctx, callKey{}, call)
	}
	if err := call.round.confineAgain(call); err != nil {
		return nil, err
	}
	r := call.round.request
	if _, position, generated := r.Selection.position(r.target.item); generated {
		result, err = r.Selection.handlers.callTool(ctx, position, bind.Call{Arguments: call.Arguments, Runtime: (*callRuntime)(call)})
	} else {
		result, err = r.Selection.planOf(r.target.item).extraTool.run(ctx, call)
	}
	if len(r.Selection.dispatcher.opts.ToolMiddleware) > 0 {
		result = wire.WithRawContent(result)
	}
	return call.round.questionAsResult(result, err)
}

// A callRuntime is a call as generated code sees it, with a method that handlers are not to have.
type callRuntime Call

func (c *callRuntime) Request() *mcp.CallToolRequest { return (*Call)(c).Request() }

func (c *callRuntime) Check(decodeErr error) error { return (*Call)(c).check(decodeErr) }

// check stands between a tool's decoder and its handler. It takes the decoder's
// error, and returns nil if the handler may run.
func (c *Call) check(decodeErr error) error {
	if decodeErr != nil {
		decodeErr = c.round.request.excuseRemoved(decodeErr)
	}
	if decodeErr != nil || c.round.problems != nil {
		return c.round.refuseArguments(decodeErr)
	}
	if c.Tool.Confirm || c.round.request.Selection.confirms(c.Tool.Access) {
		return c.round.confirm()
	}
	return nil
}

// closedBody tells whoever reads the refusal of an imported tool how to lift it.
var closedBody = decode.Problem{
	Path:    "body",
	Message: "takes only the members that the API's document names; where the document allows others, the operator can import it with --open-bodies",
}

func isUnknownInBody(p decode.Problem) bool {
	return p.IsUnknownName() && (strings.HasPrefix(p.Path, "body.") || strings.HasPrefix(p.Path, "body["))
}

// refuseArguments adds what the decoder could not know to its refusal.
func (c *round) refuseArguments(decodeErr error) error {
	refused, isRefusal := errors.AsType[*decode.Error](decodeErr)
	switch {
	case decodeErr == nil:
		refused = &decode.Error{}
	case !isRefusal:
		return decodeErr
	}
	r := c.request
	var names []string
	for _, parameter := range r.parameters() {
		if !parameter.removed {
			names = append(names, parameter.name)
		}
	}
	if r.isTrimmed() {
		names = append(names, fieldsParameter.name)
	}
	refused.Suggest(names)
	if r.tool().Endpoint.Method != "" && slices.ContainsFunc(refused.Problems, isUnknownInBody) {
		refused.Problems = append(refused.Problems, closedBody)
	}
	refused.Problems = append(refused.Problems, c.problems...)
	if r.target.through != nil { // the client has never seen this tool's schema
		return fmt.Errorf("%w\n\nThe arguments of %s have this schema:\n%s", refused, r.tool().Name, r.tool().InputSchema)
	}
	return refused
}
