package suite

import (
	"slices"
	"testing"

	"github.com/invgen/invgen/inventory"
)

// Select times a builder, Build and AvailableTools, with every toolset and
// flag on and a token whose scopes hide some tools.
func (s *Suite[D]) Select(b *testing.B) {
	s.compare(b, "", []string{invgen}, func(b *testing.B, _ string) {
		ctx := b.Context()
		all := inventory.ToolsetID[D]{Name: "all"}
		features := convert(s.Features, func(name string) inventory.FeatureID[D] { return inventory.FeatureID[D]{Name: name} })
		v := view{scopes: s.mixedScopes(0b0101)}

		selectTools := func() []*inventory.Tool {
			inv, err := s.NewBuilder().WithToolsets(all).WithFeatures(features...).WithTokenScopes(v.scopes).Build()
			check(b, err)
			tools, err := inv.AvailableTools(ctx)
			check(b, err)
			return tools
		}
		if got, want := convert(selectTools(), toolName), v.names(s.tools(b)); !slices.Equal(got, want) {
			b.Fatalf("got %d tools, not the %d that the scopes allow", len(got), len(want))
		}
		for b.Loop() {
			selectTools()
		}
	})
}
