package contract

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
)

// parseReply reads the members of a JSON-RPC message, or of its result.
func parseReply(members map[string]jsontext.Value) (*Contract, error) {
	if isSet(members["error"]) {
		return nil, fmt.Errorf("the server answered with an error, not a list of tools: %.300q", members["error"].String())
	}
	var at jsontext.Pointer
	if result := members["result"]; isSet(result) {
		at, members = "/result", nil
		if err := decode(at, result, &members); err != nil {
			return nil, err
		}
	}
	switch cursor := members["nextCursor"]; {
	case members["tools"] == nil && members["method"] != nil:
		return nil, errors.New("the file holds a request or a notification; save the server's reply to tools/list")
	case members["tools"] == nil:
		names := slices.Sorted(maps.Keys(members))
		return nil, fmt.Errorf(`not a contract or a tools/list reply: it has no "tools", only %.40q`, names[:min(len(names), 8)])
	case isSet(cursor) && string(cursor) != `""`:
		return nil, errors.New(`the reply has a "nextCursor", so it is one page of several; save the tools of every page in one array`)
	}
	return parseTools(members["tools"], at+"/tools")
}

// isSet treats null as absent, because many clients save every member that they know.
func isSet(value jsontext.Value) bool { return value != nil && value.Kind() != 'n' }

func parseTools(array jsontext.Value, at jsontext.Pointer) (*Contract, error) {
	var tools []jsontext.Value
	if err := decode(at, array, &tools); err != nil {
		return nil, err
	}
	c := &Contract{Reply: true}
	listed := map[string]bool{}
	for i, tool := range tools {
		item, err := parseTool(tool, at.AppendToken(strconv.Itoa(i)))
		if err != nil {
			return nil, err
		}
		if listed[item.Name] {
			return nil, fmt.Errorf("the tool %q is listed twice", item.Name)
		}
		listed[item.Name] = true
		c.Tools = append(c.Tools, item)
	}
	c.sortItems()
	return c, nil
}

func parseTool(compact jsontext.Value, at jsontext.Pointer) (Item, error) {
	// mcp.Tool would round the numbers in a schema and lose its order.
	var tool struct {
		Name         string                    `json:"name"`
		Title        string                    `json:"title"`
		Description  string                    `json:"description"`
		InputSchema  jsontext.Value            `json:"inputSchema"`
		OutputSchema jsontext.Value            `json:"outputSchema"`
		Annotations  mcp.ToolAnnotations       `json:"annotations"`
		Meta         map[string]jsontext.Value `json:"_meta"`
		JSONRPC      string                    `json:"jsonrpc"`
	}
	if err := decode(at, compact, &tool); err != nil {
		return Item{}, err
	}
	if tool.JSONRPC != "" {
		return Item{}, errors.New("the file holds an array of JSON-RPC messages; keep only the tools/list reply")
	}
	item := Item{
		Name:        tool.Name,
		Title:       cmp.Or(tool.Title, tool.Annotations.Title),
		Description: tool.Description,
		Bytes:       len(compact),
		InputSchema: tool.InputSchema,
	}
	item.setHints(&tool.Annotations)
	if isSet(tool.OutputSchema) {
		item.OutputSchema = tool.OutputSchema
	}
	for _, key := range slices.Sorted(maps.Keys(tool.Meta)) {
		item.Meta = append(item.Meta, Meta{Key: key, Value: tool.Meta[key]})
	}
	if err := item.check(inventory.KindTool); err != nil {
		return Item{}, fmt.Errorf("the tool %q at %s: %w", item.Name, at, err)
	}
	return item, nil
}

// setHints reads hints as a client does, which assumes the worst of a missing one.
func (it *Item) setHints(hints *mcp.ToolAnnotations) {
	switch {
	case hints.ReadOnlyHint:
		it.Access = inventory.Read
	case hints.DestructiveHint != nil && !*hints.DestructiveHint:
		it.Access = inventory.Write
	default:
		it.Access = inventory.Destructive
	}
	it.Idempotent = hints.IdempotentHint || hints.ReadOnlyHint
	it.ClosedWorld = hints.OpenWorldHint != nil && !*hints.OpenWorldHint
}
