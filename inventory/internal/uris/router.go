// Package uris finds the resource or template that serves a URI, and the
// narrower ones that the URI could be taken for. It knows items only by number,
// and leaves to its caller which of them are visible.
//
// The second answer is what keeps a hidden item hidden. Say that docs://hr/pay is
// hidden, and the template docs://{+path} is not. The template must not serve that
// URI, nor docs://hr//pay or docs://hr/x/../pay, for which its handler would read the
// same file. So a [Route] names its guards, which must be visible too.
//
// A URI can be taken for an item's in two ways:
//
//   - Its text is the same once escapes, empty segments, dot segments and further
//     parameters are set aside. An index of tries finds those (index.go, trie.go).
//   - The template that serves it gives its handler the same values, as with 1 and
//     1.0 for an integer (values.go, reservations.go).
//
// What a handler goes on to do with a string, such as ignoring its case, cannot be
// seen from here.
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
	byText    map[string]*address
	addresses []*address
	index     func() *index
}

// An address is a declared URI or template, with the items that share it. Of two
// that match a URI the narrower serves it: docs://hr/{name} before docs://{+path}.
type address struct {
	text        string
	variants    []int
	pattern     *uripattern.Pattern // nil for a resource
	normalizers []*normalizer

	// The index sets these.
	rank     int        // the narrowest is 0
	narrower []*address // those whose own text this template could match
}

// New returns a router for the entries. The error is about a template that is not valid.
func New(entries []Entry) (*Router, error) {
	r := &Router{byText: make(map[string]*address, len(entries))}
	for _, entry := range entries {
		a := r.byText[entry.Text]
		if a == nil {
			a = &address{text: entry.Text}
			r.byText[entry.Text] = a
			r.addresses = append(r.addresses, a)
		}
		if err := a.add(entry); err != nil {
			return nil, fmt.Errorf("template %s: %w", entry.Text, err)
		}
	}
	r.index = sync.OnceValue(func() *index { return newIndex(r.addresses) })
	return r, nil
}

func (a *address) add(entry Entry) (err error) {
	a.variants = append(a.variants, entry.Item)
	if !entry.Template {
		return nil
	}
	a.normalizers = append(a.normalizers, &normalizer{template: a, normalize: entry.Normalize})
	if a.pattern == nil {
		a.pattern, err = uripattern.Parse(entry.Text)
	}
	return err
}

// Declared returns the items with that very URI or template.
func (r *Router) Declared(text string) []int {
	if a := r.byText[text]; a != nil {
		return a.variants
	}
	return nil
}

// Route returns what serves a URI: a resource with that URI, however it is
// escaped, or else the narrowest template that matches. Nothing serves it if
// ".." would lead out of one of that template's variables.
func (r *Router) Route(uri string) Route {
	if len(uri) > MaxLength {
		return Route{Err: ErrTooLong}
	}
	if a := r.byText[uri]; a != nil && a.pattern == nil {
		return Route{Variants: a.variants}
	}
	x := r.index()
	text := unescape(uri)
	if a := x.resources[text.plain]; a != nil {
		return Route{Variants: a.variants}
	}

	alike := byRank(x.appendAlike(make([]*address, 0, 4), text))
	for _, a := range alike {
		if a.pattern == nil {
			continue
		}
		values, err := a.pattern.Read(uri)
		if errors.Is(err, uripattern.ErrMismatch) {
			continue
		}
		route := Route{Variants: a.variants, Err: err}
		if err == nil {
			route.Variables = encodeValues(a.pattern, values)
			alike = x.appendSameValues(alike, a, text, values, route.Variables)
			if climbsOut(a.pattern, values) {
				break // it is answered as a hidden URI is, or the answer would show which those are
			}
		}
		route.Guards = guards(alike, a.rank)
		return route
	}
	return Route{Guards: guards(x.appendFolders(alike, text), len(r.addresses))}
}

// byRank sorts addresses, the narrowest first, and drops those that repeat.
func byRank(addresses []*address) []*address {
	slices.SortFunc(addresses, func(a, b *address) int { return a.rank - b.rank })
	return slices.Compact(addresses)
}

// guards returns the variants of the addresses that come before a rank.
func guards(addresses []*address, rank int) [][]int {
	var groups [][]int
	for _, a := range byRank(addresses) {
		if a.rank < rank {
			groups = append(groups, a.variants)
		}
	}
	return groups
}

// compare puts resources first, and then templates, the narrowest first.
func (a *address) compare(other *address) int {
	switch {
	case a.pattern != nil && other.pattern != nil:
		return a.pattern.Compare(other.pattern)
	case a.pattern != nil:
		return 1
	case other.pattern != nil:
		return -1
	}
	return strings.Compare(a.text, other.text)
}
