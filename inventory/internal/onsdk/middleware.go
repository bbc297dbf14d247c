package onsdk

import (
	"context"
	"errors"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/catalog"
	"github.com/invgen/invgen/inventory/internal/dispatch"
)

// A message is one request, as both the dispatcher and the SDK know it.
type message struct {
	*adapter
	request *dispatch.Request
	sent    mcp.Request
	next    mcp.MethodHandler
}

func (a *adapter) middleware(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
		m := &message{adapter: a, request: a.newRequest(ctx, method, req), sent: req, next: next}
		if a.hooks != nil {
			if err := a.hooks.Begin(ctx, m.request); err != nil {
				return nil, err
			}
			defer func() { a.hooks.End(ctx, m.request, err) }()
		}
		if a.stubs != nil {
			m.share(ctx)
		}
		// If a handler ended the SDK's goroutine, the request would never be answered.
		done := make(chan struct{})
		go m.request.Serve(ctx, m.answer, func(answer mcp.Result, refusal error) {
			result, err = answer, refusal
			close(done)
		})
		<-done
		return result, err
	}
}

func (m *message) forward(ctx context.Context, req mcp.Request) (mcp.Result, error) {
	return m.next(ctx, m.request.Method, req)
}

func (m *message) answer(ctx context.Context) (mcp.Result, error) {
	if m.hasElder && m.isOwn() {
		ctx = context.WithValue(ctx, observedKey{m.request.View.Plan}, true)
	}
	switch req := m.sent.(type) {
	case *mcp.ListToolsRequest:
		return toolList.serve(ctx, m, req)
	case *mcp.ListPromptsRequest:
		return promptList.serve(ctx, m, req)
	case *mcp.ListResourcesRequest:
		return resourceList.serve(ctx, m, req)
	case *mcp.ListResourceTemplatesRequest:
		return templateList.serve(ctx, m, req)
	case *mcp.CallToolRequest, *mcp.GetPromptRequest:
		return m.named(ctx)
	case *mcp.ReadResourceRequest:
		return m.read(ctx, req)
	case *mcp.CompleteRequest:
		return m.complete(ctx)
	case *mcp.SubscribeRequest:
		return m.subscribe(ctx, req)
	case *mcp.UnsubscribeRequest:
		return m.unsubscribe(ctx, req)
	case *mcp.SubscriptionsListenRequest:
		return m.listen(ctx, req)
	}
	result, err := m.forward(ctx, m.sent)
	if err == nil {
		m.greet(ctx, result)
	}
	return result, err
}

// named answers a call or a request for a prompt.
func (m *message) named(ctx context.Context) (mcp.Result, error) {
	switch r := m.request; {
	case m.stubs == nil:
		return r.Run(ctx)
	case r.Hidden():
		return m.conceal(ctx)
	case r.Owned() && r.Refused():
		return r.Run(ctx)
	case r.Owned() && r.Through != nil:
		ctx, inner := m.unwrapped(ctx, m.sent.(*mcp.CallToolRequest), r.Through, r.Name, r.Arguments)
		return m.forward(m.admit(ctx, r, inner), inner)
	}
	return m.forward(m.admit(ctx, m.request, m.sent), m.sent)
}

func (m *message) read(ctx context.Context, req *mcp.ReadResourceRequest) (mcp.Result, error) {
	r := m.request
	if m.stubs == nil {
		result, err := r.Run(ctx)
		if read, ok := result.(*mcp.ReadResourceResult); ok {
			m.setCacheable(ctx, req, &read.Cacheable)
		}
		return result, err
	}
	// A handwritten template may match a hidden URI too, so the SDK does not get to choose.
	switch refused := r.Owned() && r.Refused(); {
	case r.TooLong():
		return r.Run(ctx)
	case !refused, m.isHandwritten(ctx, req):
		return m.forward(m.admit(ctx, r, req), req)
	case r.Hidden():
		return m.conceal(ctx)
	}
	return r.Run(ctx)
}

// isHandwritten reports whether the program has a resource of its own with that very URI. The SDK prefers one to any template.
func (m *message) isHandwritten(ctx context.Context, req *mcp.ReadResourceRequest) bool {
	uri := req.Params.URI
	if m.request.View.Knows(catalog.KindResource, uri) && m.dispatcher.Serves(catalog.KindResource) {
		return false
	}
	list := &mcp.ListResourcesRequest{Session: req.Session, Params: &mcp.ListResourcesParams{Meta: req.Params.Meta}, Extra: req.Extra}
	_, entries, _, err := resourceList.fetchAll(ctx, m.next, list)
	return err == nil && slices.ContainsFunc(entries, func(resource *mcp.Resource) bool { return resource.URI == uri })
}

// complete answers for the catalog's prompts and templates, and leaves the rest to the server's own handler.
func (m *message) complete(ctx context.Context) (mcp.Result, error) {
	r := m.request
	if r.Completion == nil {
		return m.forward(ctx, m.sent)
	}
	var (
		result mcp.Result
		err    error
	)
	switch {
	case r.Hidden():
		result, err = m.conceal(ctx)
	case r.Owned() && r.Refused(), r.HasCompleter():
		return r.Run(ctx)
	default:
		result, err = m.forward(ctx, m.sent)
	}
	if coded, ok := errors.AsType[*jsonrpc.Error](err); ok && coded.Code == jsonrpc.CodeMethodNotFound {
		return r.Run(ctx)
	}
	return result, err
}

// greet completes the server's first answer with what depends on the view.
func (m *message) greet(ctx context.Context, result mcp.Result) {
	var (
		capabilities *mcp.ServerCapabilities
		instructions *string
	)
	r := m.request
	switch result := result.(type) {
	case *mcp.InitializeResult:
		capabilities, instructions = result.Capabilities, &result.Instructions
		// Only now does the session know its client.
		r.Client, r.ClientInfo = ClientOf(m.sent)
		r.Identify(ctx)
	case *mcp.DiscoverResult:
		capabilities, instructions = result.Capabilities, &result.Instructions
		if r.View.Private() && m.instructs {
			result.CacheScope = protocol.PrivateCache
		}
	default:
		return
	}
	if capabilities != nil && r.View.Completes() {
		capabilities.Completions = &mcp.CompletionCapabilities{}
	}
	if capabilities != nil && capabilities.Tools == nil && m.dispatcher.Live() {
		capabilities.Tools = &mcp.ToolCapabilities{ListChanged: true}
	}
	if !m.instructs {
		return
	}
	own := r.Instructions()
	if own != "" && *instructions != "" {
		*instructions += "\n\n"
	}
	*instructions += own
}
