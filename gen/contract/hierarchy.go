package contract

import (
	"slices"

	"github.com/invgen/invgen/inventory"
)

// A Hierarchy answers questions about a contract's scopes by name, which lets
// the answers of two contracts be compared. It is not safe for concurrent use.
type Hierarchy struct {
	public    map[string]bool
	impliedBy map[string][]string
	holders   map[string]Holders // by the name of one scope
}

// Holders is the scopes of which any one meets a group of alternatives.
type Holders map[string]bool

// Hierarchy returns the hierarchy of the contract's scopes.
func (c *Contract) Hierarchy() *Hierarchy {
	h := &Hierarchy{public: map[string]bool{}, impliedBy: map[string][]string{}, holders: map[string]Holders{}}
	for _, scope := range c.Scopes {
		h.public[scope.Name] = scope.Public
		for _, implied := range scope.Implies {
			h.impliedBy[implied] = append(h.impliedBy[implied], scope.Name)
		}
	}
	return h
}

// Holders returns the scopes of a group and all that imply one. The caller must not change them.
func (h *Hierarchy) Holders(group []string) Holders {
	if len(group) == 1 && h.holders[group[0]] != nil {
		return h.holders[group[0]]
	}
	holders := Holders{}
	for queue := slices.Clone(group); len(queue) > 0; queue = queue[1:] {
		if scope := queue[0]; !holders[scope] {
			holders[scope] = true
			queue = append(queue, h.impliedBy[scope]...)
		}
	}
	if len(group) == 1 {
		h.holders[group[0]] = holders
	}
	return holders
}

// Public reports whether the public rule waives an item's scopes: it only
// reads, and names only public ones. The rule does not apply to verified bearer tokens.
func (h *Hierarchy) Public(item *Item) bool {
	private := func(scope string) bool { return !h.public[scope] }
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
