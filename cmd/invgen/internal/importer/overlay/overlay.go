// Package overlay applies an OpenAPI Overlay, of version 1.0 or 1.1, to a document.
package overlay

import (
	"slices"
	"strings"

	"github.com/theory/jsonpath/spec"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/openapi"
	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/internal/suggest"
)

// An Outcome is what one action did.
type Outcome struct {
	Action *schema.Node
	// Before and After are the document's root. They are the same if the target matched nothing, which the standard allows.
	Before, After *schema.Node
	Extended      []Extension
}

// An Extension is a member inside a target whose list had elements, and to which the update has added its own.
type Extension struct {
	Name          string
	Before, Added *schema.Node
}

// Apply reads an overlay, and applies its actions to the document in order.
// It passes the outcome of each to check, and stops at the first error.
func Apply(doc *document.Document, name string, content []byte, check func(Outcome) error) error {
	overlay, err := doc.ReadOverlay(name, content)
	if err != nil {
		return err
	}
	if !strings.HasPrefix(overlay.Get("overlay").Text(), "1.") {
		return doc.Problemf(overlay, `this is not an OpenAPI Overlay, which has a line such as "overlay: 1.0.0"`)
	}
	for _, member := range overlay.Members() {
		if slices.Contains(changeKeys, member.Name) || openapi.LooksLikeExtension(member.Name) || member.Name == "security" {
			return doc.Problemf(member.Value, "%q has no effect outside an action; indent it", member.Name)
		}
	}
	actions := overlay.Get("actions").Elements()
	if len(actions) == 0 {
		return doc.Problemf(overlay, `the overlay has no list of "actions"`)
	}
	shared := &editor{doc: doc, plain: plainValues{}, made: map[*schema.Node]bool{}}
	for _, node := range actions {
		a, before := action{editor: shared, node: node}, doc.Root
		if err := a.apply(); err != nil {
			return err
		}
		if err := check(Outcome{node, before, doc.Root, a.extended}); err != nil {
			return err
		}
	}
	return nil
}

// An editor is what the actions of one overlay share.
type editor struct {
	doc *document.Document
	// plain holds the document as JSONPath takes it.
	plain plainValues
	made  map[*schema.Node]bool
}

// replace puts a new object or array in the place of an old one. Each action copies
// all that lie above its targets, so nothing may hold on to the earlier copies.
func (e *editor) replace(old, value *schema.Node) *schema.Node {
	e.made[e.doc.Derive(value, old)] = true
	if e.made[old] {
		e.doc.Forget(old)
	}
	delete(e.made, old)
	delete(e.plain, old)
	return value
}

// An action is one change to a document.
type action struct {
	*editor
	node *schema.Node
	// update is merged into each target. If it is nil, the targets are removed.
	update   *schema.Node
	extended []Extension
}

func (a *action) apply() error {
	if err := a.readChange(); err != nil {
		return err
	}
	paths, err := a.find("target")
	if err != nil || len(paths) == 0 {
		return err
	}
	root, err := a.rewrite(a.doc.Root, paths)
	if err != nil {
		return err
	}
	if root == nil {
		return a.doc.Problemf(a.node, "the action would remove the whole document")
	}
	a.doc.Root = root
	return nil
}

var (
	changeKeys = []string{"target", "update", "copy", "remove"}
	actionKeys = append([]string{"description"}, changeKeys...)
)

// checkMembers refuses an action of which some part would have no effect, as when a line is indented wrongly.
func (a *action) checkMembers() error {
	for _, member := range a.node.Members() {
		if openapi.LooksLikeExtension(member.Name) {
			return a.doc.Problemf(member.Value, `%s has no effect beside "update"; indent it, so that it is inside`, member.Name)
		}
		if !slices.Contains(actionKeys, member.Name) && !strings.HasPrefix(member.Name, "x-") {
			return a.doc.Problemf(member.Value, "an action has no %q%s", member.Name, suggest.Hint(member.Name, actionKeys))
		}
	}
	remove, update := a.node.Get("remove"), a.node.Get("update")
	switch inner := update.Get("remove"); {
	case remove != nil && remove.Kind() != 't' && remove.Kind() != 'f':
		return a.doc.Problemf(remove, "remove must be true or false, not %.60s", remove.JSON())
	case inner.Text() != "": // a property of that name has an object
		return a.doc.Problemf(inner, `"remove" has no effect inside "update"; it belongs beside "target"`)
	case update != nil && a.node.Get("copy") != nil:
		return a.doc.Problemf(a.node, `an action takes "update" or "copy", not both`)
	}
	return nil
}

func (a *action) readChange() error {
	if err := a.checkMembers(); err != nil {
		return err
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
		return a.replace(parent, schema.Array(elements...)), nil
	}
	return a.replace(parent, schema.Object(members...)), nil
}

// merge joins objects member by member, appends to an array, and replaces a scalar.
func (a *action) merge(target, update *schema.Node) (*schema.Node, error) {
	switch {
	case target.Kind() == 'n':
		return update, nil
	case kindOf(target) != kindOf(update):
		return nil, a.doc.Problemf(update, "%s cannot be merged into %s", kindOf(update), kindOf(target))
	case target.Kind() == '[':
		return a.replace(target, schema.Array(slices.Concat(target.Elements(), update.Elements())...)), nil
	case target.Kind() != '{':
		return update, nil
	}
	members := slices.Clone(target.Members())
	for i, member := range members {
		if change := update.Get(member.Name); change != nil {
			if len(member.Value.Elements()) > 0 {
				a.extended = append(a.extended, Extension{member.Name, member.Value, change})
			}
			merged, err := a.merge(member.Value, change)
			if err != nil {
				return nil, err
			}
			members[i].Value = merged
		}
	}
	for _, member := range update.Members() {
		if target.Get(member.Name) == nil {
			members = append(members, member)
		}
	}
	return a.replace(target, schema.Object(members...)), nil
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
