package importer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/naming"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/openapi"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/source"
)

// scopeNames declares the scopes that an API's tools need, and that the module lacks.
type scopeNames struct {
	importer  *importer
	api       *openapi.API
	taken     *naming.Set
	names     map[string]string // by the document's name
	constants []source.Constant
}

const maxScopeName = 256

func newScopeNames(i *importer, api *openapi.API, neighbors []string) *scopeNames {
	s := &scopeNames{importer: i, api: api, taken: naming.WireNames(maxScopeName), names: map[string]string{}}
	s.taken.Add(noScope)
	for _, name := range neighbors {
		s.taken.Add(name)
		s.names[name] = name
	}
	return s
}

// keep goes on declaring the scopes of the last import that other definitions have come to need.
func (s *scopeNames) keep(earlier, needed []string) {
	for _, scope := range earlier {
		if slices.Contains(needed, scope) && !s.taken.Has(scope) {
			s.constants = append(s.constants, source.Constant{Name: s.taken.Claim(scope), Description: s.api.ScopeDescription(scope)})
		}
	}
}

// noScope says that none is needed, in //inv:scopes and in some documents too.
const noScope = "none"

// maxScopeGroups bounds a line that can double with each alternative.
const maxScopeGroups = 64

// groups turns "all of one set" into "one of each group", which is how //inv:scopes says it. It never returns nil.
func (s *scopeNames) groups(op *openapi.Operation, alternatives [][]string) [][]string {
	groups := [][]string{}
	for n, alternative := range alternatives {
		if n == 0 {
			groups = append(groups, nil) // which no token meets
		}
		widened := eitherOf(groups, s.declare(op, alternative))
		if n > 0 && len(widened) > maxScopeGroups {
			s.importer.remarkf(op.Source, "the alternatives of scopes are too many to combine, so only the first %d count", n)
			break
		}
		groups = widened
	}
	return groups
}

// eitherOf returns the groups that a token meets if it meets some groups, or has all of some scopes.
func eitherOf(groups [][]string, scopes []string) [][]string {
	either := [][]string{}
	for _, group := range groups {
		for _, scope := range scopes {
			wider := group
			if !slices.Contains(group, scope) {
				wider = append(slices.Clip(group), scope)
			}
			// A group says nothing beside one that is part of it.
			if !slices.ContainsFunc(either, func(other []string) bool { return isSubset(other, wider) }) {
				either = slices.DeleteFunc(either, func(other []string) bool { return isSubset(wider, other) })
				either = append(either, wider)
			}
		}
	}
	return either
}

func isSubset(part, all []string) bool {
	return !slices.ContainsFunc(part, func(scope string) bool { return !slices.Contains(all, scope) })
}

// validScope is OAuth's scope-token, less the characters that a directive gives a meaning.
var validScope = regexp.MustCompile(`^[\x21\x23-\x2B\x2D-\x5B\x5D-\x7B\x7D\x7E]+$`)

func canDeclare(scope string) bool {
	looksLikeComment := strings.HasPrefix(scope, "//") || strings.Contains(scope, "//inv")
	return len(scope) <= maxScopeName && validScope.MatchString(scope) && naming.Go(scope) != "" && !looksLikeComment
}

// declare returns the catalog's names of some scopes. One that cannot be declared gets a
// stand-in that no token has: that hides the tool where dropping the scope would show it.
func (s *scopeNames) declare(op *openapi.Operation, scopes []string) []string {
	var names []string
	for _, scope := range scopes {
		if scope == noScope {
			continue
		}
		if s.names[scope] == "" {
			name := scope
			if !canDeclare(scope) || s.taken.Has(scope) {
				name = "unusable:" + naming.Go(scope)
			}
			s.names[scope] = s.taken.Claim(name)
			s.constants = append(s.constants, source.Constant{Name: s.names[scope], Description: s.api.ScopeDescription(scope)})
		}
		if s.names[scope] != scope {
			s.importer.remarkf(op.Source, "the scope %q is not a valid name, or clashes with another, so no token counts as having it", scope)
		}
		names = append(names, s.names[scope])
	}
	return names
}
