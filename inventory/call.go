package inventory

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/internal/dispatch"
)

// A Call is a call of a visible tool, on its way to the handler. Its fields are:
//
//	Tool       *Tool
//	Name       string              // as the caller asked for it, which may be an alias
//	Arguments  json.RawMessage     // as sent, less any parameters; middleware may replace them
//	Client     Client              // the protocol revision and the capabilities
//	ClientInfo *mcp.Implementation // what the client calls itself, or nil
//	Subject    string              // who is calling, if the token says
//
// Its methods are:
//
//	Meta(key string) json.RawMessage       // a member of the request's _meta
//	Parameter(name string) json.RawMessage // the checked value of a [Parameter]
//	Request() *mcp.CallToolRequest         // the SDK's request, whose session sends progress
//	Ask(key string, question *mcp.ElicitParams) (*mcp.ElicitResult, error)
//
// Ask puts a question to the user. The first time, it returns an error that the
// caller must return as it is; the call then starts again, and Ask has the answer.
type Call = dispatch.Call

// A ToolHandler runs a call. Its error becomes a result with isError, unless it
// is a *jsonrpc.Error. It is a
//
//	func(context.Context, *Call) (*mcp.CallToolResult, error)
type ToolHandler = dispatch.ToolHandler

// ToolMiddleware wraps the calls of every tool, after access is decided and
// before arguments are decoded. The first of several is the outermost. It is a
//
//	func(next ToolHandler) ToolHandler
type ToolMiddleware = dispatch.ToolMiddleware

// CallFrom returns the call that a handler or middleware is running for. It is
// nil in any other context, such as a prompt's.
func CallFrom(ctx context.Context) *Call { return dispatch.CallFrom(ctx) }

// A View is what one caller sees. It is safe for concurrent use.
type View struct{ vantage dispatch.Vantage }

// ViewFrom returns the view of the caller that a handler or middleware is
// running for. It is nil in any other context.
func ViewFrom(ctx context.Context) *View {
	vantage, ok := dispatch.VantageFrom(ctx)
	if !ok {
		return nil
	}
	return &View{vantage}
}

// Tools returns the tools that the caller may call, sorted by name. If a check
// fails, the other tools come with its error. The checks run in the context of
// the caller's request, whatever ctx holds.
func (v *View) Tools(ctx context.Context) ([]*Tool, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return v.vantage.Tools()
}

// Call calls a tool as the caller would: through the same rules, observers,
// limits, middleware and confirmation. Such calls may be nested 8 deep.
//
// The error is what a client would get as a protocol error. Return it as it is,
// and the caller gets the same, with any 403 challenge. Do so too with a result
// that asks for input: the next round hands the answers on.
func (v *View) Call(ctx context.Context, name string, arguments json.RawMessage) (*mcp.CallToolResult, error) {
	return v.vantage.Call(ctx, name, arguments)
}
