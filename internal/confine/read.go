package confine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/invgen/invgen/internal/schema"
)

// A few references can stand for any number of places. Past the first limit,
// only those that lead to a confined name are followed. Past the second, none is.
const (
	enoughPlaces = 2_000
	maxPlaces    = 50_000
)

// A reader turns a schema into places.
type reader struct {
	root         *schema.Node
	names        names
	keepsSources bool

	references *schema.References // made when the first is met
	following  []*schema.Node     // the targets that are being read
	reaches    map[*schema.Node]bool
	places     int
	err        error
}

// readPlaces returns the place of all the arguments. The text of an error follows "its schema".
func readPlaces(root *schema.Node, n names, keepsSources bool) (*place, error) {
	r := reader{root: root, names: n, keepsSources: keepsSources, following: []*schema.Node{root}}
	p := r.read(root)
	return p, r.err
}

func (r *reader) read(node *schema.Node) *place {
	r.places++
	p := &place{takes: kindsOf(node), defaultHasName: r.hasName(node.Get("default"))}
	for _, keyword := range []string{"$ref", "$dynamicRef"} {
		if node.Get(keyword) == nil {
			continue
		}
		target := r.follow(node, keyword)
		if r.references.RefIsAll {
			return target
		}
		p.merge(target, both)
	}
	p.merge(r.readParts(node), both)
	for _, part := range node.Get("allOf").Elements() {
		p.merge(r.read(part), both)
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if union := r.union(node.Get(keyword).Elements()); union != nil {
			p.merge(union, both)
		}
	}
	// A schema that applies under a condition is one branch, and the other takes anything.
	for _, conditional := range schemasOf(node, "then", "else", "dependentSchemas", "dependencies") {
		p.merge(r.union([]*schema.Node{conditional, schema.Object()}), both)
	}
	return p
}

// readParts reads what a schema says of an object's members and of a list's items.
func (r *reader) readParts(node *schema.Node) *place {
	p := &place{takes: anyKind}
	for _, property := range node.Get("properties").Members() {
		if property.Value.Kind() == 'f' {
			continue // a name that is forbidden
		}
		member := r.read(property.Value)
		member.name = property.Name
		member.renamedFrom = renamedFrom(property.Value.Get("description").Text())
		if r.keepsSources {
			member.sources = []source{{node, property.Value}}
		}
		p.members = append(p.members, member)
	}
	p.others = r.union(schemasOf(node, "additionalProperties", "patternProperties", "unevaluatedProperties"))
	p.items = r.union(schemasOf(node, "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"))
	return p
}

// union returns nil if there are no branches.
func (r *reader) union(branches []*schema.Node) (p *place) {
	for _, branch := range branches {
		if p == nil {
			p = r.read(branch)
		} else {
			p.merge(r.read(branch), either)
		}
	}
	return p
}

// schemasOf returns the schemas that some keywords hold, less those that are empty or a boolean.
func schemasOf(node *schema.Node, keywords ...string) (schemas []*schema.Node) {
	for _, keyword := range keywords {
		switch value := node.Get(keyword); {
		case slices.Contains(schema.SchemaMapKeywords, keyword):
			for _, member := range value.Members() {
				schemas = append(schemas, member.Value)
			}
		case value.Kind() == '[':
			schemas = append(schemas, value.Elements()...)
		case value != nil:
			schemas = append(schemas, value)
		}
	}
	return slices.DeleteFunc(schemas, func(s *schema.Node) bool { return len(s.Members()) == 0 })
}

func kindsOf(node *schema.Node) (takes kinds) {
	types := node.Get("type")
	if types == nil && node.Kind() != 'f' {
		return anyKind
	}
	for _, name := range types.Strings() {
		takes |= kindOfType[name]
	}
	return takes
}

// follow reads the target of a reference. One that is not read counts as
// untyped, where every key is still checked.
func (r *reader) follow(from *schema.Node, keyword string) *place {
	if r.references == nil {
		r.references, r.reaches = schema.NewReferences(r.root), map[*schema.Node]bool{}
	}
	target, err := r.references.Target(from, keyword)
	recurs := slices.Contains(r.following, target)
	switch {
	case err != nil:
		r.err = fmt.Errorf("has a %s that %w", keyword, err)
	case (recurs || r.places > enoughPlaces) && !r.reachesName(target):
	case recurs:
		r.err = errors.New("repeats without end what may be a confined argument, so no call could give them all")
	case r.places > maxPlaces:
		r.err = fmt.Errorf("has more than %d places once its references are followed", maxPlaces)
	default:
		r.following = append(r.following, target)
		p := r.read(target)
		r.following = r.following[:len(r.following)-1]
		return p
	}
	return &place{takes: anyKind}
}

// reachesName reports whether a schema, or one that it refers to, has a property
// that is or looks like a confined one, or such a key in a default.
func (r *reader) reachesName(start *schema.Node) bool {
	if reaches, known := r.reaches[start]; known {
		return reaches
	}
	queue, seen := []*schema.Node{start}, map[*schema.Node]bool{start: true}
	for ; len(queue) > 0; queue = queue[1:] {
		for at := range queue[0].Walk() {
			if at.Keyword == "properties" && r.names.resemble([]byte(at.Name)) || r.hasName(at.Node.Get("default")) {
				r.reaches[start] = true
				return true
			}
			for _, keyword := range []string{"$ref", "$dynamicRef"} {
				if at.Node.Get(keyword) == nil {
					continue
				}
				if target, err := r.references.Target(at.Node, keyword); err == nil && !seen[target] {
					queue, seen[target] = append(queue, target), true
				}
			}
		}
	}
	for node := range seen {
		r.reaches[node] = false
	}
	return false
}

// hasName reports whether a JSON value has a key that is, or looks like, a confined name.
func (r *reader) hasName(value *schema.Node) bool {
	return slices.ContainsFunc(value.Elements(), r.hasName) || slices.ContainsFunc(value.Members(), func(member schema.Member) bool {
		return r.names.resemble([]byte(member.Name)) || r.hasName(member.Value)
	})
}
