package inventory

import (
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A registration is an inventory's presence on one server of the SDK: handlers
// for what can be reached, and middleware for what handlers cannot see.
type registration struct {
	*dispatcher
	kinds  []Kind
	router *router // nil unless it serves resources or templates
	// instructs is set if the server's instructions follow the selection.
	instructs bool
	// keepsSubscriptions is set if the server takes subscriptions only on the catalog's account.
	keepsSubscriptions bool

	// Each is nil unless its kind is served.
	tools     *listing[mcp.Tool]
	prompts   *listing[mcp.Prompt]
	resources *listing[mcp.Resource]
	templates *listing[mcp.ResourceTemplate]
}

func (r *registration) serves(kind Kind) bool { return slices.Contains(r.kinds, kind) }

func (r *registration) install(server *mcp.Server) (err error) {
	if server == nil {
		return errors.New("the server is nil")
	}
	defer recoverAs(&err)
	c := r.catalog
	if (r.serves(KindResource) || r.serves(KindTemplate)) && len(c.Resources)+len(c.Templates) > 0 {
		if r.router, err = newRouter(r.dispatcher); err != nil {
			return err
		}
	}
	// The filter goes in before the entries do, in case the server is already running.
	var entries []func()
	later := func(add func()) { entries = append(entries, add) }
	if r.serves(KindTool) {
		r.listTools(server, later)
	}
	if r.serves(KindPrompt) {
		r.listPrompts(server, later)
	}
	if r.serves(KindResource) {
		r.listResources(server, later)
	}
	if r.serves(KindTemplate) {
		r.listTemplates(server, later)
	}
	server.AddReceivingMiddleware(r.middleware)
	for _, add := range entries {
		add()
	}
	return nil
}

// recoverAs turns the SDK's panics on bad input into an error.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the SDK refused: %v", cause)
	}
}

func (r *registration) listTools(server *mcp.Server, later func(func())) {
	tools := r.catalog.Tools
	r.tools = &listing[mcp.Tool]{
		dispatcher: r.dispatcher,
		kind:       KindTool,
		key:        func(t *mcp.Tool) string { return t.Name },
		keyOf:      func(i int) string { return tools[i].Name },
		define:     func(i int, insiders bool) *mcp.Tool { return tools[i].definition(insiders) },
	}
	r.tools.register(func(tool *mcp.Tool, aliases []string) {
		later(func() {
			server.AddTool(tool, r.handleTool)
			for _, alias := range aliases {
				former := *tool
				former.Name = alias
				server.AddTool(&former, r.handleTool)
			}
		})
	})
}

func (r *registration) listPrompts(server *mcp.Server, later func(func())) {
	prompts, first := r.catalog.Prompts, r.catalog.all(KindPrompt).start
	r.prompts = &listing[mcp.Prompt]{
		dispatcher: r.dispatcher,
		kind:       KindPrompt,
		key:        func(p *mcp.Prompt) string { return p.Name },
		keyOf:      func(i int) string { return prompts[i-first].Name },
		define:     func(i int, insiders bool) *mcp.Prompt { return prompts[i-first].definition(insiders) },
	}
	r.prompts.register(func(prompt *mcp.Prompt, aliases []string) {
		later(func() {
			server.AddPrompt(prompt, r.handlePrompt)
			for _, alias := range aliases {
				server.AddPrompt(&mcp.Prompt{Name: alias}, r.handlePrompt)
			}
		})
	})
}

func (r *registration) listResources(server *mcp.Server, later func(func())) {
	resources, first := r.catalog.Resources, r.catalog.all(KindResource).start
	r.resources = &listing[mcp.Resource]{
		dispatcher: r.dispatcher,
		kind:       KindResource,
		key:        func(r *mcp.Resource) string { return r.URI },
		keyOf:      func(i int) string { return resources[i-first].URI },
		define:     func(i int, insiders bool) *mcp.Resource { return resources[i-first].definition(insiders) },
	}
	r.resources.register(func(resource *mcp.Resource, _ []string) {
		later(func() { server.AddResource(resource, r.router.handleRead) })
	})
}

func (r *registration) listTemplates(server *mcp.Server, later func(func())) {
	templates, first := r.catalog.Templates, r.catalog.all(KindTemplate).start
	r.templates = &listing[mcp.ResourceTemplate]{
		dispatcher: r.dispatcher,
		kind:       KindTemplate,
		key:        func(t *mcp.ResourceTemplate) string { return t.URITemplate },
		keyOf:      func(i int) string { return templates[i-first].URITemplate },
		define:     func(i int, insiders bool) *mcp.ResourceTemplate { return templates[i-first].definition(insiders) },
	}
	r.templates.register(func(template *mcp.ResourceTemplate, _ []string) {
		later(func() { server.AddResourceTemplate(template, r.router.handleRead) })
	})
}
