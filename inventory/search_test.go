package inventory_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/bind"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/generated"
	"github.com/invgen/invgen/inventory/internal/testcatalog/tracker"
	tracked "github.com/invgen/invgen/inventory/internal/testcatalog/tracker/generated"
	"github.com/invgen/invgen/inventory/mcphttp"
)

// found returns the names that a search finds, with its next offset and its message.
func found(t *testing.T, session *mcp.ClientSession, arguments string) string {
	answer := mcptest.Call(t, session, "search_tools", arguments)
	var page struct {
		Tools      []struct{ Name string }
		NextOffset int `json:"next_offset"`
		Message    string
	}
	if json.Unmarshal([]byte(answer), &page) != nil {
		return answer
	}
	return strings.TrimSpace(fmt.Sprint(page.Tools, " ", page.NextOffset, " ", page.Message))
}

func TestSearchMode(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		session := open(t, w, generated.NewBuilder().WithToolSearch(generated.ToolEcho, generated.ToolWipe), setup{})
		const list = "call_read_tool call_write_tool echo search_tools"
		mcptest.Equal(t, "the list", mcptest.ToolNames(t, session), list)
		mcptest.Contains(t, "the description", mcptest.Must(session.ListTools(t.Context(), nil)).Tools[3].Description,
			"- notes (5): Reading and writing notes\n\nTools: "+strings.ReplaceAll(defaultTools, " ", ", "))
		mcptest.Equal(t, "a result", mcptest.Call(t, session, "search_tools", `{"query":"SAY","limit":1}`),
			`{"tools":[{"name":"echo","access":"read","description":"Repeats text.","signature":"(text: string)",`+
				`"inputSchema":{"type":"object","properties":{"text":{"type":"string"}},"required":["text"],"additionalProperties":false}}]}`)
		mcptest.Equal(t, "a result by words", mcptest.Call(t, session, "search_tools", `{"query":"repeat","limit":1}`),
			`{"tools":[{"name":"echo","access":"read","description":"Repeats text.","signature":"(text: string)"}]}`)
		for arguments, want := range map[string]string{
			`{"query":"writing a note","limit":"1"}`:   "[{write_note}] 1",
			`{"toolset":"notes","limit":3}`:            "[{browse} {echo} {read_note}] 3",
			`{"toolset":"Notes","limit":3,"offset":3}`: "[{search} {write_note}] 0",
			`{"query":"wipe"}`:                         "[] 0 No tool matches. Try other words, or list one of these toolsets: notes.",
			`{"toolset":"admin"}`:                      `error: unknown toolset "admin". Leave it out, or list one of these toolsets: notes.`,
			`{"limit":51}`:                             "error: invalid arguments:\n- limit: must be at most 50, got 51",
			`{"qery":"a"}`:                             "error: invalid arguments:\n- qery: is not a known name; did you mean \"query\"?",
		} {
			mcptest.Equal(t, arguments, found(t, session, arguments), want)
		}
		mcptest.Contains(t, "a huge query", found(t, session, `{"query":"`+strings.Repeat("a", 1001)+`"}`), "at most 1000")
		mcptest.Contains(t, "a huge toolset", found(t, session, `{"toolset":"`+strings.Repeat("a", 129)+`"}`), "at most 128")
		mcptest.Contains(t, "a huge offset", found(t, session, `{"offset":1000001}`), "at most 1000000")
		mcptest.Equal(t, "the list after a search", mcptest.ToolNames(t, session), list)
	})
}

func TestCallingInSearchMode(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		var seen journal
		b := generated.NewBuilder().WithToolSearch().WithExtraTools(extra("exact", inventory.Read, sayArguments)).WithObserver(seen.observeCalls)
		session := open(t, w, b, setup{Middleware: []inventory.ToolMiddleware{seen.middleware}})
		for _, c := range [][4]string{
			{"call_read_tool", `{"name":"say","arguments":{"text":"hi"}}`, "hi", "middleware echo; echo ok"},
			{"call_read_tool", `{"name":"echo","arguments":"{\"text\":\"hi\"}"}`, "hi", "middleware echo; echo ok"},
			{"call_write_tool", `{"name":"exact","arguments":{"n":9007199254740993}}`, `{"n":9007199254740993}`, "middleware exact; exact ok"},
			{"call_write_tool", `{"name":"write_note"}`, "written", "middleware write_note; write_note ok"},
			{"write_note", `{}`, "written", "middleware write_note; write_note ok"},
			{"call_read_tool", `{"name":"save_note"}`, "error: the access of save_note is write, so it did not run; call it with call_write_tool", "write_note invalid"},
			{"call_read_tool", `{"name":"wipe"}`, "error: unknown tool \"wipe\"\nFind tools with search_tools.", "wipe unknown"},
			{"call_read_tool", `{"name":"call_write_tool","arguments":{"name":"write_note"}}`, "error: unknown tool \"call_write_tool\"\nFind tools with search_tools.", "call_read_tool unknown"},
			{"call_read_tool", `{"name":"echo","name":"write_note"}`, "error: invalid arguments:\n- name: is given more than once", "call_read_tool invalid"},
			{"call_read_tool", `{"name":"echo","text":""}`, "error: invalid arguments:\n- text: is not a known name; the tool's own arguments go inside \"arguments\"", "call_read_tool invalid"},
			{"call_destructive_tool", `{"name":"echo"}`, `refused: unknown tool "call_destructive_tool"`, "no item unknown"},
		} {
			mcptest.Equal(t, c[1], mcptest.Call(t, session, c[0], c[1]), c[2])
			mcptest.Equal(t, c[1], seen.take(), c[3])
		}
		mcptest.Contains(t, "bad arguments", mcptest.Call(t, session, "call_read_tool", `{"name":"echo"}`),
			"- text: is required\n\nThe arguments of echo have this schema:\n{\"type\":\"object\"")
	})
}

func TestSearchModeListsLittleOfAnyCatalog(t *testing.T) {
	for _, toolsets := range []int{0, 3, 25, 2000} {
		c := &inventory.Catalog{}
		for _, name := range numbered("toolset", toolsets) {
			c.Toolsets = append(c.Toolsets, inventory.Toolset{Name: name, Default: true, Description: strings.Repeat("\"<é\x01 ", 8)})
		}
		for i := range 4000 {
			item := inventory.Item{Name: fmt.Sprintf("tool%04d", i), Access: []inventory.Access{inventory.Read, inventory.Write, inventory.Destructive}[i%3]}
			if toolsets > 0 {
				item.Toolsets = []string{c.Toolsets[i%toolsets].Name}
			}
			c.Tools = append(c.Tools, inventory.Tool{Item: item})
		}
		inv := mcptest.Must(inventory.BuilderFunc(c, &bind.Handlers[struct{}]{Tools: make([]bind.Tool[struct{}], len(c.Tools))})().WithToolSearch().Build())
		answer := mcptest.ListTools(mcptest.NewProtocol).Send(mcptest.Must(mcphttp.NewHandler(inv, struct{}{}, mcphttp.Options{})))
		mcptest.Equal(t, "the list", answer.String(), "call_destructive_tool call_read_tool call_write_tool search_tools")
		if size := answer.Body.Len(); size > 4000 {
			t.Errorf("with %d toolsets the answer has %d bytes", toolsets, size)
		}
		mcptest.Equal(t, "ListedTools", names(mcptest.Must(inv.ListedTools(t.Context()))), answer.String())
	}
}

func TestARankerSeesOnlyWhatTheCallerMay(t *testing.T) {
	var given string
	b := generated.NewBuilder().WithToolSearch().WithToolRanker(func(_ context.Context, _ string, tools []*inventory.Tool) ([]*inventory.Tool, error) {
		given = names(tools)
		return []*inventory.Tool{{Item: inventory.Item{Name: "wipe"}}, tools[2], nil, tools[2], tools[1]}, nil
	})
	session := open(t, way{Transport: "stdio", Version: mcptest.NewProtocol, Direct: true}, b, setup{Grant: &inventory.Grant{}})
	mcptest.Equal(t, "found", found(t, session, `{"query":"say"}`), "[{echo} {search}] 0")
	mcptest.Equal(t, "given", given, "browse echo search")
}

// FuzzCallInSearchMode checks that no call of call_read_tool crashes, or runs a write.
func FuzzCallInSearchMode(f *testing.F) {
	f.Add(`{"name":"get","arguments":{"result_offset":1},"result_fields":["id"]}`)
	f.Add(`{"name":"get","name":"post","arguments":"{}"}`)
	b := budgeted().WithToolSearch().WithExtraTools(returning("get", inventory.Read, "", longList), returning("post", inventory.Write, "", "posted"))
	d := mcptest.Must(inventory.NewDispatcher(mcptest.Must(b.Build()), tracked.Deps{Tracker: &tracker.Tracker{}}, inventory.DispatcherOptions{}))
	f.Fuzz(func(t *testing.T, arguments string) {
		if !json.Valid([]byte(arguments)) { // no transport would pass it on
			return
		}
		r := &inventory.Request{Selection: d.Selection(), Method: "tools/call", Name: "call_read_tool", Arguments: json.RawMessage(arguments)}
		r.Direct = true
		result, err := r.Serve(t.Context())
		called, _ := result.(*mcp.CallToolResult)
		if r.Status == inventory.StatusPanic || called != nil && mcptest.Text(called) == "posted" {
			t.Errorf("got %v: %v", r.Status, err)
		}
	})
}

func TestSearchModeNeedsItsNames(t *testing.T) {
	b := generated.NewBuilder().WithExtraTools(extra("search_tools", inventory.Read, sayArguments))
	handler := mcptest.Must(mcphttp.NewHandler(mcptest.Must(b.Build()), deps(), mcphttp.Options{Auth: mcphttp.NoAuth}))
	mcptest.Contains(t, "a request", mcptest.ListTools(mcptest.OldProtocol).At("/search").Send(handler).String(), `400 search mode needs the name "search_tools"`)
	_, err := b.WithToolSearch().Build()
	mcptest.Contains(t, "Build", fmt.Sprint(err), `search mode needs the name "search_tools"`)
}

func TestACallThroughTheViewIsNoStrongerThanItsMaker(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		session := open(t, w, generated.NewBuilder().WithExtraTools(extra("relay", inventory.Read, relay)).WithToolSearch(), setup{})
		const relayed = `{"name":"relay","arguments":{"name":"write_note"}}`
		const refused = "error: write_note did not run: its access is write, and it was called from inside relay, whose access is only read"
		mcptest.Equal(t, "directly", mcptest.Call(t, session, "relay", `{"name":"write_note"}`), refused)
		mcptest.Equal(t, "through the reader", mcptest.Call(t, session, "call_read_tool", relayed), refused)
		mcptest.Equal(t, "through the writer", mcptest.Call(t, session, "call_write_tool", relayed), refused)
	})
}
