package contract

import (
	"slices"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/catalog"
)

// A Hierarchy answers questions about a contract's scopes by name, which lets
// the answers of two contracts be compared.
type Hierarchy struct {
	scopes map[string]catalog.Scope
}

// Holders is the scopes of which any one meets a group of alternatives.
type Holders map[string]bool

// ExpandedScopes returns the contract's scopes as the runtime's tables hold them.
func (c *Contract) ExpandedScopes() []catalog.Scope {
	var scopes []catalog.Scope
	for _, s := range c.Scopes {
		scopes = append(scopes, catalog.Scope{Name: s.Name, Description: s.Description, Public: s.Public, Implies: s.Implies})
	}
	catalog.ExpandScopes(scopes)
	return scopes
}

// Hierarchy returns the hierarchy of the contract's scopes.
func (c *Contract) Hierarchy() *Hierarchy {
	h := &Hierarchy{scopes: map[string]catalog.Scope{}}
	for _, scope := range c.ExpandedScopes() {
		h.scopes[scope.Name] = scope
	}
	return h
}

// Holders returns the scopes of a group and all that imply one.
func (h *Hierarchy) Holders(group []string) Holders {
	holders := Holders{}
	for _, scope := range group {
		holders[scope] = true
		for _, stronger := range h.scopes[scope].GrantedBy {
			holders[stronger] = true
		}
	}
	return holders
}

// Public reports whether the public rule waives an item's scopes: it only
// reads, and names only public ones. The rule does not apply to verified bearer tokens.
func (h *Hierarchy) Public(item *Item) bool {
	private := func(scope string) bool { return !h.scopes[scope].Public }
	return item.Access == inventory.Read && len(item.Scopes) > 0 && !slices.ContainsFunc(slices.Concat(item.Scopes...), private)
}

// Within reports whether every token that meets one group meets the other too.
func (h Holders) Within(other Holders) bool {
	for scope := range h {
		if !other[scope] {
			return false
		}
	}
	return true
}
