// Package uris finds the resource or template that serves a URI, and the
// narrower ones that the URI could be taken for.
//
// Hidden items own their URIs too, or a broader template would serve what they
// hide. A URI can be taken for an item's in two ways. Its text may be the same
// once escapes, empty segments, dot segments and further parameters are set
// aside. Or the template that serves it may give its handler the same values,
// as with 1 and 1.0 for an integer. What a handler goes on to do with a
// string, such as ignoring its case, cannot be seen from here.
package uris

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/invgen/invgen/internal/uripattern"
)

// MaxLength is the most bytes that a URI may have. It is far above any real one.
const MaxLength = 16 << 10

// ErrTooLong is the Err of the route of a URI that is longer than [MaxLength].
var ErrTooLong = fmt.Errorf("the URI is longer than %d bytes", MaxLength)

// An Entry declares a resource or a template.
type Entry struct {
	Item     int
	Text     string // a URI, or an RFC 6570 template
	Template bool
	// Normalize, for a template, may be nil. It runs the item's generated
	// decoder on variables, a JSON object of strings and lists of strings, and
	// returns what the handler would get, as a JSON object with the same names.
	// It is called before anyone knows whether the item is visible.
	Normalize func(variables []byte) ([]byte, error)
}

// A Route says what serves a URI. Its lists of items must not be changed.
type Route struct {
	// Variants are the items that serve the URI, which share one text. It is
	// nil if none does.
	Variants []int
	// Guards holds the variants of each narrower resource or template that the
	// URI could be taken for. One of each group must be visible too, whether
	// the catalog or a handwritten template serves the URI.
	Guards [][]int
	// Variables is a JSON object, or nil for a resource.
	Variables []byte
	// Err says why the variables cannot be read, or is [ErrTooLong].
	Err error
}

// A Router routes URIs. It is safe for concurrent use.
type Router struct {
	byText map[string]*owner
	owners []*owner
	index  func() *index
}

// An owner is a declared URI or template, with the items that share it.
type owner struct {
	text     string
	variants []int
	pattern  *uripattern.Pattern // nil for a resource
	decoders []*decoder

	// The index sets these.
	rank     int      // the narrowest is 0
	narrower []*owner // those whose own text this template could match
}

// New returns a router for the entries. The error is about a template that is not valid.
func New(entries []Entry) (*Router, error) {
	r := &Router{byText: make(map[string]*owner, len(entries))}
	for _, entry := range entries {
		o := r.byText[entry.Text]
		if o == nil {
			o = &owner{text: entry.Text}
			r.byText[entry.Text] = o
			r.owners = append(r.owners, o)
		}
		if err := o.add(entry); err != nil {
			return nil, fmt.Errorf("template %s: %w", entry.Text, err)
		}
	}
	r.index = sync.OnceValue(func() *index { return newIndex(r.owners) })
	return r, nil
}

func (o *owner) add(entry Entry) (err error) {
	o.variants = append(o.variants, entry.Item)
	if !entry.Template {
		return nil
	}
	o.decoders = append(o.decoders, &decoder{template: o, normalize: entry.Normalize})
	if o.pattern == nil {
		o.pattern, err = uripattern.Parse(entry.Text)
	}
	return err
}

// Declared returns the items with that very URI or template.
func (r *Router) Declared(text string) []int {
	if o := r.byText[text]; o != nil {
		return o.variants
	}
	return nil
}

// Route returns what serves a URI: a resource with that URI, however it is
// escaped, or else the narrowest template that matches.
func (r *Router) Route(uri string) Route {
	if len(uri) > MaxLength {
		return Route{Err: ErrTooLong}
	}
	if o := r.byText[uri]; o != nil && o.pattern == nil {
		return Route{Variants: o.variants}
	}
	x := r.index()
	text := unescape(uri)
	if o := x.resources[text.plain]; o != nil {
		return Route{Variants: o.variants}
	}

	alike := byRank(x.appendAlike(make([]*owner, 0, 4), text))
	for _, o := range alike {
		if o.pattern == nil {
			continue
		}
		values, err := o.pattern.Read(uri)
		if errors.Is(err, uripattern.ErrMismatch) {
			continue
		}
		route := Route{Variants: o.variants, Err: err}
		if err == nil {
			route.Variables = encodeValues(o.pattern, values)
			alike = x.appendSameValues(alike, o, text, values, route.Variables)
		}
		route.Guards = guards(alike, o.rank)
		return route
	}
	return Route{Guards: guards(x.appendFolders(alike, text), len(r.owners))}
}

// byRank sorts owners, the narrowest first, and drops those that repeat.
func byRank(owners []*owner) []*owner {
	slices.SortFunc(owners, func(a, b *owner) int { return a.rank - b.rank })
	return slices.Compact(owners)
}

// guards returns the variants of the owners that come before a rank.
func guards(owners []*owner, rank int) [][]int {
	var groups [][]int
	for _, o := range byRank(owners) {
		if o.rank < rank {
			groups = append(groups, o.variants)
		}
	}
	return groups
}

// compare puts resources first, and then templates, the narrowest first.
func (o *owner) compare(other *owner) int {
	switch {
	case o.pattern != nil && other.pattern != nil:
		return o.pattern.Compare(other.pattern)
	case o.pattern != nil:
		return 1
	case other.pattern != nil:
		return -1
	}
	return strings.Compare(o.text, other.text)
}
