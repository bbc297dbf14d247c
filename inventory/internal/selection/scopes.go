package selection

import (
	"fmt"
	"slices"
	"strings"
)

// A token is what one source says of the caller's scopes. An item must satisfy each that is known.
type token struct {
	known      bool
	boundary   bool // verified, so nothing is public to it
	upgradable bool
	// names are its scopes. held has all that the first expanded of them grant.
	names    []string
	held     Set
	expanded int
}

// grant adds to held every scope that one grants. An undeclared one grants none.
func (x *Index) grant(held Set, name string) {
	if scope, declared := x.scopes[name]; declared {
		held.union(x.grants[scope])
	}
}

// holds expands no more of a token's scopes than it must, since a call asks about one group.
func (x *Index) holds(t *token, group Set) bool {
	if t.held == nil {
		t.held = make(Set, wordsFor(len(x.grants)))
	}
	for ; !group.Overlaps(t.held); t.expanded++ {
		if t.expanded == len(t.names) {
			return false
		}
		x.grant(t.held, t.names[t.expanded])
	}
	return true
}

// judged returns the wanted items of word w that a token must satisfy.
func (x *Index) judged(t *token, w int, want uint64) uint64 {
	switch {
	case !t.known:
		return 0
	case t.boundary:
		return want
	}
	return want &^ x.public.word(w)
}

// underScoped returns the wanted items of word w that a token does not satisfy.
func (x *Index) underScoped(t *token, w int, want uint64) (hidden uint64) {
	want = x.judged(t, w, want)
	if want == 0 {
		return 0
	}
	for i := range x.scopeNeeds[w] {
		if need := &x.scopeNeeds[w][i]; want&need.items != 0 && !x.holds(t, need.group) {
			hidden |= want & need.items
		}
	}
	return hidden
}

// unmet returns the groups of scopes that stand between a token and some items.
func (x *Index) unmet(t *token, items Set) (groups []Set) {
	seen := map[string]bool{}
	for w, word := range items {
		want := x.judged(t, w, word)
		for _, need := range x.scopeNeeds[w] {
			if want&need.items == 0 || x.holds(t, need.group) {
				continue
			}
			if key := fmt.Sprint(need.group); !seen[key] {
				seen[key], groups = true, append(groups, need.group)
			}
		}
	}
	return groups
}

// missingScopes returns the fewest further scopes that some items need.
func (p *Pass) missingScopes(items Set) []string {
	groups := p.unmet(&token{known: p.token != nil, held: p.token}, items)
	for i := range p.tokens {
		groups = append(groups, p.unmet(&p.tokens[i], items)...)
	}
	return p.cover(groups, fewestScopes)
}

// UnderScoped returns the items that only scopes hide, and the fewest further scopes that would show them.
func (p *Pass) UnderScoped() (items Set, missing []string) {
	const byScopes = byOperatorToken | byCallerToken
	items = make(Set, wordsFor(len(p.Items)))
	for w := range items {
		all := p.Everything().mask(w)
		hidden := all &^ p.apply(byScopes, w, all)
		items[w] = p.apply(allRules&^byScopes, w, hidden)
	}
	return items, p.missingScopes(items)
}

// LeastScopes returns the scopes that grant the least, and still let a verified token use some items.
func (x *Index) LeastScopes(items Set) []string {
	return x.cover(x.unmet(&token{known: true, boundary: true}, items), leastPrivilege)
}

// A Shortfall is the error for an item that only the caller's scopes hide.
type Shortfall struct {
	// Missing is a smallest set of scopes that would do beside those granted.
	Missing []string
	// Challenge lists the scopes for the client to ask for, or is nil if it cannot get more.
	Challenge []string
}

func (s *Shortfall) Error() string { return "the token lacks " + strings.Join(s.Missing, ", ") }

// checkScopes returns a [*Shortfall] if the caller's tokens do not satisfy an item.
func (p *Pass) checkScopes(item int) error {
	if p.passes(byCallerToken, item) {
		return nil
	}
	e := &Shortfall{Missing: p.missingScopes(setOf(item))}
	var granted []string
	for i := range p.tokens {
		token := &p.tokens[i]
		if p.underScoped(token, item/wordBits, bitOf(item)) == 0 {
			continue
		}
		if !token.upgradable {
			return e
		}
		granted = append(granted, token.names...)
	}
	// The protocol keeps this one out of challenges: no resource needs it.
	granted = slices.DeleteFunc(granted, func(scope string) bool { return scope == "offline_access" })
	e.Challenge = slices.Concat(granted, e.Missing)
	slices.Sort(e.Challenge)
	e.Challenge = slices.Compact(e.Challenge)
	return e
}
