package inventory_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/tracker"
	tracked "github.com/invgen/invgen/inventory/internal/testcatalog/tracker/generated"
)

type (
	way   = mcptest.Way
	setup = mcptest.Setup
)

// open builds an inventory, and returns a session with it.
func open(t *testing.T, w way, b *builder, s setup) *mcp.ClientSession {
	t.Helper()
	return mcptest.Open(t, w, mcptest.Must(b.Build()), deps(), s)
}

func text(format string, args ...any) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprintf(format, args...)}}}
}

// extra returns a tool that takes any arguments, is in a default toolset, and needs no scopes.
func extra(name string, access inventory.Access, handler inventory.ToolHandler) inventory.ExtraTool {
	return inventory.ExtraTool{
		Tool:     &mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)},
		Access:   access,
		Toolsets: []string{"notes"},
		Scopes:   [][]string{},
		Handler:  handler,
	}
}

func sayArguments(_ context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
	return text("%s", call.Arguments), nil
}

// A journal keeps notes from any goroutine.
type journal struct {
	mu    sync.Mutex
	notes []string
}

func (j *journal) note(format string, args ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.notes = append(j.notes, fmt.Sprintf(format, args...))
}

// take returns the notes since it was last called.
func (j *journal) take() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	notes := strings.Join(j.notes, "; ")
	j.notes = nil
	return notes
}

// observeCalls notes how each call ends.
func (j *journal) observeCalls(ctx context.Context, m *inventory.Message) (context.Context, func(inventory.Outcome)) {
	if m.Method != "tools/call" {
		return ctx, nil
	}
	return ctx, func(outcome inventory.Outcome) {
		name := "no item"
		if m.Item != nil {
			name = m.Item.Name
		}
		j.note("%s %s", name, outcome.Status)
	}
}

func (j *journal) middleware(next inventory.ToolHandler) inventory.ToolHandler {
	return func(ctx context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
		j.note("middleware %s", call.Tool.Name)
		return next(ctx, call)
	}
}

// user returns a client whose user gives one answer to every question, which is noted.
func (j *journal) user(action string) *mcp.ClientOptions {
	return &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		j.note("asked %s", req.Params.Message)
		return &mcp.ElicitResult{Action: action}, nil
	}}
}

// A trackerBuilder is for the catalog that has confinements, and long results.
type trackerBuilder = inventory.Builder[tracked.Deps]

// openTracker is [open] for that catalog. Each repository has 40 issues.
func openTracker(t *testing.T, w way, b *trackerBuilder, s setup) (*mcp.ClientSession, *tracker.Tracker) {
	t.Helper()
	state := &tracker.Tracker{Size: 40}
	return mcptest.Open(t, w, mcptest.Must(b.Build()), tracked.Deps{Tracker: state}, s), state
}

// oneWay is for tests of what no transport takes part in.
var oneWay = way{Transport: "stdio", Version: mcptest.NewProtocol, Direct: true}

// trackerExtra is [extra] for the tracker's catalog, with an input schema that has some properties.
func trackerExtra(name string, access inventory.Access, properties string, handler inventory.ToolHandler) inventory.ExtraTool {
	tool := extra(name, access, handler)
	tool.Tool.InputSchema = json.RawMessage(`{"type":"object","properties":{` + properties + `}}`)
	tool.Toolsets = []string{tracker.Issues}
	return tool
}

// listedTool returns a tool's entry in a session's list.
func listedTool(t *testing.T, session *mcp.ClientSession, name string) *mcp.Tool {
	t.Helper()
	for tool, err := range session.Tools(t.Context(), nil) {
		if mcptest.Must(tool, err).Name == name {
			return tool
		}
	}
	t.Fatalf("%s is not listed", name)
	return nil
}

// getPrompt returns a prompt's first message, or why there is none.
func getPrompt(t *testing.T, session *mcp.ClientSession, name string, arguments map[string]string) string {
	result, err := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: name, Arguments: arguments})
	if err != nil {
		return refusal(err)
	}
	return result.Messages[0].Content.(*mcp.TextContent).Text
}

func promptNames(t *testing.T, session *mcp.ClientSession) string {
	return mcptest.Names(session.Prompts(t.Context(), nil), func(p *mcp.Prompt) string { return p.Name })
}

// sayPromptArguments is a prompt that answers with its arguments, and with its parameter "cluster".
func sayPromptArguments(ctx context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	said := text("%v%s", req.Params.Arguments, []byte(inventory.ParameterFrom(ctx, "cluster")))
	return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: said.Content[0]}}}, nil
}

// directCaller returns a function that hands a call to the dispatcher as a
// transport's direct path does, so that only the dispatcher's work is measured.
func directCaller[D any](b *inventory.Builder[D], deps D, name, arguments string) func() {
	d := mcptest.Must(inventory.NewDispatcher(mcptest.Must(b.Build()), deps, inventory.DispatcherOptions{}))
	sent := json.RawMessage(arguments)
	return func() {
		r := &inventory.Request{Selection: d.Selection(), Method: "tools/call", Name: name, Arguments: sent}
		r.Direct = true
		if result, err := r.Serve(context.Background()); r.Status != inventory.StatusOK {
			panic(fmt.Sprint(r.Status, result, err))
		}
	}
}
