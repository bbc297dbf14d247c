package inventory

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// A token is what one source says of the caller's scopes.
type token struct {
	known      bool
	boundary   bool // verified, so nothing is public to it
	upgradable bool
	names      []string
	held       Set // expanded through the hierarchy
}

// The sources of scopes. An item must satisfy each one that is known.
const (
	builderToken = iota
	grantedToken
	verifiedToken
	tokenSources
)

func (s *selection) tokensOf(ctx context.Context) (tokens [tokenSources]token) {
	c := s.catalog
	if len(c.Requirements) == 0 {
		return tokens
	}
	tokens[builderToken] = token{known: s.scopesKnown, held: s.scopes}
	if grant := GrantFrom(ctx); grant != nil {
		tokens[grantedToken] = c.newToken(grant.Scopes, false, grant.Upgradable)
	}
	if info := auth.TokenInfoFromContext(ctx); info != nil {
		tokens[verifiedToken] = c.newToken(info.Scopes, true, true)
	}
	return tokens
}

func (c *Catalog) newToken(scopes []string, boundary, upgradable bool) token {
	held := make(Set, wordsFor(len(c.Scopes)))
	c.grant(held, scopes)
	return token{known: true, boundary: boundary, upgradable: upgradable, names: scopes, held: held}
}

// underScoped applies rule 5, and returns the wanted items that it hides.
func (p *pass) underScoped(w int, want uint64) (hidden uint64) {
	for t := range p.tokens {
		token := &p.tokens[t]
		if !token.known {
			continue
		}
		for r := range p.catalog.Requirements {
			requirement := &p.catalog.Requirements[r]
			if bound := token.bound(requirement, w) & want; bound != 0 && !token.satisfies(requirement) {
				hidden |= bound
			}
		}
	}
	return hidden
}

// bound returns the items for which the token must satisfy the requirement.
func (t *token) bound(r *Requirement, w int) uint64 {
	if t.boundary {
		return r.Items.word(w)
	}
	return r.Items.word(w) &^ r.Public.word(w)
}

func (t *token) satisfies(r *Requirement) bool {
	for _, group := range r.Groups {
		if !group.overlaps(t.held) {
			return false
		}
	}
	return true
}

// unmet returns the groups of scopes that stand between the token and the items.
func (t *token) unmet(c *Catalog, items Set) (groups []Set) {
	for r := range c.Requirements {
		requirement, applies := &c.Requirements[r], false
		for w, word := range items {
			applies = applies || t.known && t.bound(requirement, w)&word != 0
		}
		for _, group := range requirement.Groups {
			if applies && !group.overlaps(t.held) {
				groups = append(groups, group)
			}
		}
	}
	return groups
}

// missingScopes returns a smallest set of further scopes that the items need.
func (p *pass) missingScopes(items Set) []string {
	var groups []Set
	for t := range p.tokens {
		groups = append(groups, p.tokens[t].unmet(p.catalog, items)...)
	}
	var names []string
	for _, scope := range smallestCover(p.catalog.Scopes, groups) {
		names = append(names, p.catalog.Scopes[scope].Name)
	}
	return names
}

// A ScopeError refuses an item that only the token's scopes hide.
type ScopeError struct {
	Kind Kind
	Name string
	// Missing is a smallest set of scopes that would do beside those granted.
	Missing []string
	// Challenge lists the scopes for the client to ask for: those that it has,
	// since clients replace their scopes with these, and Missing. It is nil if
	// the client cannot get the item that way.
	Challenge []string
}

func (e *ScopeError) Error() string {
	return fmt.Sprintf("%s %q needs scopes that the token lacks: %s", e.Kind, e.Name, strings.Join(e.Missing, ", "))
}

// Unwrap gives the SDK the error's code.
func (*ScopeError) Unwrap() error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "insufficient scope"}
}

func (p *pass) scopeError(kind Kind, i int) *ScopeError {
	item := p.catalog.only(i)
	e := &ScopeError{Kind: kind, Name: p.catalog.item(i).Name, Missing: p.missingScopes(item)}
	var granted []string
	for t := range p.tokens {
		token := &p.tokens[t]
		if token.unmet(p.catalog, item) == nil {
			continue
		}
		if !token.upgradable {
			return e
		}
		granted = append(granted, token.names...)
	}
	// The protocol keeps this one out of challenges: no resource needs it.
	granted = slices.DeleteFunc(granted, func(scope string) bool { return scope == "offline_access" })
	e.Challenge = slices.Compact(slices.Sorted(slices.Values(append(granted, e.Missing...))))
	return e
}

func (c *Catalog) only(item int) Set {
	set := make(Set, wordsFor(c.size()))
	set.add(item)
	return set
}
