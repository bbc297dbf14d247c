// Package suite holds the benchmarks that run against one catalog.
//
// Each catalog has a test binary of its own, whose benchmarks call the methods
// of a [Suite], so that a large catalog's tables never weigh on a small one's
// garbage collection. For the same reason each server is built inside the
// benchmark that times it.
package suite

import (
	"fmt"
	"slices"
	"testing"

	"github.com/invgen/invgen/bench/internal/label"
	"github.com/invgen/invgen/bench/internal/peer"
	"github.com/invgen/invgen/inventory"
)

// A Suite is one catalog, as invgen and as the peers have it. D is the generated Deps.
type Suite[D any] struct {
	Size int
	// Main is set on the catalog that gets every variant of every benchmark.
	// The others get what shows how a cost grows.
	Main     bool
	Features []string
	// Scopes reach every item, most of them through the hierarchy.
	Scopes     []string
	NewBuilder func() *inventory.Builder[D]
	Listing    *peer.Catalog
}

// A contender is an implementation on one generation of the protocol.
type contender struct{ impl, protocol string }

func withPeers(impls ...string) []string { return slices.Concat(impls, label.Peers) }

// compare runs a benchmark for each implementation in turn, on the main catalog
// with both protocols. The variant is empty, or parts such as "/via=loopback".
func (s *Suite[D]) compare(b *testing.B, variant string, impls []string, benchmark func(*testing.B, contender)) {
	s.compareOn(b, variant, label.Previous, impls, benchmark)
	if s.Main {
		// trpc-mcp-go's server does not speak the current one.
		speakers := slices.DeleteFunc(slices.Clone(impls), func(impl string) bool { return impl == label.TRPC })
		s.compareOn(b, variant, label.Current, speakers, benchmark)
	}
}

func (s *Suite[D]) compareOn(b *testing.B, variant, protocol string, impls []string, benchmark func(*testing.B, contender)) {
	for _, impl := range impls {
		b.Run(fmt.Sprintf("tools=%d%s/protocol=%s/impl=%s", s.Size, variant, protocol, impl), func(b *testing.B) {
			benchmark(b, contender{impl, protocol})
		})
	}
}

// alone runs a benchmark of something that the peers lack.
func (s *Suite[D]) alone(b *testing.B, variant string, benchmark func(*testing.B)) {
	s.compareOn(b, variant, label.Previous, []string{label.Invgen}, func(b *testing.B, _ contender) { benchmark(b) })
}

// everything returns a builder with every item on.
func (s *Suite[D]) everything() *inventory.Builder[D] {
	return s.NewBuilder().WithConfig(inventory.Config{Toolsets: []string{"all"}, Features: s.Features})
}

func build[D any](b *testing.B, builder *inventory.Builder[D]) *inventory.Inventory[D] {
	inv, err := builder.Build()
	check(b, err)
	return inv
}

// toolNames returns the names of the whole catalog's tools, sorted.
func (s *Suite[D]) toolNames() []string {
	return convert(s.Listing.Tools, func(t peer.Tool) string { return t.Name })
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
