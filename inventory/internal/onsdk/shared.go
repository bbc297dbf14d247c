package onsdk

import (
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/internal/dispatch"
)

// observedKey marks the context of a message that a plan's observers have been told of.
type observedKey struct{ plan *dispatch.Plan }

// share tells a request what else is on a server that the program can add to.
func (m *message) share(ctx context.Context) {
	r := m.request
	r.Registered = sync.OnceValue(func() map[string]bool { return m.registeredTools(ctx) })
	// One inventory may be registered in parts. The part that a message is for observes it, or else the first.
	r.ObservedElsewhere = func() bool {
		if ctx.Value(observedKey{r.View.Plan}) != nil {
			return true
		}
		return m.hasElder && !m.isOwn()
	}
}

// isOwn reports whether the message is for the part of the inventory that the adapter serves.
func (m *message) isOwn() bool {
	if m.request.Owned() {
		return true
	}
	kind, isList := dispatch.ListedKind(m.request.Method)
	return isList && m.dispatcher.Serves(kind)
}

// registeredTools returns the names of the stubs that the program has neither removed nor replaced.
func (m *message) registeredTools(ctx context.Context) map[string]bool {
	sent := wire{m.sent}
	list := &mcp.ListToolsRequest{Session: sent.Session(), Params: &mcp.ListToolsParams{Meta: sent.Meta()}, Extra: sent.Extra()}
	_, entries, _, _ := toolList.fetchAll(ctx, m.next, list) // if the list is refused, so is each tool
	names := make(map[string]bool, len(entries))
	for _, tool := range entries {
		names[tool.Name] = toolList.isStub(tool)
	}
	return names
}
