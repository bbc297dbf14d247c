package inventory

import "slices"

// maxCoverSteps bounds a search that is exponential at worst. Real catalogs
// need a few dozen steps; past the bound, the best set so far is good enough.
const maxCoverSteps = 20_000

// smallestCover returns the fewest scopes that satisfy every group, and of
// those the ones that grant least. It chooses only among scopes that the groups
// name, so it never asks for a broad scope just to save on narrow ones.
func smallestCover(scopes []Scope, groups []Set) []int {
	named := make(Set, wordsFor(len(scopes)))
	for _, group := range groups {
		named.union(group)
	}
	options := make([]Set, len(groups)) // for each group, the scopes that would satisfy it
	for i, group := range groups {
		options[i] = make(Set, len(named))
		for scope := range group.members() {
			options[i].union(scopes[scope].GrantedBy)
		}
		options[i].intersect(named)
	}
	// Groups with the fewest options come first: they leave the least to guess.
	slices.SortStableFunc(options, func(a, b Set) int { return a.count() - b.count() })
	search := coverSearch{scopes: scopes}
	search.extend(nil, options)
	slices.Sort(search.best)
	return search.best
}

type coverSearch struct {
	scopes     []Scope
	best       []int
	bestGrants int
	steps      int
}

func (s *coverSearch) extend(chosen []int, open []Set) {
	for len(open) > 0 && slices.ContainsFunc(chosen, open[0].Has) {
		open = open[1:]
	}
	if len(open) == 0 {
		s.consider(chosen)
		return
	}
	for scope := range open[0].members() {
		if s.steps++; s.best != nil && (len(chosen) >= len(s.best) || s.steps > maxCoverSteps) {
			return
		}
		s.extend(append(chosen, scope), open[1:])
	}
}

func (s *coverSearch) consider(chosen []int) {
	granted := make(Set, wordsFor(len(s.scopes)))
	for _, scope := range chosen {
		granted.union(s.scopes[scope].Grants)
	}
	grants := granted.count()
	if s.best == nil || len(chosen) < len(s.best) || len(chosen) == len(s.best) && grants < s.bestGrants {
		s.best, s.bestGrants = slices.Clone(chosen), grants
	}
}
