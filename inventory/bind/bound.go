package bind

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/dispatch"
)

// bound is Handlers with its Deps supplied, so that the code that serves requests need not be generic.
type bound[D any] struct {
	*Handlers[D]
	deps      D
	nilFields map[string]bool
}

func (h *Handlers[D]) bind(deps D) dispatch.Handlers {
	b := &bound[D]{Handlers: h, deps: deps, nilFields: map[string]bool{}}
	for _, dependency := range h.Dependencies {
		if dependency.IsNil(&b.deps) {
			b.nilFields[dependency.Field] = true
		}
	}
	return b
}

func (b *bound[D]) CallTool(ctx context.Context, position int, call *inventory.Call) (*mcp.CallToolResult, error) {
	return b.Tools[position].Run(ctx, &b.deps, call)
}

func (b *bound[D]) GetPrompt(ctx context.Context, position int, get Get) (*mcp.GetPromptResult, error) {
	return b.Prompts[position].Run(ctx, &b.deps, get)
}

func (b *bound[D]) Read(ctx context.Context, kind inventory.Kind, position int, read Read) (*mcp.ReadResourceResult, error) {
	return b.resource(kind, position).Run(ctx, &b.deps, read)
}

func (b *bound[D]) resource(kind inventory.Kind, position int) *Resource[D] {
	if kind == inventory.KindTemplate {
		return &b.Templates[position]
	}
	return &b.Resources[position]
}

func (b *bound[D]) Normalizer(position int) func([]byte) ([]byte, error) {
	normalize := b.Templates[position].Normalize
	if normalize == nil {
		return nil
	}
	// It runs the user's unmarshalers before anybody knows that the template is visible.
	return func(variables []byte) (values []byte, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v", cause)
			}
		}()
		return normalize(&b.deps, variables)
	}
}

func (b *bound[D]) Completer(kind inventory.Kind, position int) dispatch.Completer {
	var complete Completer[D]
	if kind == inventory.KindPrompt {
		complete = b.Prompts[position].Complete
	} else {
		complete = b.resource(kind, position).Complete
	}
	if complete == nil {
		return nil
	}
	return func(ctx context.Context, req *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
		return complete(ctx, &b.deps, req)
	}
}

func (b *bound[D]) NilDependencies(kind inventory.Kind, position int) (fields []string) {
	var needs []string
	switch kind {
	case inventory.KindTool:
		needs = b.Tools[position].Needs
	case inventory.KindPrompt:
		needs = b.Prompts[position].Needs
	default:
		needs = b.resource(kind, position).Needs
	}
	for _, field := range needs {
		if b.nilFields[field] {
			fields = append(fields, field)
		}
	}
	return fields
}
