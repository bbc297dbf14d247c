package catalog

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Definition returns the tool as a list sends it outside insiders mode.
func (t *Tool) Definition() *mcp.Tool {
	tool := &mcp.Tool{
		Name:        t.Name,
		Title:       t.Title,
		Description: t.Description,
		InputSchema: json.RawMessage(t.InputSchema),
		Icons:       slices.Clone(t.Icons),
		Meta:        t.meta(),
		Annotations: new(t.hints()),
	}
	if t.OutputSchema != "" {
		tool.OutputSchema = json.RawMessage(t.OutputSchema)
	}
	return tool
}

// hints sets every hint, since clients assume the worst of a missing one.
func (t *Tool) hints() mcp.ToolAnnotations {
	return mcp.ToolAnnotations{
		Title:           t.Title,
		ReadOnlyHint:    t.Access == Read,
		DestructiveHint: new(t.Access == Destructive),
		IdempotentHint:  t.Idempotent || t.Access == Read,
		OpenWorldHint:   new(!t.ClosedWorld),
	}
}

// Size returns the bytes that the tool's [Tool.Definition] takes in a list.
func (t *Tool) Size() int { return len(t.AppendDefinition(nil)) }

// AppendDefinition appends the JSON of [Tool.Definition]. It copies the schemas
// without reading them, which makes it many times faster than encoding that.
func (t *Tool) AppendDefinition(dst []byte) []byte {
	dst = append(dst, '{')
	if meta := t.meta(); meta != nil {
		encoded, _ := json.Marshal(meta) // the generator and Build have checked each member
		dst = append(append(dst, `"_meta":`...), encoded...)
		dst = append(dst, ',')
	}
	hints := t.hints()
	dst = strconv.AppendBool(append(dst, `"annotations":{"destructiveHint":`...), *hints.DestructiveHint)
	dst = strconv.AppendBool(append(dst, `,"idempotentHint":`...), hints.IdempotentHint)
	dst = strconv.AppendBool(append(dst, `,"openWorldHint":`...), *hints.OpenWorldHint)
	dst = strconv.AppendBool(append(dst, `,"readOnlyHint":`...), hints.ReadOnlyHint)
	dst = appendText(dst, `,"title":`, hints.Title)
	dst = append(dst, '}')

	dst = appendText(dst, `,"description":`, t.Description)
	dst = append(append(dst, `,"inputSchema":`...), t.InputSchema...)
	dst = appendText(dst, `,"name":`, t.Name)
	if t.OutputSchema != "" {
		dst = append(append(dst, `,"outputSchema":`...), t.OutputSchema...)
	}
	dst = appendText(dst, `,"title":`, t.Title)
	if len(t.Icons) > 0 {
		encoded, _ := json.Marshal(t.Icons) // they hold nothing but strings
		dst = append(append(dst, `,"icons":`...), encoded...)
	}
	return append(dst, '}')
}

// appendText appends a member whose value is text, unless that is empty.
func appendText(dst []byte, key, text string) []byte {
	if text == "" {
		return dst
	}
	dst, _ = jsontext.AppendQuote(append(dst, key...), text) // it replaces invalid UTF-8, as the SDK does
	return dst
}

// Definition returns the prompt as a list sends it outside insiders mode.
func (p *Prompt) Definition() *mcp.Prompt {
	prompt := &mcp.Prompt{
		Name:        p.Name,
		Title:       p.Title,
		Description: p.Description,
		Icons:       slices.Clone(p.Icons),
		Meta:        p.meta(),
	}
	for _, argument := range p.Arguments {
		prompt.Arguments = append(prompt.Arguments, &argument)
	}
	return prompt
}

// Definition returns the resource as a list sends it outside insiders mode.
func (r *Resource) Definition() *mcp.Resource {
	return &mcp.Resource{
		Name:        r.Name,
		Title:       r.Title,
		Description: r.Description,
		URI:         r.URI,
		MIMEType:    r.MIMEType,
		Size:        r.Size,
		Annotations: r.Annotations.definition(),
		Icons:       slices.Clone(r.Icons),
		Meta:        r.meta(),
	}
}

// Definition returns the template as a list sends it outside insiders mode.
func (t *ResourceTemplate) Definition() *mcp.ResourceTemplate {
	return &mcp.ResourceTemplate{
		Name:        t.Name,
		Title:       t.Title,
		Description: t.Description,
		URITemplate: t.URITemplate,
		MIMEType:    t.MIMEType,
		Annotations: t.Annotations.definition(),
		Icons:       slices.Clone(t.Icons),
		Meta:        t.meta(),
	}
}

func (a *Annotations) definition() *mcp.Annotations {
	if len(a.Audience) == 0 && a.Priority == nil && a.LastModified == "" {
		return nil
	}
	annotations := &mcp.Annotations{LastModified: a.LastModified}
	for _, role := range a.Audience {
		annotations.Audience = append(annotations.Audience, mcp.Role(role))
	}
	if a.Priority != nil {
		annotations.SetPriority(*a.Priority)
	}
	return annotations
}

func (it *Item) meta() mcp.Meta {
	var meta mcp.Meta
	for _, member := range it.Meta {
		if member.Insiders {
			continue
		}
		if meta == nil {
			meta = mcp.Meta{}
		}
		meta[member.Key] = json.RawMessage(member.JSON)
	}
	return meta
}

// Clone returns a copy whose items can be given other values. The slices in
// each item are still shared.
func (c *Catalog) Clone() *Catalog {
	clone := *c
	clone.Tools = slices.Clone(c.Tools)
	clone.Prompts = slices.Clone(c.Prompts)
	clone.Resources = slices.Clone(c.Resources)
	clone.Templates = slices.Clone(c.Templates)
	return &clone
}

// ForInsiders returns a copy whose definitions are those of insiders mode.
func (c *Catalog) ForInsiders() *Catalog {
	clone := c.Clone()
	for _, item := range clone.Items() {
		item.Meta = slices.Clone(item.Meta)
		for i := range item.Meta {
			item.Meta[i].Insiders = false
		}
	}
	return clone
}
