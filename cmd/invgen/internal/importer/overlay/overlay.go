// Package overlay applies an OpenAPI Overlay, of version 1.0 or 1.1, to a document.
package overlay

import (
	"slices"
	"strings"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/internal/suggest"
)

// Apply reads an overlay, and applies its actions to the document in order.
// It returns the actions whose target matched nothing, which the standard allows.
func Apply(doc *document.Document, name string, content []byte) (idle []*schema.Node, err error) {
	overlay, err := doc.Attach(name, content)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(overlay.Get("overlay").Text(), "1.") {
		return nil, doc.Problemf(overlay, `this is not an OpenAPI Overlay, which has a line such as "overlay: 1.0.0"`)
	}
	actions := overlay.Get("actions").Elements()
	if len(actions) == 0 {
		return nil, doc.Problemf(overlay, `the overlay has no list of "actions"`)
	}
	converted := plainValues{}
	for _, node := range actions {
		a := action{doc: doc, node: node, plain: converted.of(doc.Root)}
		matched, err := a.apply()
		if err != nil {
			return nil, err
		}
		if !matched {
			idle = append(idle, node)
		}
	}
	return idle, nil
}

// An action is one change to a document.
type action struct {
	doc  *document.Document
	node *schema.Node
	// plain is the document as JSONPath takes it.
	plain any
	// update is merged into each target. If it is nil, the targets are removed.
	update *schema.Node
}

func (a *action) apply() (matched bool, err error) {
	if err := a.readChange(); err != nil {
		return false, err
	}
	paths, err := a.find("target")
	if err != nil || len(paths) == 0 {
		return false, err
	}
	root, err := a.rewrite(a.doc.Root, paths)
	if err != nil {
		return false, err
	}
	if root == nil {
		return false, a.doc.Problemf(a.node, "the action would remove the whole document")
	}
	a.doc.Root = root
	return true, nil
}

var actionKeys = []string{"target", "description", "update", "copy", "remove"}

func (a *action) readChange() error {
	for _, member := range a.node.Members() {
		if !slices.Contains(actionKeys, member.Name) && !strings.HasPrefix(member.Name, "x-") {
			return a.doc.Problemf(member.Value, "an action has no %q%s", member.Name, suggest.Hint(member.Name, actionKeys))
		}
	}
	switch {
	case a.node.Get("remove").Kind() == 't':
	case a.node.Get("update") != nil:
		a.update = a.node.Get("update")
	case a.node.Get("copy") != nil:
		paths, err := a.find("copy")
		if err != nil {
			return err
		}
		if len(paths) != 1 {
			return a.doc.Problemf(a.node.Get("copy"), "copy must select one value, and selects %d", len(paths))
		}
		a.update = a.doc.Root.Resolve("#" + strings.ReplaceAll(paths[0].Pointer(), "%", "%25"))
		return a.doc.Admit(a.node, a.update)
	default:
		return a.doc.Problemf(a.node, `an action needs "update", "copy" or "remove: true"`)
	}
	return nil
}

// find returns the paths of what the JSONPath under one of the action's keys selects.
func (a *action) find(key string) ([]spec.NormalizedPath, error) {
	expression := a.node.Get(key)
	if expression.Kind() != '"' {
		return nil, a.doc.Problemf(a.node, "the action needs a JSONPath as its %q", key)
	}
	query, err := jsonpath.Parse(expression.Text())
	if err != nil {
		return nil, a.doc.Problemf(expression, "%v; a name with a slash or a hyphen is written as in $.paths['/pets']", err)
	}
	// The order of members is lost on the way, so sorting keeps errors the same on every run.
	located := query.SelectLocated(a.plain)
	located.Sort()
	return slices.Collect(located.Paths()), nil
}

// plainValues remembers objects and arrays as encoding/json would decode them. An action
// leaves most of a document as it was, and a copy or an alias shares its original's values.
type plainValues map[*schema.Node]any

func (known plainValues) of(value *schema.Node) any {
	if plain, ok := known[value]; ok {
		return plain
	}
	switch value.Kind() {
	case '{':
		object := make(map[string]any, len(value.Members()))
		for _, member := range value.Members() {
			object[member.Name] = known.of(member.Value)
		}
		known[value] = object
		return object
	case '[':
		array := make([]any, len(value.Elements()))
		for i, element := range value.Elements() {
			array[i] = known.of(element)
		}
		known[value] = array
		return array
	case '"':
		return value.Text()
	case 't', 'f':
		return value.Kind() == 't'
	}
	if exact := value.Number(); exact != nil {
		number, _ := exact.Float64()
		return number
	}
	return nil
}

// rewrite returns a value with the action applied at some paths from it, or nil if it is removed.
func (a *action) rewrite(value *schema.Node, paths []spec.NormalizedPath) (*schema.Node, error) {
	isTarget := false
	below := map[spec.NormalSelector][]spec.NormalizedPath{}
	for _, path := range paths {
		if len(path) == 0 {
			isTarget = true
		} else {
			below[path[0]] = append(below[path[0]], path[1:])
		}
	}
	if isTarget && a.update == nil {
		return nil, nil
	}
	var err error
	if len(below) > 0 {
		value, err = a.rewriteChildren(value, below)
	}
	if !isTarget || err != nil {
		return value, err
	}
	if err := a.doc.Admit(a.node, a.update); err != nil {
		return nil, err
	}
	if value.Kind() == '[' && a.update.Kind() != '[' {
		return a.merge(value, schema.Array(a.update))
	}
	return a.merge(value, a.update)
}

func (a *action) rewriteChildren(parent *schema.Node, below map[spec.NormalSelector][]spec.NormalizedPath) (*schema.Node, error) {
	var (
		members  []schema.Member
		elements []*schema.Node
	)
	for _, member := range parent.Members() {
		value, err := a.rewrite(member.Value, below[spec.Name(member.Name)])
		if err != nil {
			return nil, err
		}
		if value != nil {
			members = append(members, schema.Member{Name: member.Name, Value: value})
		}
	}
	for i, element := range parent.Elements() {
		value, err := a.rewrite(element, below[spec.Index(i)])
		if err != nil {
			return nil, err
		}
		if value != nil {
			elements = append(elements, value)
		}
	}
	if parent.Kind() == '[' {
		return a.doc.Derive(schema.Array(elements...), parent), nil
	}
	return a.doc.Derive(schema.Object(members...), parent), nil
}

// merge joins objects member by member, appends to an array, and replaces a scalar.
func (a *action) merge(target, update *schema.Node) (*schema.Node, error) {
	switch {
	case target.Kind() == 0 || target.Kind() == 'n':
		return update, nil
	case kindOf(target) != kindOf(update):
		return nil, a.doc.Problemf(update, "%s cannot be merged into %s", kindOf(update), kindOf(target))
	case target.Kind() == '[':
		return a.doc.Derive(schema.Array(slices.Concat(target.Elements(), update.Elements())...), target), nil
	case target.Kind() != '{':
		return update, nil
	}
	for _, member := range update.Members() {
		merged, err := a.merge(target.Get(member.Name), member.Value)
		if err != nil {
			return nil, err
		}
		target = a.doc.With(target, member.Name, merged)
	}
	return target, nil
}

func kindOf(value *schema.Node) string {
	switch value.Kind() {
	case '{':
		return "an object"
	case '[':
		return "an array"
	}
	return "a scalar"
}
