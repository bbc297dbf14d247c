package inventory

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/decode"
	"github.com/invgen/invgen/inventory/internal/dispatch"
	"github.com/invgen/invgen/inventory/internal/selection"
)

// An ExtraTool is a tool that is known only at run time, such as one of another server's.
type ExtraTool struct {
	// Tool is its definition. Its hints are replaced by what Access says.
	Tool   *mcp.Tool
	Access Access
	// Toolsets are among the catalog's, and required if that has any.
	Toolsets []string
	// Scopes lists groups of alternatives; a token needs one scope of each. In a
	// catalog with scopes, nil is an error, and an empty list says that it needs none.
	Scopes [][]string
	// Handler gets arguments that have passed Tool.InputSchema.
	Handler ToolHandler
}

// addExtraTools sorts tools into a catalog, and returns what runs each tool of the result.
func addExtraTools(c *Catalog, generated *selection.Index, extras []ExtraTool) ([]dispatch.Runner, error) {
	type entry struct {
		tool   *Tool
		runner dispatch.Runner
	}
	entries := make([]entry, 0, len(c.Tools)+len(extras))
	for i := range c.Tools {
		entries = append(entries, entry{&c.Tools[i], dispatch.Runner{Generated: i}})
	}

	var errs []error
	taken := map[string]bool{}
	for i, extra := range extras {
		if extra.Tool == nil {
			errs = append(errs, fmt.Errorf("extra tool %d has no Tool", i))
			continue
		}
		name := extra.Tool.Name
		tool, handler, err := extra.convert(len(c.Scopes) > 0)
		if folded := strings.ToLower(name); taken[folded] || !generated.Typed(KindTool, name).Empty() {
			err = errors.New("another tool or an alias has that name, in some letter case")
		} else {
			taken[folded] = true
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("tool %q: %w", name, err))
			continue
		}
		entries = append(entries, entry{tool, dispatch.Runner{Extra: handler}})
	}

	slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.tool.Name, b.tool.Name) })
	tools, runners := make([]Tool, len(entries)), make([]dispatch.Runner, len(entries))
	for i, e := range entries {
		tools[i], runners[i] = *e.tool, e.runner
	}
	c.Tools = tools
	return runners, errors.Join(errs...)
}

// convert checks what packing the catalog does not: that checks the access, the toolsets and the scopes.
func (e *ExtraTool) convert(needsScopes bool) (*Tool, ToolHandler, error) {
	switch {
	case !protocol.IsName(e.Tool.Name):
		return nil, nil, errors.New("the name is not valid; use " + protocol.NameRule)
	case e.Handler == nil:
		return nil, nil, errors.New("it has no Handler")
	case needsScopes && e.Scopes == nil:
		return nil, nil, errors.New("its Scopes are nil; name the scopes that it needs, or write [][]string{} for none")
	}
	tool, err := e.table()
	if err != nil {
		return nil, nil, err
	}
	schema := &decode.Schema{JSON: tool.InputSchema}
	if err := schema.Compile(); err != nil {
		return nil, nil, fmt.Errorf("its input schema: %w", err)
	}

	handler := e.Handler
	return tool, func(ctx context.Context, call *Call) (*mcp.CallToolResult, error) {
		arguments, verdict := schema.Normalize(call.Arguments)
		if err := dispatch.Checked(call, verdict); err != nil {
			return nil, err
		}
		call.Arguments = arguments
		return handler(ctx, call)
	}, nil
}

// table returns the tool as the generator would have written it. It shares nothing with the original.
func (e *ExtraTool) table() (tool *Tool, err error) {
	tool = &Tool{Item: Item{
		Name:        e.Tool.Name,
		Title:       e.Tool.Title,
		Description: e.Tool.Description,
		Access:      e.Access,
		Toolsets:    slices.Clone(e.Toolsets),
		Icons:       slices.Clone(e.Tool.Icons),
	}}
	if hints := e.Tool.Annotations; hints != nil {
		tool.Title = cmp.Or(tool.Title, hints.Title)
	}
	for _, group := range e.Scopes {
		tool.Scopes = append(tool.Scopes, slices.Clone(group))
	}
	for _, key := range slices.Sorted(maps.Keys(e.Tool.Meta)) {
		value, err := compactJSON(e.Tool.Meta[key])
		if err != nil {
			return nil, fmt.Errorf("its _meta %q: %w", key, err)
		}
		tool.Meta = append(tool.Meta, Meta{Key: key, JSON: value})
	}
	if tool.InputSchema, err = objectSchema(e.Tool.InputSchema); err != nil {
		return nil, fmt.Errorf("its input schema: %w", err)
	}
	if e.Tool.OutputSchema == nil {
		return tool, nil
	}
	// Some clients refuse a whole list for one output schema that is not an object's.
	output, err := objectSchema(e.Tool.OutputSchema)
	if errors.Is(err, errNotAnObject) {
		return tool, nil
	} else if err != nil {
		return nil, fmt.Errorf("its output schema: %w", err)
	}
	tool.OutputSchema = output
	return tool, nil
}

var errNotAnObject = errors.New(`it must have "type": "object"`)

func objectSchema(schema any) (string, error) {
	text, err := compactJSON(schema)
	if err != nil {
		return "", err
	}
	var root map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &root) != nil || string(root["type"]) != `"object"` {
		return "", errNotAnObject
	}
	return text, nil
}

func compactJSON(value any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return "", err
	}
	if !utf8.ValidString(text.String()) {
		return "", errors.New("it is not UTF-8")
	}
	return strings.TrimSuffix(text.String(), "\n"), nil
}
