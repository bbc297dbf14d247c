package diff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/invgen/invgen/gen/contract"
)

// variants compares, for every state of the flags and of insiders mode, the
// variant that a name served with the one that it serves now.
func (c *comparison) variants(subject Change, before, after []*contract.Item) {
	if c.toolsOnly {
		c.listed(subject, principal(before), principal(after))
		return
	}
	for _, when := range uncovered(c.before, before, c.after, after) {
		c.note(subject, Breaking, "no longer available %s", when)
	}
	for _, when := range uncovered(c.after, after, c.before, before) {
		c.note(subject, Compatible, "now also available %s", when)
	}
	for _, was := range before {
		for _, is := range after {
			if !c.overlap(was, is) {
				continue
			}
			if len(before) > 1 || len(after) > 1 {
				subject.Variant = strings.Join(distinct(slices.Concat(was.Features, is.Features)), " ")
			}
			c.audience(subject, was, is)
			c.definition(subject, was, is)
		}
	}
}

// listed compares a tool when one side is a reply. A reply does not say under
// which flags it was saved, so it is taken to have had none on.
func (c *comparison) listed(subject Change, was, is *contract.Item) {
	if c.before.Reply {
		if !unflagged(is) {
			c.note(subject, Breaking, "available only behind a flag or in insiders mode; cannot tell whether it was before")
		}
		if is.EnabledByCode || is.Requires != (contract.Client{}) {
			c.note(subject, Notable, "depends on the client or on Go code, which a reply cannot show")
		}
	}
	c.definition(subject, was, is)
}

// unflagged reports whether an item is served when no flag is on, outside insiders mode.
func unflagged(item *contract.Item) bool {
	return !item.Insiders && !slices.ContainsFunc(item.Features, func(flag string) bool { return !strings.HasPrefix(flag, "!") })
}

// principal returns the variant that stands for a name.
func principal(variants []*contract.Item) *contract.Item {
	return variants[max(slices.IndexFunc(variants, unflagged), 0)]
}

// A state says of some flags whether the configuration turns them on. It stands
// for every configuration that agrees with it.
type state map[string]bool

// states returns the configurations in which each item is served in a mode.
// It leaves out the items that the mode rules out.
func (s side) states(insiders bool, items ...*contract.Item) []state {
	var states []state
	for _, item := range items {
		needs, possible := state{}, insiders || !item.Insiders
		for _, flag := range item.Features {
			name, off := strings.CutPrefix(flag, "!")
			if insiders && s.features[name].Insiders {
				possible = possible && !off
			} else {
				needs[name] = !off
			}
		}
		if possible {
			states = append(states, needs)
		}
	}
	return states
}

func (s state) excludes(other state) bool {
	for flag, on := range s {
		if theirs, set := other[flag]; set && theirs != on {
			return true
		}
	}
	return false
}

func (c *comparison) overlap(was, is *contract.Item) bool {
	return slices.ContainsFunc([]bool{false, true}, func(insiders bool) bool {
		a, b := c.before.states(insiders, was), c.after.states(insiders, is)
		return len(a) > 0 && len(b) > 0 && !a[0].excludes(b[0])
	})
}

// uncovered describes, for each of our variants that has one, a configuration
// in which it is served and none of theirs is.
func uncovered(ours side, variants []*contract.Item, theirs side, others []*contract.Item) []string {
	var descriptions []string
	for _, variant := range variants {
		var gaps [2]state // outside insiders mode, and in it
		for mode, insiders := range []bool{false, true} {
			for _, served := range ours.states(insiders, variant) {
				gaps[mode] = served.gap(theirs.states(insiders, others...))
			}
		}
		switch outside, inside := gaps[0], gaps[1]; {
		case len(outside) > 0 && maps.Equal(outside, inside):
			descriptions = append(descriptions, outside.describe(""))
		case outside != nil:
			descriptions = append(descriptions, outside.describe("outside insiders mode"))
		case inside != nil:
			descriptions = append(descriptions, inside.describe("in insiders mode"))
		}
	}
	return descriptions
}

// gap returns a part of s that none of the others touches, or nil if they cover it.
func (s state) gap(others []state) state {
	others = slices.DeleteFunc(slices.Clone(others), s.excludes)
	if len(others) == 0 {
		return s
	}
	for _, flag := range slices.Sorted(maps.Keys(others[0])) {
		if _, set := s[flag]; set {
			continue
		}
		for _, on := range []bool{false, true} {
			half := maps.Clone(s)
			half[flag] = on
			if gap := half.gap(others); gap != nil {
				return gap
			}
		}
		break
	}
	return nil
}

func (s state) describe(mode string) string {
	var flags []string
	for _, flag := range slices.Sorted(maps.Keys(s)) {
		position := "off"
		if s[flag] {
			position = "on"
		}
		flags = append(flags, fmt.Sprintf("%q is %s", flag, position))
	}
	if len(flags) == 0 {
		return mode
	}
	return strings.TrimSpace(mode + " when " + strings.Join(flags, " and "))
}
