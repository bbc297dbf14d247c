package selection

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/catalog"
)

// ErrHidden is the answer for an item that must look as if it did not exist.
var ErrHidden = errors.New("hidden")

// Listed returns those of some items that a list shows. With stepUp that
// includes what the caller could get the scopes for.
func (p *Pass) Listed(items Span, stepUp bool) Set {
	defer p.overlookUpgradable(stepUp)()
	return p.Visible(items, nil)
}

// overlookUpgradable sets aside the tokens that could get more scopes, until restore is called.
func (p *Pass) overlookUpgradable(stepUp bool) (restore func()) {
	tokens := p.tokens
	for i := range p.tokens {
		if stepUp && p.tokens[i].upgradable {
			p.tokens[i].known = false
		}
	}
	return func() { p.tokens = tokens }
}

// Resolve returns the one of some variants that the caller means: the one that
// its list shows, if any. The error is [ErrHidden], unless the caller lacks only
// scopes or only capabilities.
func (p *Pass) Resolve(variants Span, stepUp bool) (int, error) {
	if variants.End-variants.Start > 1 {
		restore := p.overlookUpgradable(stepUp)
		listed := p.first(allRules, variants)
		restore()
		if listed >= 0 {
			return listed, p.checkScopes(listed)
		}
	}

	// Of several that lack scopes the weakest is meant, since it asks for the least.
	meant := -1
	for i := variants.Start; i < variants.End; i++ {
		weakest := meant < 0 || p.stronger(meant, i)
		if weakest && p.passes(secretRules|byClient, i) {
			meant = i
		}
	}
	if meant >= 0 {
		return meant, p.checkScopes(meant)
	}

	if p.client.Protocol >= protocol.Stateless { // older revisions have no error for this
		for i := variants.Start; i < variants.End; i++ {
			if !p.client.Meets(p.Items[i].Requires) && p.passes(secretRules|byCallerToken, i) {
				return i, missingCapabilities(p.KindOf(i), p.Items[i])
			}
		}
	}
	return variants.Start, ErrHidden
}

// ResolveAny is [Pass.Resolve] for variants that share a URI, and so need not be neighbours.
func (p *Pass) ResolveAny(variants []int) (int, error) {
	for _, i := range variants {
		if _, err := p.Resolve(Span{i, i + 1}, false); !errors.Is(err, ErrHidden) {
			return i, err
		}
	}
	return variants[0], ErrHidden
}

func missingCapabilities(kind catalog.Kind, item *catalog.Item) error {
	// The SDK's type for this would always name roots.
	type present = *struct{}
	type modes struct {
		Form present `json:"form,omitempty"`
		URL  present `json:"url,omitempty"`
	}
	var data struct {
		Required struct {
			Elicitation modes   `json:"elicitation,omitzero"`
			Sampling    present `json:"sampling,omitempty"`
			Roots       present `json:"roots,omitempty"`
		} `json:"requiredCapabilities"`
	}
	presence := map[bool]present{true: {}}
	needs := item.Requires
	data.Required.Elicitation = modes{presence[needs.FormElicitation], presence[needs.URLElicitation]}
	data.Required.Sampling, data.Required.Roots = presence[needs.Sampling], presence[needs.Roots]
	encoded, _ := json.Marshal(data) // nothing in it can fail
	return &jsonrpc.Error{
		Code:    mcp.CodeMissingRequiredClientCapabilities,
		Message: fmt.Sprintf("%s %q needs a client that has %s", kind, item.Name, needs),
		Data:    encoded,
	}
}
