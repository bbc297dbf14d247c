package inventory

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// middleware intercepts the messages whose answers the SDK would give without asking a handler of ours.
func (r *registration) middleware(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		forward := func(req mcp.Request) (mcp.Result, error) { return next(ctx, method, req) }
		switch req := req.(type) {
		case *mcp.ListToolsRequest:
			return serveList(ctx, r.tools, req, forward,
				func(p *mcp.ListToolsParams) *string { return &p.Cursor },
				func(l *mcp.ListToolsResult) page[mcp.Tool] {
					return page[mcp.Tool]{l, &l.Tools, &l.NextCursor, &l.Cacheable}
				})
		case *mcp.ListPromptsRequest:
			return serveList(ctx, r.prompts, req, forward,
				func(p *mcp.ListPromptsParams) *string { return &p.Cursor },
				func(l *mcp.ListPromptsResult) page[mcp.Prompt] {
					return page[mcp.Prompt]{l, &l.Prompts, &l.NextCursor, &l.Cacheable}
				})
		case *mcp.ListResourcesRequest:
			return serveList(ctx, r.resources, req, forward,
				func(p *mcp.ListResourcesParams) *string { return &p.Cursor },
				func(l *mcp.ListResourcesResult) page[mcp.Resource] {
					return page[mcp.Resource]{l, &l.Resources, &l.NextCursor, &l.Cacheable}
				})
		case *mcp.ListResourceTemplatesRequest:
			return serveList(ctx, r.templates, req, forward,
				func(p *mcp.ListResourceTemplatesParams) *string { return &p.Cursor },
				func(l *mcp.ListResourceTemplatesResult) page[mcp.ResourceTemplate] {
					return page[mcp.ResourceTemplate]{l, &l.ResourceTemplates, &l.NextCursor, &l.Cacheable}
				})
		case *mcp.CompleteRequest:
			if r.serves(KindPrompt) || r.router != nil {
				return r.complete(ctx, req, func() (mcp.Result, error) { return forward(req) })
			}
		}
		if r.router != nil {
			var err error
			if ctx, req, err = r.guardResources(ctx, req, next); err != nil {
				return nil, err
			}
		}
		result, err := next(ctx, method, req)
		if err == nil {
			r.greet(ctx, result)
		}
		return result, err
	}
}

// guardResources keeps hidden resources from being read or watched.
func (r *registration) guardResources(ctx context.Context, req mcp.Request, next mcp.MethodHandler) (_ context.Context, _ mcp.Request, err error) {
	switch typed := req.(type) {
	case *mcp.ReadResourceRequest:
		ctx, err = r.guardRead(ctx, typed, next)
	case *mcp.SubscribeRequest:
		p := r.begin(ctx, req)
		err = r.checkSubscription(&p, typed.Params.URI)
	case *mcp.SubscriptionsListenRequest:
		req, err = r.narrowListen(ctx, typed)
	}
	return ctx, req, err
}

// greet completes the server's first answer with what depends on the selection.
func (r *registration) greet(ctx context.Context, result mcp.Result) {
	var (
		capabilities *mcp.ServerCapabilities
		instructions *string
	)
	switch result := result.(type) {
	case *mcp.InitializeResult:
		capabilities, instructions = result.Capabilities, &result.Instructions
	case *mcp.DiscoverResult:
		capabilities, instructions = result.Capabilities, &result.Instructions
	default:
		return
	}
	if capabilities != nil && r.handlers.completes(r.reachable) {
		capabilities.Completions = &mcp.CompletionCapabilities{}
	}
	if !r.instructs {
		return
	}
	own := r.selectionFor(ctx).instructions()
	if own != "" && *instructions != "" {
		*instructions += "\n\n"
	}
	*instructions += own
}
