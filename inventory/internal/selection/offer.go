package selection

import (
	"context"
	"errors"
	"strings"

	"github.com/invgen/invgen/inventory/catalog"
)

// An Offer is the most that requests can get of an operator's selection.
// Over HTTP a request names what it wants in headers, and [Offer.Narrow] gives
// it that only as far as the offer has it: with "issues" on and "wiki" optional,
// a request for "wiki,admin" gets the wiki.
type Offer struct {
	// Reachable holds the items that some request could see.
	Reachable Set

	base   *Selection
	widest *Selection
	// askable holds the toolsets that a request may name. It cannot tell any other from an unknown one.
	askable   Set
	undecided undecidedFlags
}

// undecidedFlags says which kinds of flag may be on for one request and off for another.
type undecidedFlags struct{ optIn, insiders, checked bool }

// Fixed returns the offer of requests that cannot choose.
func (s *Selection) Fixed() *Offer {
	o := &Offer{base: s, widest: s}
	o.Reachable = s.reachable(o.undecided)
	return o
}

// Open returns the offer of requests that choose, among the optional toolsets too.
func (s *Selection) Open(allowInsiders bool) *Offer {
	o := &Offer{base: s, widest: s.derive(), undecided: undecidedFlags{optIn: true, insiders: allowInsiders}}
	o.widest.chosen.union(s.chosen)
	o.widest.chosen.union(s.optional)
	o.Reachable = o.widest.reachable(o.undecided)
	for toolset, items := range s.inToolset {
		if items.Overlaps(o.Reachable) {
			o.askable.add(toolset)
		}
	}
	return o
}

// derive returns a selection with nothing chosen, and all of the restrictions of s.
func (s *Selection) derive() *Selection {
	derived := &Selection{Policy: s.Policy, Modes: s.Modes, token: s.token, Pinned: s.Pinned}
	derived.init(s.Index)
	derived.excluded.union(s.excluded)
	derived.excludedToolsets.union(s.excludedToolsets)
	derived.features.union(s.features)
	return derived
}

// Reachable returns the items that some caller could see, without asking the operator's code.
func (s *Selection) Reachable() Set { return s.reachable(undecidedFlags{}) }

func (s *Selection) reachable(undecided undecidedFlags) Set {
	undecided.checked = s.Checker != nil
	p := Pass{Selection: s, undecided: undecided}
	return p.keep(staticRules, s.Everything(), nil)
}

// A Choice is what one request asks for. Each text may hold several names.
type Choice struct {
	// Within, if not empty, is a toolset that the rest cannot go beyond.
	Within                                  string
	Toolsets, Tools, ExcludeTools, Features []string
	ReadOnly, Insiders, Search              bool
}

// Empty reports whether the request asks for nothing, and so gets the operator's selection.
func (c *Choice) Empty() bool {
	names := len(c.Within) + len(c.Toolsets) + len(c.Tools) + len(c.ExcludeTools) + len(c.Features)
	return names == 0 && !c.ReadOnly && !c.Insiders && !c.Search
}

// Begin returns the pass by which [Offer.Narrow] finds what a caller may know of. Its
// scopes and client are no secret from it, and neither is what it could turn on itself.
func (o *Offer) Begin(ctx context.Context) Pass {
	return Pass{Selection: o.widest, ctx: ctx, undecided: o.undecided}
}

// Narrow returns the selection that a request gets. The error names each unknown
// tool or flag, and the toolsets of a list in which none is known. A name that
// the operator keeps from this caller counts as unknown.
func (o *Offer) Narrow(known *Pass, choice *Choice) (*Selection, error) {
	s := o.base.derive()
	var unknownTools, unknownFeatures []string
	addTool := func(to Set, name string) {
		variants := s.Typed(catalog.KindTool, name)
		if known.first(secretRules, variants) < 0 {
			unknownTools = append(unknownTools, name)
			return
		}
		to.addSpan(variants)
	}

	unknownToolsets, chooses := o.addToolsets(s.chosen, choice.Toolsets)
	for name := range SplitNames(choice.Tools...) {
		chooses = true
		addTool(s.chosen.items, name)
	}
	for name := range SplitNames(choice.ExcludeTools...) {
		addTool(s.excluded, name)
	}
	for name := range SplitNames(choice.Features...) {
		unknownFeatures = s.addFeature(name, unknownFeatures)
	}
	s.features.Intersect(s.optIn)
	s.features.union(o.base.features)

	switch {
	case choice.Within != "":
		within := s.newItemsOn(new(setStorage))
		if !o.turnOn(within, choice.Within) {
			unknownToolsets = append(unknownToolsets, choice.Within)
		}
		if !chooses {
			s.chosen.union(within)
		}
		s.chosen.intersect(within)
	case !chooses:
		s.chosen.union(o.base.chosen)
	}
	s.chosen.intersect(o.widest.chosen)

	if choice.ReadOnly {
		s.LimitAccess(catalog.Read)
	}
	if choice.Insiders && o.undecided.insiders {
		s.Insiders = true
	}
	s.Search = s.Search || choice.Search

	if len(unknownToolsets)+len(unknownTools)+len(unknownFeatures) == 0 {
		return s, nil
	}
	return s, errors.Join(
		unknownNames(errUnknownToolsets, unknownToolsets, o.toolsetNames()),
		unknownNames(ErrUnknownTools, unknownTools, s.NamesOf(known.keep(secretRules, s.tools.all, nil))),
		unknownNames(ErrUnknownFeatures, unknownFeatures, o.flagNames()),
	)
}

// addToolsets turns on the toolsets that texts name. It returns them all if it knows none.
func (o *Offer) addToolsets(to itemsOn, texts []string) (unknown []string, namesAny bool) {
	knowsAny := false
	for name := range SplitNames(texts...) {
		namesAny = true
		if o.turnOn(to, name) {
			knowsAny = true
		} else {
			unknown = append(unknown, name)
		}
	}
	if knowsAny {
		return nil, true
	}
	return unknown, namesAny
}

func (o *Offer) turnOn(to itemsOn, text string) bool {
	name, _, _ := strings.Cut(text, ":")
	if toolset, declared := o.base.Toolset(strings.TrimSpace(name)); declared && !o.askable.Has(toolset) {
		return false
	}
	return o.base.turnOn(to, text)
}

func (o *Offer) toolsetNames() (names []string) {
	for toolset := range o.askable.Members() {
		names = append(names, o.base.Catalog.Toolsets[toolset].Name)
	}
	return names
}

func (o *Offer) flagNames() (names []string) {
	for flag := range o.base.optIn.Members() {
		names = append(names, o.base.Catalog.Features[flag].Name)
	}
	return names
}
