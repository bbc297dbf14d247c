package schema

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// References finds what the references in a schema lead to, by pointer, anchor
// or $id. It never looks outside the schema.
type References struct {
	// RefIsAll is set for a draft before 2019, in which the keywords beside a $ref mean nothing.
	RefIsAll bool

	root    *Node
	bases   map[*Node]*url.URL
	targets map[string]*Node // by absolute URI
	dynamic map[string]int   // how often each $dynamicAnchor is declared
}

// RefIsAll returns [References.RefIsAll] without indexing the schema.
func RefIsAll(root *Node) bool { return strings.Contains(root.Get("$schema").Text(), "/draft-0") }

// ReferenceTo returns the $ref that leads to a place in the same schema.
func ReferenceTo(place jsontext.Pointer) string {
	return "#" + (&url.URL{Fragment: string(place)}).EscapedFragment()
}

// NewReferences indexes a schema.
func NewReferences(root *Node) *References {
	r := &References{root: root, bases: map[*Node]*url.URL{}, targets: map[string]*Node{}, dynamic: map[string]int{}}
	r.RefIsAll = RefIsAll(root)
	for place := range root.Walk() {
		node := place.Node
		base := &url.URL{Scheme: "schema", Path: "/"}
		if place.Parent != nil {
			base = r.bases[place.Parent.Node]
		}
		name := node.Get("$id").Text()
		if r.RefIsAll && node.Get("$ref") != nil {
			name = ""
		}
		if id, err := base.Parse(name); err == nil {
			r.declare(id.String(), node) // in draft-07, an $id may be an anchor
			id.Fragment, base = "", id
		}
		r.bases[node] = base
		for _, keyword := range []string{"$anchor", "$dynamicAnchor"} {
			if anchor := node.Get(keyword); anchor != nil {
				r.declare(base.String()+"#"+anchor.Text(), node)
			}
		}
		if anchor := node.Get("$dynamicAnchor"); anchor != nil {
			r.dynamic[anchor.Text()]++
		}
	}
	return r
}

func (r *References) declare(uri string, node *Node) {
	if r.targets[uri] == nil {
		r.targets[uri] = node
	}
}

// Target returns the schema that the $ref or $dynamicRef of another leads to.
// The error's text follows the name of the keyword.
func (r *References) Target(from *Node, keyword string) (*Node, error) {
	ref, base := from.Get(keyword).Text(), r.bases[from]
	if base == nil { // a pointer has led under an unknown keyword
		base = r.bases[r.root]
	}
	uri, err := base.Parse(ref)
	if err != nil {
		return nil, fmt.Errorf("is not a valid reference: %q", ref)
	}
	if keyword == "$dynamicRef" && r.dynamic[uri.Fragment] > 1 {
		return nil, errors.New("may lead to one of several schemas, which is not supported")
	}
	address, fragment, _ := strings.Cut(uri.String(), "#")
	document := r.targets[address]
	if document == nil {
		return nil, fmt.Errorf("cannot lead out of the schema, to %q, since clients get only this one", ref)
	}
	if target := r.targets[address+"#"+fragment]; target != nil {
		return target, nil
	}
	if target := document.Resolve("#" + fragment); target != nil {
		return target, nil
	}
	return nil, fmt.Errorf("leads to %q, which the schema does not have", ref)
}

// PointerTo returns the JSON pointer to any value inside the schema. It searches for it.
func (r *References) PointerTo(target *Node) string {
	pointer, _ := r.root.find(target, "")
	return string(pointer)
}

func (n *Node) find(target *Node, at jsontext.Pointer) (jsontext.Pointer, bool) {
	if n == target {
		return at, true
	}
	for i, element := range n.elements {
		if pointer, ok := element.find(target, at.AppendToken(strconv.Itoa(i))); ok {
			return pointer, true
		}
	}
	for _, member := range n.members {
		if pointer, ok := member.Value.find(target, at.AppendToken(member.Name)); ok {
			return pointer, true
		}
	}
	return "", false
}
