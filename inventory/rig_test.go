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
