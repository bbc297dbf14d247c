package inventory

import (
	"context"
	"maps"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// handlePrompt is the SDK's handler for every prompt.
func (d *dispatcher) handlePrompt(ctx context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	p := d.begin(ctx, req)
	i, err := p.resolveName(KindPrompt, req.Params.Name, d.catalog.named(KindPrompt, req.Params.Name, false))
	if err != nil {
		return nil, err
	}
	result, err := contain(ctx, d, req.Params.Name, func() (*mcp.GetPromptResult, error) {
		return d.handlers.getPrompt(ctx, i-d.catalog.all(KindPrompt).start, req)
	})
	if err != nil {
		return nil, err
	}
	result.Meta = maps.Clone(result.Meta)
	if result.Messages == nil && result.InputRequests == nil {
		result.Messages = []*mcp.PromptMessage{}
	}
	return result, nil
}
