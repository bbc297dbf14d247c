package onsdk

import (
	"cmp"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/catalog"
	"github.com/invgen/invgen/inventory/internal/dispatch"
)

var toolList = list[*mcp.ListToolsParams, *mcp.ListToolsResult, mcp.Tool]{
	method: protocol.ListTools,
	kind:   catalog.KindTool,
	at: func(params *mcp.ListToolsParams, cursor string) (*mcp.ListToolsParams, string) {
		params = cmp.Or(params, &mcp.ListToolsParams{})
		return &mcp.ListToolsParams{Meta: params.Meta, Cursor: cursor}, params.Cursor
	},
	open: func(r *mcp.ListToolsResult) page[mcp.Tool] {
		return page[mcp.Tool]{&r.Tools, &r.NextCursor, &r.Cacheable}
	},
	key: func(tool *mcp.Tool) string { return tool.Name },
	own: func(l *dispatch.Listing) (definitions []*mcp.Tool, items []*catalog.Item) {
		for _, tool := range l.Tools() {
			definitions, items = append(definitions, tool.Definition()), append(items, &tool.Item)
		}
		return definitions, items
	},
	isStub: func(tool *mcp.Tool) bool {
		_, isStub := tool.InputSchema.(stubSchema)
		return isStub
	},
	restore: func(stub mcp.Tool, definition *mcp.Tool) *mcp.Tool {
		stub.InputSchema, stub.OutputSchema = definition.InputSchema, definition.OutputSchema
		return &stub
	},
}

var promptList = list[*mcp.ListPromptsParams, *mcp.ListPromptsResult, mcp.Prompt]{
	method: protocol.ListPrompts,
	kind:   catalog.KindPrompt,
	at: func(params *mcp.ListPromptsParams, cursor string) (*mcp.ListPromptsParams, string) {
		params = cmp.Or(params, &mcp.ListPromptsParams{})
		return &mcp.ListPromptsParams{Meta: params.Meta, Cursor: cursor}, params.Cursor
	},
	open: func(r *mcp.ListPromptsResult) page[mcp.Prompt] {
		return page[mcp.Prompt]{&r.Prompts, &r.NextCursor, &r.Cacheable}
	},
	key: func(prompt *mcp.Prompt) string { return prompt.Name },
	own: func(l *dispatch.Listing) (definitions []*mcp.Prompt, items []*catalog.Item) {
		for i := range l.Positions() {
			prompt := &l.Catalog().Prompts[i]
			definitions, items = append(definitions, prompt.Definition()), append(items, &prompt.Item)
		}
		return definitions, items
	},
	isStub: func(prompt *mcp.Prompt) bool { return slices.Contains(prompt.Arguments, stubArgument) },
	restore: func(stub mcp.Prompt, definition *mcp.Prompt) *mcp.Prompt {
		stub.Arguments = definition.Arguments
		return &stub
	},
}

var resourceList = list[*mcp.ListResourcesParams, *mcp.ListResourcesResult, mcp.Resource]{
	method: protocol.ListResources,
	kind:   catalog.KindResource,
	at: func(params *mcp.ListResourcesParams, cursor string) (*mcp.ListResourcesParams, string) {
		params = cmp.Or(params, &mcp.ListResourcesParams{})
		return &mcp.ListResourcesParams{Meta: params.Meta, Cursor: cursor}, params.Cursor
	},
	open: func(r *mcp.ListResourcesResult) page[mcp.Resource] {
		return page[mcp.Resource]{&r.Resources, &r.NextCursor, &r.Cacheable}
	},
	key: func(resource *mcp.Resource) string { return resource.URI },
	own: func(l *dispatch.Listing) (definitions []*mcp.Resource, items []*catalog.Item) {
		for i := range l.Positions() {
			resource := &l.Catalog().Resources[i]
			definitions, items = append(definitions, resource.Definition()), append(items, &resource.Item)
		}
		return definitions, items
	},
}

var templateList = list[*mcp.ListResourceTemplatesParams, *mcp.ListResourceTemplatesResult, mcp.ResourceTemplate]{
	method: protocol.ListTemplates,
	kind:   catalog.KindTemplate,
	at: func(params *mcp.ListResourceTemplatesParams, cursor string) (*mcp.ListResourceTemplatesParams, string) {
		params = cmp.Or(params, &mcp.ListResourceTemplatesParams{})
		return &mcp.ListResourceTemplatesParams{Meta: params.Meta, Cursor: cursor}, params.Cursor
	},
	open: func(r *mcp.ListResourceTemplatesResult) page[mcp.ResourceTemplate] {
		return page[mcp.ResourceTemplate]{&r.ResourceTemplates, &r.NextCursor, &r.Cacheable}
	},
	key: func(template *mcp.ResourceTemplate) string { return template.URITemplate },
	own: func(l *dispatch.Listing) (definitions []*mcp.ResourceTemplate, items []*catalog.Item) {
		for i := range l.Positions() {
			template := &l.Catalog().Templates[i]
			definitions, items = append(definitions, template.Definition()), append(items, &template.Item)
		}
		return definitions, items
	},
}
