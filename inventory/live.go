package inventory

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/internal/dispatch"
)

// A Live serves one inventory at a time, and can be given another while it is
// served. It goes wherever an inventory does, and is safe for concurrent use.
type Live[D any] struct{ live[D] }

type live[D any] = dispatch.Live[D]

// NewLive returns a Live that starts with an inventory.
func NewLive[D any](inv *Inventory[D]) *Live[D] {
	l := new(Live[D])
	_ = l.Replace(inv) // it fails only for nil, which serving then reports
	return l
}

// Replace makes every server of l serve next, which must be of the same
// generated catalog. Calls under way finish as they began, each later request
// sees only next, and clients are told that the lists have changed.
//
// If any of the servers could not serve next, as when it needs a dependency
// that is nil there, Replace returns that error and changes nothing.
func (l *Live[D]) Replace(next *Inventory[D]) error {
	if next == nil {
		return errors.New("the inventory is nil")
	}
	return dispatch.Replace(&l.live, &next.built)
}

// NewServer is [Inventory.NewServer] for whichever inventory is current.
func (l *Live[D]) NewServer(impl *mcp.Implementation, opts *mcp.ServerOptions, deps D, middleware ...ToolMiddleware) (*mcp.Server, error) {
	return newServer(l, impl, opts, deps, middleware)
}

// RegisterAll is [Inventory.RegisterAll] for whichever inventory is current.
func (l *Live[D]) RegisterAll(ctx context.Context, server *mcp.Server, deps D, middleware ...ToolMiddleware) error {
	return register(ctx, l, server, deps, middleware)
}
