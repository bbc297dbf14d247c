package inventory_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/adopted"
	"github.com/invgen/invgen/inventory/internal/testcatalog/adopted/generated"
)

// TestGradualAdoption moves a server from the plain SDK one handler at a time,
// and requires that its clients notice nothing at any step.
func TestGradualAdoption(t *testing.T) {
	handlers := []string{"add", "describe", "raw", "greet", "page"}
	var before []string
	for step := range len(handlers) + 1 {
		answers := exercise(t, mcptest.Connect(t, partlyMoved(t, handlers[:step]), nil))
		if step == 0 {
			before = answers
			mcptest.Equal(t, "the plain server's sum", answers[1], `{"sum":3} map[sum:3]`)
		} else if diff := cmp.Diff(before, answers); diff != "" {
			t.Errorf("after moving %v:\n%s", handlers[:step], diff)
		}
	}
}

func partlyMoved(t *testing.T, moved []string) *mcp.Server {
	server := mcp.NewServer(mcptest.Implementation, nil)
	inv := mcptest.Must(generated.NewBuilder().Build())
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	if len(moved) > 0 {
		check(inv.RegisterTools(t.Context(), server, generated.Deps{}))
	}
	// The catalog has every tool, so one that has not moved yet replaces the catalog's.
	for name, add := range map[string]func(){
		"add": func() { mcp.AddTool(server, &mcp.Tool{Name: "add", Description: "Adds two numbers."}, adopted.Add) },
		"describe": func() {
			mcp.AddTool(server, &mcp.Tool{Name: "describe", Description: "Says what kind of value it got."}, adopted.Describe)
		},
		"raw": func() {
			server.AddTool(&mcp.Tool{Name: "raw", Description: "Returns its arguments.", InputSchema: json.RawMessage(`{"type":"object"}`)}, adopted.Raw)
		},
	} {
		if !slices.Contains(moved, name) {
			add()
		}
	}
	if slices.Contains(moved, "greet") {
		check(inv.RegisterPrompts(t.Context(), server, generated.Deps{}))
	} else {
		server.AddPrompt(&mcp.Prompt{Name: "greet"}, adopted.Greet)
	}
	if slices.Contains(moved, "page") {
		check(inv.RegisterResourceTemplates(t.Context(), server, generated.Deps{}))
	} else {
		server.AddResourceTemplate(&mcp.ResourceTemplate{Name: "page", URITemplate: "pages://{id}", MIMEType: "text/plain"}, adopted.Page)
	}
	return server
}

func exercise(t *testing.T, session *mcp.ClientSession) []string {
	call := func(name, arguments string) string {
		result := mcptest.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)}))
		return fmt.Sprint(mcptest.Text(result), " ", result.StructuredContent)
	}
	add := mcptest.Must(session.ListTools(t.Context(), nil)).Tools[0]
	return []string{
		mcptest.Names(session.Tools(t.Context(), nil), func(tool *mcp.Tool) string { return tool.Name + ": " + tool.Description }),
		call("add", `{"a":1,"b":2}`),
		call("add", `{"a":-1}`),
		call("describe", `{"value":1.5}`),
		call("raw", `{"anything":[1]}`),
		encoded(add.InputSchema),
		// Results are open on purpose, so that a new field breaks no client.
		strings.Replace(encoded(add.OutputSchema), `"additionalProperties":false,`, "", 1),
		encoded(mcptest.Must(session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "greet", Arguments: map[string]string{"name": "you"}})).Messages),
		read(t, session, "pages://7"),
	}
}
