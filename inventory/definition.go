package inventory

import (
	"encoding/json"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Definition returns the tool as tools/list sends it outside insiders mode.
func (t *Tool) Definition() *mcp.Tool { return t.definition(false) }

// Size returns the bytes that the tool's [Tool.Definition] takes in a list.
func (t *Tool) Size() int { return len(t.encode(false)) }

func (t *Tool) definition(insiders bool) *mcp.Tool {
	tool := &mcp.Tool{
		Name:        t.Name,
		Title:       t.Title,
		Description: t.Description,
		InputSchema: json.RawMessage(t.InputSchema),
		Icons:       slices.Clone(t.Icons),
		Meta:        t.meta(insiders),
		// Clients assume the worst of a missing hint, so every one is set.
		Annotations: &mcp.ToolAnnotations{
			Title:           t.Title,
			ReadOnlyHint:    t.Access == Read,
			DestructiveHint: new(t.Access == Destructive),
			IdempotentHint:  t.Idempotent || t.Access == Read,
			OpenWorldHint:   new(!t.ClosedWorld),
		},
	}
	if t.OutputSchema != "" {
		tool.OutputSchema = json.RawMessage(t.OutputSchema)
	}
	return tool
}

// likeSDK makes the same JSON as the SDK's transports do.
var likeSDK = jsonv2.JoinOptions(jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false))

func (t *Tool) encode(insiders bool) []byte {
	encoded, err := jsonv2.Marshal(t.definition(insiders), likeSDK)
	if err != nil {
		panic("inventory: the generated table of " + t.Name + " was edited: " + err.Error())
	}
	return encoded
}

func (p *Prompt) definition(insiders bool) *mcp.Prompt {
	prompt := &mcp.Prompt{
		Name:        p.Name,
		Title:       p.Title,
		Description: p.Description,
		Icons:       slices.Clone(p.Icons),
		Meta:        p.meta(insiders),
	}
	for _, argument := range p.Arguments {
		prompt.Arguments = append(prompt.Arguments, &argument)
	}
	return prompt
}

func (r *Resource) definition(insiders bool) *mcp.Resource {
	return &mcp.Resource{
		Name:        r.Name,
		Title:       r.Title,
		Description: r.Description,
		URI:         r.URI,
		MIMEType:    r.MIMEType,
		Icons:       slices.Clone(r.Icons),
		Meta:        r.meta(insiders),
	}
}

func (t *ResourceTemplate) definition(insiders bool) *mcp.ResourceTemplate {
	return &mcp.ResourceTemplate{
		Name:        t.Name,
		Title:       t.Title,
		Description: t.Description,
		URITemplate: t.URITemplate,
		MIMEType:    t.MIMEType,
		Icons:       slices.Clone(t.Icons),
		Meta:        t.meta(insiders),
	}
}

func (it *Item) meta(insiders bool) mcp.Meta {
	var meta mcp.Meta
	for _, member := range it.Meta {
		if member.Insiders && !insiders {
			continue
		}
		if meta == nil {
			meta = mcp.Meta{}
		}
		meta[member.Key] = json.RawMessage(member.JSON)
	}
	return meta
}
