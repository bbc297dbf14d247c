package confine

import (
	"bytes"
	"cmp"
	"slices"
	"sort"

	"github.com/invgen/invgen/internal/schema"
)

// A place is a position in an item's arguments, with all that the schema says of
// it merged into one. References and combinations are gone, so a call is checked
// by walking its JSON and the places side by side.
type place struct {
	name    string // of a member of an object
	takes   kinds
	members []*place // by name, once the place is settled
	others  *place   // the values of a map
	items   *place   // of a list, until flatten merges them into the place itself
	// renamedFrom is the name of the API's parameter that a member stands for, if that differs.
	renamedFrom string
	// uncertain is set if only some branches of a union have this place.
	uncertain bool
	// defaultHasName is set if a key in the place's default is, or looks like, a confined name.
	defaultHasName bool
	// sources holds the schemas that declare the place as a property, if they are kept.
	sources []source

	// The rest is set by [Account.settle].
	path   string
	isList bool
	bound  bool
	needed bool     // it is bound, or holds a place that is
	needs  []*place // those of members and others that are needed
}

// A source is the schema of a property, and that of the object which declares it.
type source struct{ object, property *schema.Node }

// kinds is a set of the kinds of JSON value that matter here.
type kinds uint8

const (
	text kinds = 1 << iota
	number
	float // a number that need not be whole, which a handler gets as a float64
	object
	list

	anyKind = text | number | float | object | list
)

var kindOfType = map[string]kinds{"string": text, "integer": number, "number": number | float, "object": object, "array": list}

// untyped stands for whatever the schema does not describe.
var untyped = &place{takes: anyKind}

// member returns the place of a key, or nil. A needed member's name in another
// letter case is not exact, but gets its place, since many APIs take it for the same.
func (p *place) member(key []byte) (member *place, exact bool) {
	i := sort.Search(len(p.members), func(i int) bool { return p.members[i].name >= string(key) })
	if i < len(p.members) && p.members[i].name == string(key) {
		return p.members[i], true
	}
	for _, m := range p.needs {
		if m != p.others && bytes.EqualFold([]byte(m.name), key) {
			return m, false
		}
	}
	return nil, false
}

// flatten makes a list's place that of its items too, since a decoder takes a lone value for a list of it.
func (p *place) flatten() {
	declared := p.takes
	p.isList = declared&list != 0 && declared&(text|number) == 0
	for p.takes&list != 0 && p.items != nil {
		items := p.items
		p.items, p.takes = nil, p.takes&^list
		p.merge(items, either)
	}
	if p.takes&list != 0 {
		p.takes = anyKind // its items have no type
	}
	p.takes |= declared & list
}

// A combination says how two schemas of one place apply.
type combination bool

const (
	both   combination = false // as in allOf
	either combination = true  // as in anyOf and oneOf
)

// merge adds what another schema says of the same place. It uses up the other.
func (p *place) merge(other *place, how combination) {
	// In a union, a part that only one side has is uncertain, if the other takes that kind of value at all.
	mergePart := func(ours, theirs *place, kind kinds) *place {
		switch {
		case ours != nil && theirs != nil:
			ours.merge(theirs, how)
		case how == either && theirs == nil && other.takes&kind != 0:
			ours.makeUncertain()
		case how == either && ours == nil && p.takes&kind != 0:
			theirs.makeUncertain()
		}
		return cmp.Or(ours, theirs)
	}
	theirs := make(map[string]*place, len(other.members))
	for _, member := range other.members {
		theirs[member.name] = member
	}
	for _, member := range p.members {
		mergePart(member, theirs[member.name], object)
		delete(theirs, member.name)
	}
	for _, member := range other.members {
		if theirs[member.name] != nil {
			p.members = append(p.members, mergePart(nil, member, object))
		}
	}
	p.others = mergePart(p.others, other.others, object)
	p.items = mergePart(p.items, other.items, list)

	// What only may apply rules out no kind of value.
	switch {
	case how == either || p.uncertain && other.uncertain:
		p.takes, p.uncertain = p.takes|other.takes, p.uncertain || other.uncertain
	case p.uncertain:
		p.takes, p.uncertain = other.takes, false
	case !other.uncertain:
		p.takes &= other.takes
	}
	p.renamedFrom = cmp.Or(p.renamedFrom, other.renamedFrom)
	p.defaultHasName = p.defaultHasName || other.defaultHasName
	p.sources = slices.Concat(p.sources, other.sources)
}

func (p *place) makeUncertain() {
	if p == nil {
		return
	}
	p.uncertain = true
	for _, member := range p.members {
		member.makeUncertain()
	}
	p.others.makeUncertain()
	p.items.makeUncertain()
}
