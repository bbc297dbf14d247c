// Package schema holds a JSON Schema as it was written: members in order,
// numbers exact, and keywords of any draft, well formed or not. A validator's
// types keep none of the three.
package schema

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Node is a schema, or any JSON value inside one. A nil Node is an absent
// value, and its methods return zero values.
type Node struct {
	kind     jsontext.Kind
	text     string // a string's value, or any other scalar as written
	elements []*Node
	members  []Member
	byName   map[string]*Node // only in objects too wide to search
}

// A Member is a name and its value in an object.
type Member struct {
	Name  string
	Value *Node
}

const widestSearched = 16

func (n *Node) index() {
	if len(n.members) > widestSearched {
		n.byName = make(map[string]*Node, len(n.members))
		for _, member := range n.members {
			n.byName[member.Name] = member.Value
		}
	}
}

// String returns a JSON string.
func String(text string) *Node { return &Node{kind: '"', text: text} }

// Bool returns a JSON boolean.
func Bool(value bool) *Node {
	return &Node{kind: jsontext.Bool(value).Kind(), text: strconv.FormatBool(value)}
}

// Array returns a JSON array.
func Array(elements ...*Node) *Node { return &Node{kind: '[', elements: elements} }

// Object returns a JSON object.
func Object(members ...Member) *Node {
	node := &Node{kind: '{', members: members}
	node.index()
	return node
}

// Kind returns the kind of the value.
func (n *Node) Kind() jsontext.Kind {
	if n == nil {
		return 0
	}
	return n.kind
}

// Text returns a string's value, or any other scalar as it was written.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.text
}

// Elements returns the elements of an array.
func (n *Node) Elements() []*Node {
	if n == nil {
		return nil
	}
	return n.elements
}

// Members returns the members of an object, in order.
func (n *Node) Members() []Member {
	if n == nil {
		return nil
	}
	return n.members
}

// Get returns the value of an object's member.
func (n *Node) Get(name string) *Node {
	if n != nil && n.byName != nil {
		return n.byName[name]
	}
	for _, member := range n.Members() {
		if member.Name == name {
			return member.Value
		}
	}
	return nil
}

// Strings returns a string, or the strings of an array, as "type" and "required" hold them.
func (n *Node) Strings() []string {
	if n.Kind() == '"' {
		return []string{n.text}
	}
	var texts []string
	for _, element := range n.Elements() {
		texts = append(texts, element.text)
	}
	return texts
}

// Resolve returns the target of a $ref in the schema whose root is n. It
// follows only JSON pointers, and returns nil for anchors and other documents.
func (n *Node) Resolve(ref string) *Node {
	fragment, local := strings.CutPrefix(ref, "#")
	pointer, err := url.PathUnescape(fragment)
	if !local || err != nil || !jsontext.Pointer(pointer).IsValid() {
		return nil
	}
	for token := range jsontext.Pointer(pointer).Tokens() {
		if i, err := strconv.Atoi(token); err == nil && 0 <= i && i < len(n.Elements()) {
			n = n.elements[i]
		} else {
			n = n.Get(token)
		}
	}
	return n
}

// Path extends the path of an object to one of its properties, as in
// "filter.labels". A name that would blur the path is quoted.
func Path(parent, name string) string {
	if name == "" || strings.ContainsAny(name, `.[]*" `) {
		return parent + "[" + strconv.Quote(name) + "]"
	}
	if parent == "" {
		return name
	}
	return parent + "." + name
}

// ElementPath extends the path of an array to its elements.
func ElementPath(parent string) string { return parent + "[]" }

// OthersPath extends the path of an object to the properties that it does not name.
func OthersPath(parent string) string { return strings.TrimPrefix(parent+".*", ".") }
