package selection

import (
	"cmp"
	"slices"
)

// maxCoverSteps bounds a search that is exponential at worst. Real catalogs
// need a few dozen steps; past the bound, the best set so far is good enough.
const maxCoverSteps = 20_000

// A cost is the size of a set of scopes, and of all that they grant.
type cost struct{ scopes, grants int }

func fewestScopes(a, b cost) int {
	return cmp.Or(cmp.Compare(a.scopes, b.scopes), cmp.Compare(a.grants, b.grants))
}

func leastPrivilege(a, b cost) int {
	return cmp.Or(cmp.Compare(a.grants, b.grants), cmp.Compare(a.scopes, b.scopes))
}

// cover returns the cheapest scopes that satisfy every group. It chooses only
// among scopes that the groups name, so it never asks for a broad scope just to
// save on narrow ones.
func (x *Index) cover(groups []Set, compare func(a, b cost) int) (names []string) {
	named := make(Set, wordsFor(len(x.grants)))
	for _, group := range groups {
		named.union(group)
	}
	options := make([]Set, len(groups)) // for each group, the scopes that would satisfy it
	for i, group := range groups {
		options[i] = make(Set, len(named))
		for scope := range group.Members() {
			options[i].union(x.grantedBy[scope])
		}
		options[i].Intersect(named)
	}
	// Groups with the fewest options come first: they leave the least to guess.
	slices.SortStableFunc(options, func(a, b Set) int { return a.Count() - b.Count() })

	search := coverSearch{grants: x.grants, compare: compare}
	search.extend(nil, make(Set, len(named)), options)
	slices.Sort(search.best)
	for _, scope := range search.best {
		names = append(names, x.Catalog.Scopes[scope].Name)
	}
	return names
}

type coverSearch struct {
	grants   []Set
	compare  func(a, b cost) int
	best     []int
	bestCost cost
	steps    int
}

func (s *coverSearch) extend(chosen []int, granted Set, open []Set) {
	s.steps++
	spent := cost{len(chosen), granted.Count()}
	hopeless := s.steps > maxCoverSteps || s.compare(spent, s.bestCost) >= 0
	if s.best != nil && hopeless {
		return
	}
	for len(open) > 0 && slices.ContainsFunc(chosen, open[0].Has) {
		open = open[1:]
	}
	if len(open) == 0 {
		s.best, s.bestCost = slices.Clone(chosen), spent
		return
	}
	for scope := range open[0].Members() {
		wider := slices.Clone(granted)
		wider.union(s.grants[scope])
		s.extend(append(chosen, scope), wider, open[1:])
	}
}
