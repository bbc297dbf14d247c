// Package index derives a catalog's bitsets from its plain facts.
package index

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/invgen/invgen/inventory"
)

// Fill computes every [inventory.Set] of a catalog, and its requirements. The
// tables must be sorted, their sets empty, and every name in them declared.
func Fill(c *inventory.Catalog) {
	scopes := positions(c.Scopes, func(s inventory.Scope) string { return s.Name })
	toolsets := positions(c.Toolsets, func(t inventory.Toolset) string { return t.Name })
	features := positions(c.Features, func(f inventory.Feature) string { return f.Name })
	expandScopes(c.Scopes, scopes)

	requirements := map[string]*inventory.Requirement{}
	for i, item := range Items(c) {
		for _, name := range item.Toolsets {
			Add(&c.Toolsets[toolsets[name]].Items, i)
		}
		for _, flag := range item.Features {
			if name, off := strings.CutPrefix(flag, "!"); off {
				Add(&c.Features[features[name]].Hides, i)
			} else {
				Add(&c.Features[features[name]].Shows, i)
			}
		}
		if item.Access == inventory.Read {
			Add(&c.Reads, i)
		}
		if item.Insiders {
			Add(&c.Insiders, i)
		}
		if item.Enabled != nil || item.Requires != (inventory.Client{}) {
			Add(&c.Guarded, i)
		}
		if len(item.Scopes) == 0 {
			continue
		}
		groups, public := scopeGroups(item.Scopes, c.Scopes, scopes)
		key := fmt.Sprint(groups)
		requirement := cmp.Or(requirements[key], &inventory.Requirement{Groups: groups})
		requirements[key] = requirement
		Add(&requirement.Items, i)
		if public && item.Access == inventory.Read {
			Add(&requirement.Public, i)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(requirements)) {
		c.Requirements = append(c.Requirements, *requirements[key])
	}
}

// Items returns a catalog's items in the order that its sets number them.
func Items(c *inventory.Catalog) []*inventory.Item {
	var items []*inventory.Item
	for i := range c.Tools {
		items = append(items, &c.Tools[i].Item)
	}
	for i := range c.Prompts {
		items = append(items, &c.Prompts[i].Item)
	}
	for i := range c.Resources {
		items = append(items, &c.Resources[i].Item)
	}
	for i := range c.Templates {
		items = append(items, &c.Templates[i].Item)
	}
	return items
}

// Add puts a member in a set, and widens the set if it must.
func Add(set *inventory.Set, member int) {
	for len(*set) <= member/64 {
		*set = append(*set, 0)
	}
	(*set)[member/64] |= 1 << (member % 64)
}

func positions[T any](table []T, name func(T) string) map[string]int {
	at := make(map[string]int, len(table))
	for i, entry := range table {
		at[name(entry)] = i
	}
	return at
}

func expandScopes(scopes []inventory.Scope, at map[string]int) {
	var grant func(holder, scope int)
	grant = func(holder, scope int) {
		if scopes[holder].Grants.Has(scope) {
			return
		}
		Add(&scopes[holder].Grants, scope)
		Add(&scopes[scope].GrantedBy, holder)
		for _, implied := range scopes[scope].Implies {
			grant(holder, at[implied])
		}
	}
	for i := range scopes {
		grant(i, i)
	}
}

func scopeGroups(names [][]string, scopes []inventory.Scope, at map[string]int) (groups []inventory.Set, public bool) {
	groups, public = make([]inventory.Set, len(names)), true
	for g, alternatives := range names {
		for _, name := range alternatives {
			Add(&groups[g], at[name])
			public = public && scopes[at[name]].Public
		}
	}
	return groups, public
}
