package selection

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/suggest"
	"github.com/invgen/invgen/inventory/catalog"
)

// Errors for names that the catalog lacks.
var (
	ErrUnknownTools    = errors.New("unknown tools")
	errUnknownToolsets = errors.New("unknown toolsets")
	ErrUnknownFeatures = errors.New("unknown features")

	errUnknownExclusions = errors.New("unknown toolsets to exclude")
)

// A Setting is one name that an operator gave, with what it is for.
type Setting struct {
	Role Role
	Name string
}

// A Role is what an operator wants done with a name.
type Role uint8

// The roles.
const (
	Toolset         Role = iota // on, in place of the default toolsets
	OptionalToolset             // off until a request asks for it
	Tool                        // on, in place of the default toolsets
	AddedTool                   // on, beside the default toolsets
	ExcludedTool
	ExcludedToolset
	PinnedTool
	Feature
	// NoDefaults has no name. It turns the default toolsets off, as a list that was given but is empty does.
	NoDefaults
)

// Choose makes s the selection that an operator's settings ask for. It leaves
// the policy and the modes alone. An unknown name is an error, except that of a
// toolset to turn on, which is only returned. Without tokenScopes, the token's are unknown.
func (s *Selection) Choose(x *Index, settings []Setting, tokenScopes []string) (unknownToolsets []string, err error) {
	room := s.init(x)
	s.optional = x.newItemsOn(&room)
	var unknownTools, unknownFeatures, unknownExclusions []string
	addTool := func(to Set, name string) {
		variants := x.Typed(catalog.KindTool, name)
		if variants.Empty() {
			unknownTools = append(unknownTools, name)
		}
		to.addSpan(variants)
	}
	addToolset := func(to itemsOn, name string) {
		if !x.turnOn(to, name) {
			unknownToolsets = append(unknownToolsets, name)
		}
	}

	defaults := true
	for _, setting := range settings {
		switch name := setting.Name; setting.Role {
		case Toolset:
			defaults = false
			addToolset(s.chosen, name)
		case NoDefaults:
			defaults = false
		case ExcludedToolset:
			if !s.excludeToolset(name) {
				unknownExclusions = append(unknownExclusions, name)
			}
		case OptionalToolset:
			addToolset(s.optional, name)
		case Tool:
			defaults = false
			addTool(s.chosen.items, name)
		case AddedTool:
			addTool(s.chosen.items, name)
		case ExcludedTool:
			addTool(s.excluded, name)
		case PinnedTool:
			if s.Pinned == nil {
				s.Pinned = room.take(len(x.Items))
			}
			addTool(s.Pinned, name)
		case Feature:
			unknownFeatures = s.addFeature(name, unknownFeatures)
		}
	}
	if tokenScopes != nil {
		s.token = room.take(len(x.Catalog.Scopes))
	}
	for scope := range SplitNames(tokenScopes...) {
		x.grant(s.token, scope)
	}
	if defaults {
		x.turnOn(s.chosen, defaultToolsets)
	}
	unknownToolsets = distinct(unknownToolsets)
	if unknownTools == nil && unknownFeatures == nil && unknownExclusions == nil {
		return unknownToolsets, nil
	}
	return unknownToolsets, errors.Join(
		unknownNames(ErrUnknownTools, unknownTools, x.Names(x.tools.all)),
		unknownNames(ErrUnknownFeatures, unknownFeatures, sortedNames(x.features.exact)),
		unknownNames(errUnknownExclusions, unknownExclusions, sortedNames(x.toolsets.exact)),
	)
}

// excludeToolset hides the items of a toolset or a keyword, and reports whether the catalog knows it.
func (s *Selection) excludeToolset(name string) bool {
	// NAME:read would hide what reads and leave what writes, which nobody means.
	if strings.Contains(name, ":") {
		return false
	}
	named := s.newItemsOn(new(setStorage))
	known := s.turnOn(named, name)
	s.excluded.union(named.items)
	s.excludedToolsets.union(named.toolsets)
	return known
}

// addFeature turns a flag on, or else adds its name to unknown.
func (s *Selection) addFeature(name string, unknown []string) []string {
	flag, known := s.Index.features.inAnyCase(name)
	if !known {
		return append(unknown, name)
	}
	s.features.add(flag)
	return unknown
}

// distinct drops each name that has come before.
func distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		repeats := seen[name]
		seen[name] = true
		return repeats
	})
}

// maxReportedNames bounds the work and the message for a list of nonsense.
const maxReportedNames = 10

// unknownNames wraps kind with the names, or returns nil if there are none.
func unknownNames(kind error, names, candidates []string) error {
	if len(names) == 0 {
		return nil
	}
	names = distinct(names)
	var parts []string
	for _, name := range names[:min(len(names), maxReportedNames)] {
		part := fmt.Sprintf("%.128q", name)
		if nearest, ok := suggest.Nearest(name, candidates); ok {
			part += fmt.Sprintf(" (did you mean %q?)", nearest)
		}
		parts = append(parts, part)
	}
	if more := len(names) - maxReportedNames; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return fmt.Errorf("%w: %s", kind, strings.Join(parts, ", "))
}
