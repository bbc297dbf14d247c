// Package suite holds the benchmarks that run against one synthetic catalog.
//
// Each catalog has a test binary of its own, whose benchmarks call the methods
// of a [Suite], so that a large catalog's tables never weigh on a small one's
// garbage collection. For the same reason each server is built inside the
// benchmark that times it.
package suite

import (
	"fmt"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/bench/internal/mcpgopeer"
	"github.com/invgen/invgen/bench/internal/sdkpeer"
	"github.com/invgen/invgen/bench/internal/wire"
	"github.com/invgen/invgen/bench/internal/workspace"
	"github.com/invgen/invgen/inventory"
)

// A Suite is one catalog as each implementation has it. D is the generated Deps.
type Suite[D any] struct {
	Size       int
	Features   []string
	Families   []string // of scopes
	NewBuilder func() *inventory.Builder[D]
	SDK        func() *sdkpeer.Catalog
	MCPGo      func() mcpgopeer.Handlers
}

// The implementations, as the benchmarks' names spell them.
const (
	invgen = "invgen"
	mcpGo  = "mcp-go"
	sdk    = "sdk"
	floor  = "floor"
)

// name returns a benchmark's name. The variant is empty, or parts such as "/via=loopback".
func (s *Suite[D]) name(variant, impl string) string {
	return fmt.Sprintf("tools=%d%s/impl=%s", s.Size, variant, impl)
}

// compare runs a benchmark for each implementation in turn.
func (s *Suite[D]) compare(b *testing.B, variant string, impls []string, benchmark func(b *testing.B, impl string)) {
	for _, impl := range impls {
		b.Run(s.name(variant, impl), func(b *testing.B) {
			b.ReportAllocs()
			benchmark(b, impl)
		})
	}
}

// typical reports whether this catalog gets every variant of every benchmark.
// The others get what shows how a cost grows.
func (s *Suite[D]) typical() bool { return s.Size == workspace.Typical }

func (s *Suite[D]) protocols() []string {
	if s.typical() {
		return []string{wire.Current, wire.Previous}
	}
	return []string{wire.Current}
}

// everything returns a builder with every item on.
func (s *Suite[D]) everything() *inventory.Builder[D] {
	return s.NewBuilder().WithConfig(inventory.Config{Toolsets: []string{"all"}, Features: s.Features})
}

// adminScopes returns the scopes that reach every item, most of them through the hierarchy.
func (s *Suite[D]) adminScopes() []string {
	scopes := make([]string, len(s.Families))
	for i, family := range s.Families {
		scopes[i] = "admin:" + family
	}
	return scopes
}

func (s *Suite[D]) inventory(b *testing.B) *inventory.Inventory[D] {
	inv, err := s.everything().Build()
	check(b, err)
	return inv
}

// tools returns the whole catalog's tools, sorted by name.
func (s *Suite[D]) tools(b *testing.B) []*inventory.Tool {
	tools, err := s.inventory(b).AvailableTools(b.Context())
	check(b, err)
	if len(tools) != s.Size {
		b.Fatalf("the catalog has %d tools, want %d", len(tools), s.Size)
	}
	return tools
}

// definitions returns the tools for the peers to list, with invgen's own schemas.
func (s *Suite[D]) definitions(b *testing.B) []*mcp.Tool {
	return convert(s.tools(b), (*inventory.Tool).Definition)
}

func (s *Suite[D]) toolNames(b *testing.B) []string { return convert(s.tools(b), toolName) }

func toolName(tool *inventory.Tool) string { return tool.Name }

// server returns an SDK server with the whole catalog: invgen's through
// RegisterAll with scope filtering on, or the plain one with the same schemas.
func (s *Suite[D]) server(b *testing.B, impl string) *mcp.Server {
	if impl == sdk {
		return s.SDK().Server(s.definitions(b))
	}
	inv, err := s.everything().WithTokenScopes(s.adminScopes()).Build()
	check(b, err)
	server := sdkpeer.EmptyServer(s.Size)
	check(b, inv.RegisterAll(b.Context(), server, *new(D)))
	return server
}

// check takes its own branch first, since it is called in timed loops and Helper is slow.
func check(b *testing.B, err error) {
	if err != nil {
		b.Helper()
		b.Fatal(err)
	}
}

func convert[From, To any](from []From, f func(From) To) []To {
	to := make([]To, len(from))
	for i, element := range from {
		to[i] = f(element)
	}
	return to
}
