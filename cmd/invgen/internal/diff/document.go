package diff

import (
	"maps"
	"slices"

	"github.com/invgen/invgen/internal/schema"
)

const (
	baseSteps    = 20_000
	stepsPerByte = 10
	maxNesting   = 1000 // of schemas in schemas, through references too
)

// A budget bounds the work on two schemas, since unions and references can
// describe exponentially many shapes. Once it is spent, no verdict stands.
type budget struct{ left int }

func (b *budget) spend(steps int) bool {
	b.left -= 1 + steps
	return b.left >= 0
}

// descend spends a step, or everything if the depth is too great.
func (b *budget) descend(depth int) bool {
	if depth > maxNesting {
		b.left = 0
	}
	return b.spend(0)
}

// A document is one side's schema, with the shapes found in it so far.
type document struct {
	root         *schema.Node
	budget       *budget
	expanded     map[*schema.Node][]shape
	expanding    map[*schema.Node]bool
	conjunctions map[[2]*schema.Node]*schema.Node
}

func newDocument(root *schema.Node, b *budget) *document {
	return &document{
		root:         root,
		budget:       b,
		expanded:     map[*schema.Node][]shape{},
		expanding:    map[*schema.Node]bool{},
		conjunctions: map[[2]*schema.Node]*schema.Node{},
	}
}

// allOf returns a schema for what fits both. The same two give the same node,
// which is how a cycle through one is noticed.
func (d *document) allOf(a, b *schema.Node) *schema.Node {
	switch {
	case a == nil || a == b || b.Kind() == 'f':
		return b
	case b == nil || a.Kind() == 'f':
		return a
	}
	key := [2]*schema.Node{a, b}
	if d.conjunctions[key] == nil {
		d.conjunctions[key] = schema.Object(schema.Member{Name: "allOf", Value: schema.Array(a, b)})
	}
	return d.conjunctions[key]
}

// definition returns the target of a schema that is nothing but a $ref, or else the schema.
func (d *document) definition(node *schema.Node) *schema.Node {
	if target := d.root.Resolve(node.Get("$ref").Text()); target != nil && len(node.Members()) == 1 {
		return target
	}
	return node
}

// shapes returns what a schema allows. A nil schema allows everything.
func (d *document) shapes(node *schema.Node) []shape {
	if shapes, ok := d.expanded[node]; ok {
		return shapes
	}
	if node.Kind() == 'f' || !d.budget.descend(len(d.expanding)) {
		return nil
	}
	d.expanding[node] = true
	defer delete(d.expanding, node)

	shapes := ownShapes(node)
	if ref := node.Get("$ref"); ref != nil {
		if target := d.root.Resolve(ref.Text()); target != nil && !d.expanding[target] {
			shapes = d.product(shapes, d.shapes(target))
		} else {
			shapes = withOpaque(shapes, "$ref", ref)
		}
	}
	for _, part := range node.Get("allOf").Elements() {
		shapes = d.product(shapes, d.shapes(part))
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		union := node.Get(keyword)
		if union == nil {
			continue
		}
		var branches [][]shape
		for _, branch := range union.Elements() {
			branches = append(branches, d.shapes(branch))
		}
		shapes = d.product(shapes, mergeValues(slices.Concat(branches...)))
		// oneOf refuses a value that fits two branches, so it is a plain union only if none can.
		if keyword == "oneOf" && !d.disjoint(branches) {
			shapes = withOpaque(shapes, keyword, union)
		}
	}
	d.expanded[node] = shapes
	return shapes
}

func (d *document) product(as, bs []shape) []shape {
	var shapes []shape
	for _, a := range as {
		for _, b := range bs {
			if !d.budget.spend(0) {
				return nil
			}
			if both, possible := d.intersect(a, b); possible {
				shapes = append(shapes, both)
			}
		}
	}
	return shapes
}

func withOpaque(shapes []shape, keyword string, value *schema.Node) []shape {
	for i := range shapes {
		shapes[i].opaque = maps.Clone(shapes[i].opaque)
		shapes[i].addOpaque(keyword, value)
	}
	return shapes
}

// mergeValues makes one enum of a union of constants.
func mergeValues(union []shape) []shape {
	var merged []shape
	at := map[string]int{}
	for _, s := range union {
		i, seen := at[s.kind]
		switch {
		case !s.onlyValues():
			merged = append(merged, s)
		case seen:
			merged[i].values = append(merged[i].values, s.values...)
		default:
			at[s.kind], s.values = len(merged), slices.Clone(s.values)
			merged = append(merged, s)
		}
	}
	return merged
}

// disjoint reports whether it is certain that no value fits two of the branches.
func (d *document) disjoint(branches [][]shape) bool {
	if areDistinctValues(slices.Concat(branches...)) {
		return true // a long list of constants, without comparing each pair
	}
	for i, branch := range branches {
		for _, other := range branches[:i] {
			for _, a := range branch {
				if !d.budget.spend(len(other)) || slices.ContainsFunc(other, func(b shape) bool { return !d.apart(a, b) }) {
					return false
				}
			}
		}
	}
	return true
}

func areDistinctValues(shapes []shape) bool {
	seen := map[string]bool{}
	for _, s := range shapes {
		if !s.onlyValues() {
			return false
		}
		for _, value := range s.values {
			if seen[value.Key()] {
				return false
			}
			seen[value.Key()] = true
		}
	}
	return true
}

// apart tells two shapes apart by their types, their values or a required property's.
func (d *document) apart(a, b shape) bool {
	both, possible := d.intersect(a, b)
	return !possible || slices.ContainsFunc(both.required, func(name string) bool {
		first, second := a.property(name), b.property(name)
		return !d.expanding[first] && !d.expanding[second] && len(d.product(d.shapes(first), d.shapes(second))) == 0
	})
}

// annotations returns the keywords that describe a schema without limiting it,
// with those of the definition that it refers to.
func (d *document) annotations(node *schema.Node) map[string]*schema.Node {
	found := map[string]*schema.Node{}
	sources := slices.Concat(node.Get("anyOf").Elements(), node.Get("oneOf").Elements(), node.Get("allOf").Elements(), []*schema.Node{node})
	for _, source := range sources {
		for _, holder := range []*schema.Node{d.root.Resolve(source.Get("$ref").Text()), source} {
			for _, annotation := range annotationKeywords {
				if value := holder.Get(annotation.keyword); value != nil && value.Kind() != 'n' {
					found[annotation.keyword] = value
				}
			}
		}
	}
	return found
}
