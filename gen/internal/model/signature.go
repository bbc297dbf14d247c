package model

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/gen/internal/directive"
	"github.com/invgen/invgen/gen/internal/shape"
	"github.com/invgen/invgen/internal/suggest"
	"github.com/invgen/invgen/internal/uripattern"
	"github.com/invgen/invgen/inventory"
)

// describeInput works out what an item takes from its caller.
func (b *builder) describeInput(item *Item, d *directive.Declaration) {
	h := &item.Handler
	h.InName = b.shapes.NameOf(h.In)
	if d.Says(directive.Schema) {
		for _, file := range d.Words(directive.Schema) {
			b.readSchema(item, d.Dir, file)
		}
		return
	}
	switch {
	case h.In != nil:
		h.Input = b.shapes.Arguments(h.In, h.inPos)
		item.InputSchema = b.shapes.InputSchema(h.Input, h.inPos)
	case h.TakesRequest && h.Result == Protocol: // the SDK's raw shape, which reads its own arguments
		item.InputSchema = shape.AnyArguments
	default:
		item.InputSchema = shape.NoArguments
	}

	switch item.Kind {
	case inventory.KindTool:
		b.shapes.WarnOfClients(h.Input)
	case inventory.KindPrompt:
		if h.Input != nil && h.Input.Base().Schema != nil {
			item.Arguments = b.shapes.PromptArguments(&h.Input.Base().Schema.Handwritten)
		}
		for _, field := range h.fields() {
			item.Arguments = append(item.Arguments, mcp.PromptArgument{Name: field.Name, Description: field.FullDescription(), Required: field.Required})
		}
	case inventory.KindResource:
		item.Matches = item.URI.Text
		b.checkURI(item.URI, item.URI.Text)
		if h.In != nil {
			b.diags.Errorf(h.inPos, "%s takes arguments, but the URI %s has no {variables}", h.Func.Name(), item.URI.Text)
		}
	case inventory.KindTemplate:
		b.checkVariables(item)
	}
}

func (h *Handler) fields() []*shape.Field {
	if h.Input == nil || h.Input.Base().Object == nil {
		return nil
	}
	return h.Input.Base().Object.Fields
}

func (b *builder) readSchema(item *Item, dir string, file Word) {
	schema := b.shapes.ReadSchema(dir, file)
	if schema == nil {
		return
	}
	item.InputSchema, item.Handwritten = schema.JSON, true
	if item.Kind == inventory.KindPrompt {
		item.Arguments = b.shapes.PromptArguments(schema)
	} else {
		b.shapes.WarnOfSchema(schema)
	}
	if h := &item.Handler; h.In != nil {
		b.shapes.CheckFields(schema, h.In, h.inPos)
	}
}

// CheckedInput returns the schema that an item's arguments must fit, or nothing
// if they are a URI's variables that no type constrains.
func (it *Item) CheckedInput() string {
	takesAnything := it.Handler.In == nil || it.InputSchema == shape.AnyArguments
	if it.URI.Text != "" && takesAnything {
		return ""
	}
	return it.InputSchema
}

func (b *builder) checkURI(word Word, uri string) {
	if parsed, err := url.Parse(uri); err != nil || parsed.Scheme == "" {
		b.diags.Errorf(word.Pos, "%q is not an absolute URI such as docs://guide", word.Text)
	}
}

func (b *builder) checkVariables(item *Item) {
	h := &item.Handler
	pattern, err := uripattern.Parse(item.URI.Text)
	if err != nil {
		b.diags.Errorf(item.URI.Pos, "the URI template is not valid: %v", err)
		return
	}
	item.Matches = pattern.Key()
	scheme, _, _ := strings.Cut(item.URI.Text, ":")
	b.checkURI(item.URI, scheme+":")
	if h.In == nil && !h.TakesRequest {
		b.diags.Errorf(h.Func.Pos(), "%s takes neither arguments nor the request, so it cannot see the variables of %s", h.Func.Name(), item.URI.Text)
	}
	fieldNames, known := b.shapes.FieldNames(h.Input)
	if !known {
		return
	}

	var accounted []string
	for _, variable := range pattern.Variables {
		accounted = append(accounted, variable.Name)
		i := slices.Index(fieldNames, variable.Name)
		if i < 0 {
			b.diags.Errorf(item.URI.Pos, "the variable %q is not a field of %s%s", variable.Name, shape.TypeString(h.In), suggest.Hint(variable.Name, fieldNames))
			if meant, ok := suggest.Nearest(variable.Name, fieldNames); ok {
				accounted = append(accounted, meant)
			}
		} else if fields := h.fields(); fields != nil {
			b.checkVariable(item, fields[i], variable.List)
		}
	}
	for _, field := range h.fields() {
		if !slices.Contains(accounted, field.Name) {
			b.diags.Errorf(field.Pos, "the field %q is not a variable of %s, so nothing would set it", field.Name, item.URI.Text)
		}
	}
}

// checkVariable reports a field that cannot hold its variable.
func (b *builder) checkVariable(item *Item, field *shape.Field, isList bool) {
	switch field.Shape.Base().Kind {
	case shape.Invalid, shape.Any, shape.JSON, shape.Described:
	case shape.Slice, shape.Array:
		if !isList {
			b.diags.Errorf(field.Pos, "the field %q is a list, so its variable in %s must be written %[1]s*", field.Name, item.URI.Text)
		}
	case shape.Map, shape.Struct:
		b.diags.Errorf(field.Pos, "the field %q is an object, which a URI's variable cannot hold", field.Name)
	default:
		if isList {
			b.diags.Errorf(field.Pos, "the variable {%s*} of %s is a list, so its field must be a slice; for a whole path in a string write {+%[1]s}", field.Name, item.URI.Text)
		}
	}
}

var defaultMIMETypes = map[Result]string{
	Text:    "text/plain",
	Blob:    "application/octet-stream",
	Value:   "application/json",
	Pointer: "application/json",
}

// describeOutput works out what an item sends back.
func (b *builder) describeOutput(item *Item) {
	h := &item.Handler
	switch {
	case h.Result == Protocol || h.Result == Text || h.Result == Blob:
	case item.Kind != inventory.KindTool:
		item.OutputSchema = b.shapes.ContentSchema(h.out, h.Func.Pos())
	case item.TextOutput && shape.IsText(h.out):
	case item.TextOutput:
		item.TextSchema = b.shapes.ContentSchema(h.out, h.Func.Pos())
	default:
		item.OutputSchema = b.shapes.OutputSchema(h.out, h.Func.Pos())
	}
	if item.OutputSchema != "" || item.TextSchema != "" {
		h.Output = b.shapes.EncodingOf(h.out)
	}
	if item.Kind == inventory.KindResource || item.Kind == inventory.KindTemplate {
		item.MIMEType = cmp.Or(item.MIMEType, defaultMIMETypes[h.Result])
	}
}
