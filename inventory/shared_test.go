package inventory_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/generated"
)

func addByHand(server *mcp.Server, name string) {
	tool := &mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}
	server.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return text("by hand"), nil })
}

func TestARemovedOrReplacedToolIsOutOfReach(t *testing.T) {
	inv := mcptest.Must(generated.NewBuilder().WithExtraTools(extra("relay", inventory.Read, relay)).WithToolSearch().Build())
	server := mcptest.Must(inv.NewServer(mcptest.Implementation, nil, deps()))
	server.RemoveTools("browse")
	addByHand(server, "read_note")
	session := mcptest.Connect(t, server, nil)

	for _, caller := range []string{"call_read_tool", "relay"} {
		mcptest.Equal(t, caller, mcptest.Call(t, session, caller, `{"name":"browse"}`), `refused: unknown tool "browse"`)
	}
	mcptest.Equal(t, "a replaced tool", mcptest.Call(t, session, "call_read_tool", `{"name":"read_note"}`), "by hand")
	found := mcptest.Call(t, session, "search_tools", `{"limit":50}`)
	mcptest.Contains(t, "what is found", found, `"name":"echo"`)
	if strings.Contains(found, `"name":"browse"`) {
		t.Errorf("a removed tool is found: %s", found)
	}
}

func TestAReplacedInventoryKeepsTheProgramsOwnTool(t *testing.T) {
	writable := mcptest.Must(generated.NewBuilder().Build())
	live := inventory.NewLive(writable)
	server := mcptest.Must(live.NewServer(mcptest.Implementation, nil, deps()))
	addByHand(server, "write_note")
	session := mcptest.Connect(t, server, nil)
	if err := errors.Join(live.Replace(mcptest.Must(generated.NewBuilder().WithReadOnly(true).Build())), live.Replace(writable)); err != nil {
		t.Fatal(err)
	}
	mcptest.Equal(t, "hidden and shown again", mcptest.Call(t, session, "write_note", ""), "by hand")
}

func TestAnInventoryRegisteredInPartsObservesOnce(t *testing.T) {
	var seen journal
	inv := mcptest.Must(generated.NewBuilder().WithObserver(seen.observeCalls).Build())
	server, ctx := mcp.NewServer(mcptest.Implementation, nil), t.Context()
	if err := errors.Join(inv.RegisterPrompts(ctx, server, deps()), inv.RegisterTools(ctx, server, deps()), inv.RegisterResources(ctx, server, deps())); err != nil {
		t.Fatal(err)
	}
	session := mcptest.Connect(t, server, nil)
	for _, name := range []string{"browse", "wipe", "absent"} {
		mcptest.Call(t, session, name, "")
	}
	mcptest.Equal(t, "what was seen", seen.take(), "browse ok; wipe unknown; no item error")
}
