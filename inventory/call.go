package inventory

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/decode"
)

// A Call is a call of a visible tool, on its way to the handler.
type Call struct {
	Tool *Tool
	// Name is what the caller asked for, which may be an alias.
	Name string
	// Arguments are as they were sent, not yet validated.
	Arguments json.RawMessage

	index   int
	request *mcp.CallToolRequest
}

// Request returns the SDK's request, with the tool's own name, if the tool's
// handler takes it. Otherwise it returns nil.
func (c *Call) Request() *mcp.CallToolRequest {
	if !c.Tool.TakesRequest {
		return nil
	}
	req, params := *c.request, *c.request.Params
	params.Name, params.Arguments = c.Tool.Name, decode.OrEmpty(c.Arguments)
	req.Params = &params
	return &req
}

// A ToolHandler runs a call. Its error becomes a result with isError, unless it
// is a [*jsonrpc.Error].
type ToolHandler func(context.Context, *Call) (*mcp.CallToolResult, error)

// ToolMiddleware wraps the calls of every generated tool, after access is
// decided and before arguments are decoded. The first of several is the outermost.
type ToolMiddleware func(next ToolHandler) ToolHandler

func (d *dispatcher) chain(middleware []ToolMiddleware) error {
	d.runTool = func(ctx context.Context, call *Call) (*mcp.CallToolResult, error) {
		if call.Tool != &d.catalog.Tools[call.index] {
			return nil, errors.New("middleware passed on a call of another tool")
		}
		return d.handlers.callTool(ctx, call.index, call)
	}
	for _, wrap := range slices.Backward(middleware) {
		if wrap == nil {
			return errors.New("a tool middleware is nil")
		}
		d.runTool = wrap(d.runTool)
	}
	return nil
}

// handleTool is the SDK's handler for every tool. Access is decided here, on
// the very message that runs.
func (d *dispatcher) handleTool(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if view := d.view(ctx); view != nil && view.called {
		return view.result, view.err
	}
	p := d.begin(ctx, req)
	variants := d.catalog.named(KindTool, req.Params.Name, false)
	return d.callTool(ctx, &p, variants, &Call{Name: req.Params.Name, Arguments: req.Params.Arguments, request: req})
}

func (d *dispatcher) callTool(ctx context.Context, p *pass, variants span, call *Call) (result *mcp.CallToolResult, err error) {
	if call.index, err = p.resolveName(KindTool, call.Name, variants); err != nil {
		return nil, err
	}
	tool := &d.catalog.Tools[call.index]
	call.Tool = tool

	defer func() {
		if cause := recover(); cause != nil {
			logPanic(ctx, d.selection.log(), tool.Name, cause)
			result, err = toolError(errPanicked), nil
		}
	}()
	if result, err = d.runTool(ctx, call); err == nil {
		result, err = detach(result)
	}
	//nolint:errorlint // As in the SDK: a wrapped one is some other server's error, not this call's.
	if coded, passes := err.(*jsonrpc.Error); passes {
		return nil, sendable(coded, coded.Message)
	} else if err != nil {
		return toolError(err), nil
	}
	return result, nil
}

func toolError(err error) *mcp.CallToolResult {
	var result mcp.CallToolResult
	result.SetError(err)
	return &result
}
