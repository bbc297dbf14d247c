package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/internal/suggest"
)

// Real documents are full of members that OpenAPI does not know, and the import passes over them.
// But some members restrict a tool, and to pass over one that is misspelt, indented wrongly or of
// the wrong type would lift the restriction:
//
//	security:
//	  oauth: [admin]   # without its dash, so the operation would get the document's weaker scopes
//
// This file makes those slips errors. One whose value says nothing, such as null or [], loses nothing.

// homes says where each member that restricts a tool belongs.
var homes = map[string]string{
	"security":    "on an operation, or at the top of the document",
	"parameters":  "on an operation or its path",
	"servers":     "on an operation or its path",
	"requestBody": "on an operation",
	"tags":        "on an operation",
	"required":    "on a parameter or a requestBody",
}

// A level is a kind of object in a document, with the keys of homes that are looked for in it.
type level struct {
	// own belong there, and strays arrive there when a line is indented one step too far, or too little.
	own, strays []string
}

var (
	topLevel       = level{own: []string{"security"}}
	sectionLevel   = level{strays: []string{"security"}}
	pathLevel      = level{own: []string{"parameters", "servers"}, strays: []string{"security", "requestBody", "required"}}
	operationLevel = level{own: []string{"security", "parameters", "servers", "requestBody", "tags"}, strays: []string{"required"}}
	inputLevel     = level{own: []string{"required"}, strays: []string{"security", "parameters", "requestBody"}}
	requiredLevel  = level{strays: inputLevel.strays} // an input that no slip can make optional
	contentLevel   = level{strays: []string{"security", "parameters", "required"}}
	responseLevel  = level{strays: []string{"security", "parameters", "requestBody"}}
)

// checkDocument finds the slips that bear on every operation.
func (a *API) checkDocument() error {
	root := a.doc.Root
	errs := []error{a.checkMembers(root, topLevel), a.checkSecurity(root), a.checkExtensions()}
	for _, section := range []string{"info", "components", "paths"} {
		errs = append(errs, a.checkMembers(root.Get(section), sectionLevel))
	}
	return cmp.Or(errs...)
}

// checkOperation finds the slips in one operation and its path. One that is skipped is not checked.
func (a *API) checkOperation(op *Operation) error {
	responses := op.Source.Get("responses")
	errs := []error{
		a.checkMembers(op.item, pathLevel),
		a.checkMembers(op.Source, operationLevel),
		a.checkSecurity(op.Source),
		a.checkNames(op.Source.Get("tags"), "tags"),
		a.checkMembers(responses, responseLevel),
	}
	for _, response := range responses.Members() {
		errs = append(errs, a.checkMembers(response.Value, responseLevel))
	}
	return cmp.Or(errs...)
}

// checkInput finds the slips in a parameter or a request's body.
func (a *API) checkInput(input *schema.Node) error {
	required := input.Get("required")
	if !document.IsTrue(required) && !saysNothing(required) {
		return a.doc.Problemf(required, "required must be true or false, not %.60s", required.JSON())
	}
	if document.IsTrue(required) {
		return a.checkMembers(input, requiredLevel)
	}
	errs := []error{a.checkMembers(input, inputLevel), a.checkMembers(input.Get("content"), contentLevel)}
	for _, media := range input.Get("content").Members() {
		errs = append(errs, a.checkMembers(media.Value, contentLevel))
	}
	return cmp.Or(errs...)
}

func (a *API) checkMembers(object *schema.Node, at level) error {
	for _, member := range object.Members() {
		if isExtension(member.Name) || slices.Contains(at.own, member.Name) || saysNothing(member.Value) {
			continue
		}
		resembles := func(key string) bool { return document.Resembles(member.Name, key) }
		if i := slices.IndexFunc(at.own, resembles); i >= 0 {
			return a.doc.Problemf(member.Value, "OpenAPI has no %q; did you mean %q?", member.Name, at.own[i])
		}
		if i := slices.IndexFunc(at.strays, resembles); i >= 0 {
			return a.doc.Problemf(member.Value, "%q has no effect here; %s belongs %s", member.Name, at.strays[i], homes[at.strays[i]])
		}
	}
	return nil
}

// saysNothing reports whether a value is absent, null, false or empty.
func saysNothing(value *schema.Node) bool {
	return isEmpty(value) || value.Kind() == 'n' || document.IsFalse(value)
}

const securityExample = `as in "- oauth: [read]"`

// checkSecurity finds the slips in the requirements of an operation, or of the whole document.
func (a *API) checkSecurity(owner *schema.Node) error {
	security := owner.Get("security")
	if security.Kind() != '[' && !saysNothing(security) {
		return a.doc.Problemf(security, "security must be a list, with a dash before each alternative, %s", securityExample)
	}
	for _, member := range owner.Members() {
		if security.Kind() == 'n' && member.Value.Kind() == '[' && a.declaredSchemes().Get(member.Name) != nil {
			return a.doc.Problemf(member.Value, "the scheme %q has no effect here; it belongs under security, %s", member.Name, securityExample)
		}
	}
	for _, alternative := range security.Elements() {
		// PHP writes an empty object as [].
		if alternative.Kind() != '{' && alternative.JSON() != "[]" {
			return a.doc.Problemf(alternative, "each alternative of security must name schemes and their scopes, %s", securityExample)
		}
		for _, scheme := range alternative.Members() {
			if err := cmp.Or(a.checkNames(scheme.Value, "scopes"), a.checkScopesCount(scheme)); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkNames takes a list of names, or one without its brackets.
func (a *API) checkNames(list *schema.Node, what string) error {
	isNoName := func(value *schema.Node) bool { return value.Kind() != '"' && value.Kind() != '0' }
	if len(list.Members()) > 0 || slices.ContainsFunc(list.Elements(), isNoName) {
		return a.doc.Problemf(list, "%s must be a list of names, not %.60s", what, list.JSON())
	}
	return nil
}

// checkScopesCount looks at a requirement that lists scopes, which count only if its scheme is OAuth.
func (a *API) checkScopesCount(scheme schema.Member) error {
	declared, err := a.doc.Follow(a.declaredSchemes().Get(scheme.Name))
	if err != nil || saysNothing(scheme.Value) {
		return err
	}
	switch kind := strings.ToLower(declared.Get("type").Text()); {
	case declared == nil && scheme.Value.Kind() != '[':
		return a.doc.Problemf(scheme.Value, "scopes must be a list of names, not %.60s", scheme.Value.JSON())
	case declared == nil, kind == "oauth2", kind == "openidconnect":
	case slices.Contains([]string{"http", "apikey", "basic", "mutualtls"}, kind):
		a.reportf(declared, "the scheme %q is not OAuth, so callers are not asked for the scopes that operations list for it", scheme.Name)
	default:
		return a.doc.Problemf(declared, `operations list scopes for the scheme %q, so its type must be "oauth2" or "openIdConnect"`, scheme.Name)
	}
	return nil
}

// extensions are the members that invgen adds to an operation.
var extensions = []string{AccessExtension, briefExtension}

// LooksLikeExtension reports whether a member's name is one of invgen's, or was meant to be.
func LooksLikeExtension(name string) bool {
	if !strings.Contains(strings.ToLower(name), "in") || len(name) < len("xinvgen") { // most names, at little cost
		return false
	}
	_, isNear := suggest.Nearest(name, extensions)
	return isNear || strings.HasPrefix(suggest.Fold(name), "xinvgen")
}

// checkExtensions finds an extension of invgen's that is misspelt, or is anywhere but on an operation.
func (a *API) checkExtensions() error {
	inUse := map[*schema.Node]bool{} // an operation that a path refers to may be written anywhere
	for _, op := range a.Operations {
		for _, name := range extensions {
			inUse[op.Source.Get(name)] = true
		}
	}
	var check func(value *schema.Node, isOperation bool) error
	check = func(value *schema.Node, isOperation bool) (err error) {
		for _, member := range value.Members() {
			switch {
			case !LooksLikeExtension(member.Name):
				err = cmp.Or(err, check(member.Value, isMethod(member.Name)))
			case !slices.Contains(extensions, member.Name):
				nearest, _ := suggest.Nearest(member.Name, extensions)
				return a.doc.Problemf(member.Value, "unknown extension %q; did you mean %q?", member.Name, cmp.Or(nearest, AccessExtension))
			case !isOperation && !inUse[member.Value]:
				return a.doc.Problemf(member.Value, "%s has no effect here; it belongs on an operation", member.Name)
			}
		}
		for _, element := range value.Elements() {
			err = cmp.Or(err, check(element, false))
		}
		return err
	}
	return check(a.doc.Root, false)
}
