package onsdk

import (
	"bytes"
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/catalog"
	"github.com/invgen/invgen/inventory/internal/dispatch"
)

// stubs keeps a shared server's entries in step with what some request could reach.
type stubs struct {
	adapter *adapter
	server  *mcp.Server

	mu sync.RWMutex
	// described holds, for each stub, the item whose description it has.
	described map[stubKey]*catalog.Item
}

// A stubKey is what the SDK knows an entry by: its name, URI or template.
type stubKey struct {
	kind catalog.Kind
	key  string
}

// A stubSchema stands for a tool's input schema, and marks the tool as a stub.
type stubSchema struct {
	Type string `json:"type"`
}

var (
	anyObject = stubSchema{"object"}
	// stubArgument stands for a prompt's arguments, and marks the prompt as a stub.
	stubArgument = &mcp.PromptArgument{Name: "stub"}
)

// each calls visit for every stub that a view needs, with a function that adds it to the server.
func (s *stubs) each(view dispatch.View, visit func(key stubKey, item *catalog.Item, add func())) {
	d, c := s.adapter.dispatcher, view.Catalog()
	if d.Serves(catalog.KindTool) {
		tools := view.Reachable(catalog.KindTool).Tools()
		if view.Searches() {
			tools = append(tools, dispatch.SearchTools()...)
		}
		aliases := dispatch.AliasesByTarget(c.ToolAliases)
		for _, tool := range tools {
			for _, name := range append(aliases[tool.Name], tool.Name) {
				visit(stubKey{catalog.KindTool, name}, &tool.Item, func() { s.addTool(name, tool) })
			}
		}
	}
	if d.Serves(catalog.KindPrompt) {
		aliases := dispatch.AliasesByTarget(c.PromptAliases)
		for i := range view.Reachable(catalog.KindPrompt).Positions() {
			prompt := &c.Prompts[i]
			for _, name := range append(aliases[prompt.Name], prompt.Name) {
				visit(stubKey{catalog.KindPrompt, name}, &prompt.Item, func() { s.addPrompt(name, prompt) })
			}
		}
	}
	if d.Serves(catalog.KindResource) {
		for i := range view.Reachable(catalog.KindResource).Positions() {
			resource := &c.Resources[i]
			visit(stubKey{catalog.KindResource, resource.URI}, &resource.Item, func() { s.server.AddResource(resource.Definition(), s.read) })
		}
	}
	if d.Serves(catalog.KindTemplate) {
		for i := range view.Reachable(catalog.KindTemplate).Positions() {
			template := &c.Templates[i]
			visit(stubKey{catalog.KindTemplate, template.URITemplate}, &template.Item, func() { s.server.AddResourceTemplate(template.Definition(), s.read) })
		}
	}
}

func (s *stubs) addTool(name string, tool *catalog.Tool) {
	stub := tool.Definition()
	stub.Name, stub.InputSchema, stub.OutputSchema = name, anyObject, nil
	s.server.AddTool(stub, s.call)
}

func (s *stubs) addPrompt(name string, prompt *catalog.Prompt) {
	stub := prompt.Definition()
	stub.Name, stub.Arguments = name, []*mcp.PromptArgument{stubArgument}
	s.server.AddPrompt(stub, s.get)
}

// Replacing adds the stubs that the next view needs.
func (s *stubs) Replacing(next dispatch.View) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.described == nil {
		s.described = map[stubKey]*catalog.Item{}
	}
	s.each(next, func(key stubKey, item *catalog.Item, add func()) {
		if s.described[key] == nil {
			s.described[key] = item
			add()
		}
	})
}

// Replaced removes the stubs of what the catalog no longer has, and tells the clients.
// A hidden item keeps its stub, since adding it again would undo the program's own changes.
func (s *stubs) Replaced(now dispatch.View) {
	s.mu.Lock()
	defer s.mu.Unlock()
	needed := map[stubKey]bool{}
	s.each(now, func(key stubKey, _ *catalog.Item, _ func()) { needed[key] = true })
	for stub := range s.described {
		if needed[stub] || now.Knows(stub.kind, stub.key) {
			continue
		}
		delete(s.described, stub)
		switch stub.kind {
		case catalog.KindTool:
			s.server.RemoveTools(stub.key)
		case catalog.KindPrompt:
			s.server.RemovePrompts(stub.key)
		case catalog.KindResource:
			s.server.RemoveResources(stub.key)
		case catalog.KindTemplate:
			s.server.RemoveResourceTemplates(stub.key)
		}
	}
	AnnounceChange(s.server, now.Catalog())
}

func (s *stubs) describes(key stubKey, item *catalog.Item) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.described[key] == item
}

// heraldKey names an entry that is added and removed at once, and never listed.
const heraldKey = "invgen.herald"

// AnnounceChange tells a server's clients that the catalog's lists have changed.
// The SDK tells every kind of session, but only when its own entries change.
func AnnounceChange(server *mcp.Server, c *catalog.Catalog) {
	server.AddTool(&mcp.Tool{Name: heraldKey, InputSchema: anyObject}, absent[*mcp.CallToolRequest, *mcp.CallToolResult])
	server.RemoveTools(heraldKey)
	if len(c.Prompts) > 0 {
		server.AddPrompt(&mcp.Prompt{Name: heraldKey}, absent[*mcp.GetPromptRequest, *mcp.GetPromptResult])
		server.RemovePrompts(heraldKey)
	}
	if len(c.Resources)+len(c.Templates) > 0 {
		server.AddResource(&mcp.Resource{URI: heraldKey}, absent[*mcp.ReadResourceRequest, *mcp.ReadResourceResult])
		server.RemoveResources(heraldKey)
	}
}

func absent[Request, Result any](context.Context, Request) (none Result, _ error) {
	return none, mcp.ResourceNotFoundError(heraldKey)
}

// An admission is a request that the middleware has decided on, on its way to a stub.
type admission struct {
	context.Context
	adapter *adapter
	request *dispatch.Request
	// sent and its name and arguments are as the middleware saw them.
	sent      mcp.Request
	name      string
	arguments []byte
}

// registeredKey is the context key of an admitted request's Registered.
type registeredKey struct{ adapter *adapter }

func (a *admission) Value(key any) any {
	if key == (registeredKey{a.adapter}) {
		return a.request.Registered
	}
	return a.Context.Value(key)
}

func (a *adapter) admit(ctx context.Context, r *dispatch.Request, req mcp.Request) context.Context {
	name, arguments := subjectOf(req)
	return &admission{Context: ctx, adapter: a, request: r, sent: req, name: name, arguments: arguments}
}

func (s *stubs) call(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return runStub[*mcp.CallToolResult](ctx, s.adapter, protocol.CallTool, req)
}

func (s *stubs) get(ctx context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	return runStub[*mcp.GetPromptResult](ctx, s.adapter, protocol.GetPrompt, req)
}

func (s *stubs) read(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	return runStub[*mcp.ReadResourceResult](ctx, s.adapter, protocol.ReadResource, req)
}

// runStub runs an admitted request. If the program's own middleware has changed
// it or its context since, access is decided again, on the very message that runs.
func runStub[R mcp.Result](ctx context.Context, a *adapter, method string, req mcp.Request) (R, error) {
	r := a.unchanged(ctx, req)
	if r == nil {
		r = a.newRequest(ctx, method, req)
		r.Registered, _ = ctx.Value(registeredKey{a}).(func() map[string]bool)
		r.Decide(ctx)
	}
	result, err := r.Run(ctx)
	typed, _ := result.(R)
	return typed, err
}

func (a *adapter) unchanged(ctx context.Context, req mcp.Request) *dispatch.Request {
	admitted, ok := ctx.(*admission)
	if !ok || admitted.adapter != a || admitted.sent != req {
		return nil
	}
	if name, arguments := subjectOf(req); name != admitted.name || !bytes.Equal(arguments, admitted.arguments) {
		return nil
	}
	if get, ok := req.(*mcp.GetPromptRequest); ok {
		admitted.request.PromptArguments = get.Params.Arguments
	}
	return admitted.request
}
