package document

import (
	"errors"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/schema"
)

// Resolve returns the value that a reference leads to. The reference is the string under a "$ref".
func (d *Document) Resolve(reference *schema.Node) (*schema.Node, error) {
	address, fragment, _ := strings.Cut(reference.Text(), "#")
	root, err := d.rootOf(reference, address)
	if err != nil {
		return nil, err
	}
	return d.find(reference, root, fragment)
}

// ResolveWithin is [Document.Resolve] for a schema that stands alone inside the document, as a tool's does.
func (d *Document) ResolveWithin(root, reference *schema.Node) (*schema.Node, error) {
	address, fragment, _ := strings.Cut(reference.Text(), "#")
	if address != "" {
		if root = d.anchorsOf(root)[address]; root == nil {
			return nil, d.Problemf(reference, "the reference %q leads out of the schema", reference.Text())
		}
	}
	return d.find(reference, root, fragment)
}

func (d *Document) find(reference, root *schema.Node, fragment string) (*schema.Node, error) {
	target := root.Resolve("#" + fragment)
	if target == nil { // the pointer may hold a percent sign that was not escaped
		target = root.Resolve("#" + strings.ReplaceAll(fragment, "%", "%25"))
	}
	if target == nil {
		target = d.anchorsOf(root)["#"+fragment]
	}
	if target == nil {
		return nil, d.Problemf(reference, "the reference %q leads to nothing", reference.Text())
	}
	return target, nil
}

// rootOf returns the value that the part of a reference before its "#" stands for.
func (d *Document) rootOf(reference *schema.Node, address string) (*schema.Node, error) {
	from := d.originOf(reference).file.path
	if address == "" {
		return d.current(d.files[from]), nil
	}
	if identified := d.anchorsOf(d.current(d.files[from]))[address]; identified != nil {
		return identified, nil
	}
	parsed, err := url.Parse(strings.ReplaceAll(address, `\`, "/"))
	if err != nil {
		return nil, d.Problemf(reference, "the reference %q is not a valid URI", reference.Text())
	}
	if parsed.Scheme != "" || parsed.Host != "" {
		return nil, d.Problemf(reference, "the reference %q is a URL, and invgen fetches nothing; save that file in the document's folder, and refer to it there", reference.Text())
	}
	target := path.Join(path.Dir(from), parsed.Path)
	if path.IsAbs(parsed.Path) || !fs.ValidPath(target) {
		return nil, d.Problemf(reference, "the reference %q leads outside the document's folder", reference.Text())
	}
	loaded, err := d.load(target)
	if _, hasPlace := errors.AsType[*Problem](err); hasPlace {
		return nil, err
	}
	if err != nil {
		return nil, d.Problemf(reference, "cannot read %q: %v", address, err)
	}
	return d.current(loaded), nil
}

// current returns a file's root, as overlays have left it.
func (d *Document) current(f *file) *schema.Node {
	if f == d.main {
		return d.Root
	}
	return f.root
}

// anchorsOf returns the schemas below a root that have a name: each by its $id, or by "#" and its $anchor.
func (d *Document) anchorsOf(root *schema.Node) map[string]*schema.Node {
	if known := d.anchors[root]; known != nil {
		return known
	}
	anchors := map[string]*schema.Node{}
	var visit func(*schema.Node)
	visit = func(value *schema.Node) {
		if id := value.Get("$id"); id.Kind() == '"' {
			anchors[strings.TrimSuffix(id.Text(), "#")] = value
		}
		if anchor := value.Get("$anchor"); anchor.Kind() == '"' {
			anchors["#"+anchor.Text()] = value
		}
		for _, member := range value.Members() {
			visit(member.Value)
		}
		for _, element := range value.Elements() {
			visit(element)
		}
	}
	visit(root)
	d.anchors[root] = anchors
	return anchors
}

// Follow returns an object that is not a schema, such as a parameter, or else what its
// chain of references leads to. Members beside a "$ref" take the place of the target's.
func (d *Document) Follow(value *schema.Node) (*schema.Node, error) {
	var chain []*schema.Node
	for value.Get("$ref").Kind() == '"' {
		if slices.Contains(chain, value) {
			return nil, d.Cycle(chain)
		}
		if chain = append(chain, value); len(chain) > MaxDepth {
			return nil, d.Problemf(chain[0], "more than %d references follow one another", MaxDepth)
		}
		var err error
		if value, err = d.Resolve(value.Get("$ref")); err != nil {
			return nil, err
		}
	}
	for _, link := range slices.Backward(chain) {
		for _, member := range link.Members() {
			if member.Name != "$ref" {
				value = d.With(value, member.Name, member.Value)
			}
		}
	}
	return value, nil
}

// Cycle returns the problem of a chain of objects, each with a "$ref", whose last refers back to an earlier one.
func (d *Document) Cycle(chain []*schema.Node) *Problem {
	steps := make([]string, len(chain))
	for i, link := range chain {
		steps[i] = link.Get("$ref").Text()
	}
	return d.Problemf(chain[len(chain)-1].Get("$ref"), "the references make a cycle: %s", strings.Join(steps, " -> "))
}

// With returns a copy of an object in which one member is replaced or added.
func (d *Document) With(object *schema.Node, name string, value *schema.Node) *schema.Node {
	members := slices.Clone(object.Members())
	if i := slices.IndexFunc(members, func(m schema.Member) bool { return m.Name == name }); i >= 0 {
		members[i].Value = value
	} else {
		members = append(members, schema.Member{Name: name, Value: value})
	}
	return d.Derive(schema.Object(members...), object)
}
