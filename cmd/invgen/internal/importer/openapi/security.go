package openapi

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/inventory/rest"
)

// usualScheme is for a document that says nothing of how to authenticate, as GitHub's does not.
var usualScheme = rest.Scheme{Name: "bearer", HTTP: rest.Bearer, Assumed: true}

func (a *API) declaredSchemes() *schema.Node {
	if a.version == swagger {
		return a.doc.Root.Get("securityDefinitions")
	}
	return a.doc.Root.Get("components").Get("securitySchemes")
}

// security returns the ways to authenticate for an operation, and the sets of OAuth scopes that allow it.
func (a *API) security(op *Operation) (requirements []rest.Requirement, scopes [][]string, err error) {
	stated := a.inherited(op, "security")
	if stated.Kind() != '[' {
		requirements, err = a.impliedSecurity()
		return requirements, nil, err
	}
	needsScopes := true
	for _, alternative := range stated.Elements() {
		requirement, needed, err := a.requirement(alternative)
		if err != nil {
			return nil, nil, err
		}
		if requirement != nil {
			requirements = append(requirements, requirement)
		}
		// An API key is no way round the scopes: they are asked only of tokens that have any.
		switch isAnonymous := len(alternative.Members()) == 0; {
		case len(needed) > 0:
			scopes = append(scopes, needed)
		case isAnonymous || needed != nil:
			needsScopes = false
		}
	}
	if !needsScopes {
		scopes = nil
	}
	return requirements, scopes, nil
}

// impliedSecurity is for an operation of which the document says nothing. If it says
// something of others, this one is open; if of none, it has only forgotten to.
func (a *API) impliedSecurity() ([]rest.Requirement, error) {
	if a.statesSecurity {
		return nil, nil
	}
	var requirements []rest.Requirement
	for _, declared := range a.declaredSchemes().Members() {
		scheme, _, err := a.scheme(declared.Name, declared.Value)
		if err != nil {
			return nil, err
		}
		if scheme != nil {
			requirements = append(requirements, rest.Requirement{*scheme})
		}
	}
	if requirements == nil && !a.declaresUnspokenScheme() {
		return []rest.Requirement{{usualScheme}}, nil
	}
	return requirements, nil
}

// requirement reads one alternative. Its scopes are nil unless one of its schemes is OAuth.
func (a *API) requirement(alternative *schema.Node) (requirement rest.Requirement, scopes []string, err error) {
	for _, member := range alternative.Members() {
		scheme, isOAuth := &rest.Scheme{Name: member.Name, HTTP: rest.Bearer, Assumed: true}, len(member.Value.Elements()) > 0
		name, declared := member.Name, a.declaredSchemes().Get(member.Name)
		if declared == nil && strings.Contains(name, "#/") { // OpenAPI 3.2 may give a scheme by its place
			if declared, err = a.doc.Resolve(a.doc.Derive(schema.String(name), member.Value)); err != nil {
				return nil, nil, err
			}
			name = path.Base(name)
		}
		if declared == nil && a.declaresUnspokenScheme() {
			return nil, nil, a.doc.Problemf(member.Value, "the security scheme %q is not declared, and the credential may be a password that must not be sent", name)
		}
		if declared == nil {
			a.reportf(member.Value, "the security scheme %q is not declared, so it is taken to be a bearer token", member.Name)
		} else if scheme, isOAuth, err = a.scheme(name, declared); err != nil {
			return nil, nil, err
		}
		if scheme != nil {
			requirement = append(requirement, *scheme)
		}
		if isOAuth {
			// No scope has a space or a comma in it, so a name that does is a list.
			listed := strings.ReplaceAll(strings.Join(member.Value.Strings(), " "), ",", " ")
			scopes = append(append([]string{}, scopes...), strings.Fields(listed)...)
		}
	}
	return requirement, scopes, nil
}

// scheme reads a security scheme, and returns nil for one that sends nothing in the request.
func (a *API) scheme(name string, declared *schema.Node) (scheme *rest.Scheme, isOAuth bool, err error) {
	if declared, err = a.doc.Follow(declared); err != nil {
		return nil, false, err
	}
	kind, http := strings.ToLower(declared.Get("type").Text()), document.Text(declared.Get("scheme"))
	in, key := rest.Location(strings.ToLower(declared.Get("in").Text())), document.Text(declared.Get("name"))
	isKeyPlace := in == rest.Query || in == rest.Header || in == rest.Cookie
	switch {
	case kind == "oauth2" || kind == "openidconnect":
		return &rest.Scheme{Name: name, HTTP: rest.Bearer}, true, nil
	case kind == "basic" || strings.EqualFold(http, rest.Basic):
		return &rest.Scheme{Name: name, HTTP: rest.Basic}, false, nil
	case kind == "apikey" && isKeyPlace && canName(in, key):
		return &rest.Scheme{Name: name, In: in, Key: key}, false, nil
	case strings.EqualFold(http, rest.Bearer):
		return &rest.Scheme{Name: name, HTTP: rest.Bearer}, false, nil
	case kind == "http" && sendsTokenAsItIs(http):
		return &rest.Scheme{Name: name, HTTP: http}, false, nil
	}
	a.reportf(declared, "no credential is sent for the security scheme %q, which invgen cannot speak; if a fixed header meets it, start the server with --header, and else give the client a Transport that does", name)
	return nil, false, nil
}

// plainScheme matches the HTTP schemes, beside Bearer and Basic, in which the
// secret itself follows the name. Others, such as Digest, Negotiate and
// AWS4-HMAC-SHA256, send a proof that is made from the secret so that it never
// travels. A name that we do not know is taken to be one of those.
var plainScheme = regexp.MustCompile(`(?i)^(bot|jwt|ssws|[\w-]*(bearer|token|key))$`)

func sendsTokenAsItIs(http string) bool {
	isSigned := strings.EqualFold(http, "SharedKey") || strings.EqualFold(http, "PrivateToken")
	return plainScheme.MatchString(http) && !isSigned
}

// declaresUnspokenScheme reports whether the document has an HTTP scheme that
// we cannot speak. The credential is then likely to be its password, and must not be sent as a bearer token.
func (a *API) declaresUnspokenScheme() bool {
	return slices.ContainsFunc(a.declaredSchemes().Members(), func(declared schema.Member) bool {
		scheme, _ := a.doc.Follow(declared.Value) // an operation that uses it reports the fault
		http := document.Text(scheme.Get("scheme"))
		return http != "" && !strings.EqualFold(http, rest.Basic) && !sendsTokenAsItIs(http)
	})
}

// canName reports whether a part of a request can hold a value under a name.
func canName(in rest.Location, name string) bool {
	if in == rest.Header || in == rest.Cookie {
		return protocol.IsToken(name)
	}
	return name != ""
}

// holdsCredential reports whether one of an operation's schemes uses a name.
func holdsCredential(security []rest.Requirement, in rest.Location, name string) bool {
	return slices.ContainsFunc(slices.Concat(security...), func(s rest.Scheme) bool { return s.Occupies(in, name) })
}

// ScopeDescription returns what the document says of an OAuth scope, or "".
func (a *API) ScopeDescription(scope string) string {
	description := ""
	for _, declared := range a.declaredSchemes().Members() {
		description = cmp.Or(description, document.Text(declared.Value.Get("scopes").Get(scope)))
		for _, flow := range declared.Value.Get("flows").Members() {
			description = cmp.Or(description, document.Text(flow.Value.Get("scopes").Get(scope)))
		}
	}
	return description
}
