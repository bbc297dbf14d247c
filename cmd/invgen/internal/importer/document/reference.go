package document

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/schema"
)

// Resolve returns the value that a reference leads to. The reference is the string under a "$ref".
func (d *Document) Resolve(reference *schema.Node) (*schema.Node, error) {
	from := d.files[d.originOf(reference).file.path]
	if target := cmp.Or(d.byID(d.current(from), reference), d.byID(d.Root, reference)); target != nil {
		return target, nil
	}
	address, fragment, _ := strings.Cut(reference.Text(), "#")
	root, err := d.rootOf(reference, from, address)
	if err != nil {
		return nil, err
	}
	return d.find(reference, root, fragment)
}

// ResolveWithin is [Document.Resolve] for a schema that stands alone inside the document, as a tool's does.
func (d *Document) ResolveWithin(root, reference *schema.Node) (*schema.Node, error) {
	if target := d.byID(root, reference); target != nil {
		return target, nil
	}
	address, fragment, _ := strings.Cut(reference.Text(), "#")
	if address != "" {
		return nil, d.Problemf(reference, "the reference %q leads out of the schema", reference.Text())
	}
	return d.find(reference, root, fragment)
}

// byID returns what a reference leads to in a schema that has an $id, below a root, or else nil. Inside such
// a schema, "#/$defs/a" is its own. Many documents mean their own root by "#" all the same, so a miss is no error.
func (d *Document) byID(root, reference *schema.Node) *schema.Node {
	address, fragment, _ := strings.Cut(reference.Text(), "#")
	base, hasID := d.baseOf(reference)
	target, err := base.Parse(address)
	if err != nil || address == "" && !hasID {
		return nil
	}
	identified := d.anchorsOf(root)[target.String()]
	if identified == nil {
		return nil
	}
	found, _ := d.find(reference, identified, fragment)
	return found
}

// baseOf returns the URI that references at a value start from: its file's, as changed by each $id on the way to it.
func (d *Document) baseOf(value *schema.Node) (base *url.URL, hasID bool) {
	var ids []string
	from := d.originOf(value).file
	for ; value != nil; value = d.originOf(value).parent {
		if id, _, _ := strings.Cut(Text(value.Get("$id")), "#"); id != "" {
			ids = append(ids, id)
		}
	}
	base = &url.URL{Path: "/" + strings.TrimPrefix(filepath.ToSlash(from.path), "/")}
	for _, id := range slices.Backward(ids) {
		if next, err := base.Parse(id); err == nil {
			base = next
		}
	}
	return base, ids != nil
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
func (d *Document) rootOf(reference *schema.Node, from *file, address string) (*schema.Node, error) {
	if address == "" {
		return d.current(from), nil
	}
	parsed, err := url.Parse(strings.ReplaceAll(address, `\`, "/"))
	if err != nil {
		return nil, d.Problemf(reference, "the reference %q is not a valid URI", reference.Text())
	}
	if parsed.Scheme != "" || parsed.Host != "" {
		return nil, d.Problemf(reference, "the reference %q is a URL, and invgen fetches nothing; save that file in the document's folder, and refer to it there", reference.Text())
	}
	if path.IsAbs(parsed.Path) {
		return nil, d.Problemf(reference, "the reference %q is an absolute path; write it from the file that it is in", reference.Text())
	}
	target := filepath.Join(filepath.Dir(from.path), filepath.FromSlash(parsed.Path))
	if !isUnder(d.folder, target) {
		return nil, d.Problemf(reference, "the reference %q leads outside the document's folder; give --root a folder that holds both files, such as %s", reference.Text(), d.folderWith(target))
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

// folderWith returns the name of the nearest folder that holds both the document's, and a file.
func (d *Document) folderWith(path string) string {
	folder := d.folder
	for !isUnder(folder, path) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	return d.nameOf(folder)
}

// current returns a file's root, as overlays have left it.
func (d *Document) current(f *file) *schema.Node {
	if f == d.main {
		return d.Root
	}
	return f.root
}

// anchorsOf returns the schemas below a root that have a name: each by the URI of its $id, or by "#" and its $anchor.
func (d *Document) anchorsOf(root *schema.Node) map[string]*schema.Node {
	if known := d.anchors[root]; known != nil {
		return known
	}
	anchors := map[string]*schema.Node{}
	visit(root, func(value *schema.Node) {
		if id := Text(value.Get("$id")); strings.HasPrefix(id, "#") { // an anchor, as the drafts before 2019 write it
			anchors[id] = value
		} else if id != "" {
			base, _ := d.baseOf(value)
			anchors[base.String()] = value
		}
		if anchor := value.Get("$anchor"); anchor.Kind() == '"' {
			anchors["#"+anchor.Text()] = value
		}
	})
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
