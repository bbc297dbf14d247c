// Package openapi reads the operations of an OpenAPI 2.0, 3.0, 3.1 or 3.2 document:
// what each takes, and the request that it makes of that.
package openapi

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/schemas"
	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/rest"
)

// An API is an OpenAPI document.
type API struct {
	Title string
	// Operations are in the document's order.
	Operations []*Operation

	doc     *document.Document
	version version
	// files reads the schemas of the bodies that can carry bytes, bodies those of the others, and schemas those of parameters.
	schemas, bodies, files *schemas.Reader
	Options
	// statesSecurity is set if some operation says how to authenticate.
	statesSecurity bool
	// served holds the Operations, and those that an overlay has removed, which the API still has.
	served []*Operation
}

type version int

const (
	swagger version = iota // 2.0
	openAPI30
	openAPI31
	openAPI32
)

// An Operation is what it takes to name an operation and to choose it. [API.Describe] reads the rest.
type Operation struct {
	// ID is empty if the document gives none.
	ID           string
	Method, Path string
	Tags         []string
	// PathTags are those that the document has put on the path, where OpenAPI has none.
	PathTags []string
	// Source is its place in the document.
	Source *schema.Node

	item *schema.Node // the path's
	// segments are those of the path, with stars for its variables.
	segments []string
}

// A Description is all that an operation's tool needs, but for its names.
type Description struct {
	Text       string
	Access     inventory.Access
	Idempotent bool
	// Scopes lists sets of OAuth scopes, of which a token needs all of one. It is empty if none are needed.
	Scopes  [][]string
	Input   *schemas.Schema
	Request rest.Operation
	// ClosesBody is set if the body refuses members that the document neither names nor rules out.
	ClosesBody bool
	// Members and Brief hold the words of //inv:members and of //inv:brief.
	Members, Brief []string
}

// Is reports whether a document says that it is OpenAPI, of any version.
func Is(doc *document.Document) bool { return statedVersion(doc) != nil }

func statedVersion(doc *document.Document) *schema.Node {
	return cmp.Or(doc.Root.Get("openapi"), doc.Root.Get("swagger"), doc.Root.Get("swaggerVersion"))
}

// Options says how to read a document.
type Options struct {
	// OpenBodies lets a body have members that the document does not name, where the document allows that.
	OpenBodies bool
	// Report is told of what is passed over or loosened, by [Read] or later.
	Report func(*document.Problem)
}

// Read lists a document's operations.
func Read(doc *document.Document, options Options) (*API, error) {
	if err := Inline(doc); err != nil {
		return nil, err
	}
	api := &API{Title: title(doc), doc: doc, Options: options}
	if err := api.readVersion(); err != nil {
		return nil, err
	}
	reading := schemas.Options{
		Request:        true,
		BareReferences: api.version < openAPI31,
		Definitions:    cmp.Or(doc.Root.Get("components").Get("schemas"), doc.Root.Get("definitions")),
		Report:         options.Report,
	}
	api.schemas = schemas.NewReader(doc, reading)
	reading.Open = options.OpenBodies
	api.bodies = schemas.NewReader(doc, reading)
	reading.Files = true
	api.files = schemas.NewReader(doc, reading)
	for _, key := range pathKeys {
		for _, path := range doc.Root.Get(key).Members() {
			if err := api.readPath(path.Name, path.Value); err != nil {
				return nil, err
			}
		}
	}
	if webhooks := doc.Root.Get("webhooks"); len(webhooks.Members()) > 0 {
		api.reportf(webhooks, "webhooks are requests that the API sends, so they are not tools")
	}
	if api.Operations == nil {
		return nil, doc.Problemf(cmp.Or(doc.Root.Get("paths"), doc.Root), `the document has no operations under "paths"`)
	}
	api.served = slices.Concat(api.Operations, api.removedOperations())
	api.served = append(api.served, api.listedEndings(api.served)...)
	return api, api.checkDocument()
}

func title(doc *document.Document) string { return document.Text(doc.Root.Get("info").Get("title")) }

func (a *API) reportf(at *schema.Node, format string, args ...any) {
	a.Report(a.doc.Problemf(at, format, args...))
}

var versionNumber = regexp.MustCompile(`^\d+(\.\d+)?`)

func (a *API) readVersion() error {
	stated := statedVersion(a.doc)
	versions := map[string]version{"2": swagger, "2.0": swagger, "3": openAPI30, "3.0": openAPI30, "3.1": openAPI31, "3.2": openAPI32}
	var known bool
	if a.version, known = versions[versionNumber.FindString(strings.TrimSpace(stated.Text()))]; !known {
		return a.doc.Problemf(stated, "this is OpenAPI %.20q, and invgen reads 2.0 to 3.2", stated.Text())
	}
	return nil
}

// pathKeys has Microsoft's extension too, which holds the paths that differ only in their queries.
var pathKeys = []string{"paths", "x-ms-paths"}

var methods = []string{
	http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodPost,
	http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodTrace, methodQuery,
}

// OpenAPI 3.2 adds one method, and a member of a path for any other.
const (
	methodQuery     = "QUERY"
	otherOperations = "additionalOperations"
)

func isMethod(key string) bool { return slices.Contains(methods, strings.ToUpper(key)) }

func isExtension(key string) bool { return strings.HasPrefix(key, "x-") }

var pathItemKeys = []string{"summary", "description", "servers", "parameters"}

func (a *API) readPath(path string, item *schema.Node) error {
	if isExtension(path) {
		return nil
	}
	if item.Kind() != '{' && item.Kind() != 'n' {
		return a.doc.Problemf(item, "the path %s must be an object that holds its operations", path)
	}
	for _, member := range item.Members() {
		var err error
		switch method := strings.ToUpper(member.Name); {
		case isExtension(member.Name) || slices.Contains(pathItemKeys, member.Name):
		case member.Name == otherOperations && a.version >= openAPI32:
			for _, other := range member.Value.Members() {
				err = cmp.Or(err, a.addOperation(other.Name, path, other.Value, item))
			}
		case member.Name == "tags":
			a.reportf(member.Value, "tags belong on an operation, so these give no toolset")
		case !isMethod(method), method == methodQuery && a.version < openAPI32:
			a.reportf(member.Value, "%q is not a method that this version of OpenAPI knows, so it gives no tool", member.Name)
		default:
			err = a.addOperation(method, path, member.Value, item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *API) addOperation(method, path string, node, item *schema.Node) error {
	node, err := a.doc.Follow(node)
	switch {
	case err != nil:
		return err
	case node.Kind() != '{':
		return a.doc.Problemf(node, "the operation %s %s must be an object", method, path)
	case !protocol.IsToken(method):
		return a.doc.Problemf(node, "no request can have the method %q", method)
	}
	a.statesSecurity = a.statesSecurity || len(node.Get("security").Elements()) > 0
	a.Operations = append(a.Operations, &Operation{
		ID:       strings.TrimSpace(node.Get("operationId").Text()),
		Method:   method,
		Path:     path,
		Tags:     node.Get("tags").Strings(),
		PathTags: item.Get("tags").Strings(),
		Source:   node,
		item:     item,
		segments: strings.Split(starred(path), "/"),
	})
	return nil
}

// Describe reads an operation in full.
func (a *API) Describe(op *Operation) (*Description, error) {
	if err := a.checkOperation(op); err != nil {
		return nil, err
	}
	d := &Description{
		Text:       describe(op),
		Idempotent: op.Method == http.MethodPut || op.Method == http.MethodDelete,
		Input:      &schemas.Schema{Source: op.Source, Closed: true},
		Request: rest.Operation{
			Method:       op.Method,
			Server:       a.server(op),
			Path:         SentPath(op.Path),
			OtherPaths:   a.otherPaths(op),
			Accept:       a.accept(op),
			ReplyHeaders: a.replyHeaders(op),
		},
	}
	var err error
	if d.Request.Security, d.Scopes, err = a.security(op); err != nil {
		return nil, err
	}
	if err := a.readArguments(op, d); err != nil {
		return nil, err
	}
	if d.Brief, err = a.brief(op); err != nil {
		return nil, err
	}
	d.Members = a.replyMembers(op, statedDepth).Words()
	d.Access, err = a.access(op, &d.Request)
	d.Request.Writes = d.Access != inventory.Read && accessOf(op.Method) == inventory.Read
	return d, err
}

// queryExpansion is RFC 6570's {?a,b}, which only repeats the names of parameters.
var queryExpansion = regexp.MustCompile(`\{[?&][^{}]*\}`)

// SentPath drops what some documents tell operations of one path apart by: a fragment, the query's names, or a variable's pattern.
func SentPath(path string) string {
	path, _, _ = strings.Cut(path, "#")
	return segmentPattern.ReplaceAllString(queryExpansion.ReplaceAllString(path, ""), "{$1}")
}

func describe(op *Operation) string {
	summary := cmp.Or(document.Text(op.Source.Get("summary")), document.Text(op.item.Get("summary")))
	details := document.Text(op.Source.Get("description"))
	if summary == "" && details == "" {
		details = cmp.Or(document.Text(op.item.Get("description")), op.Method+" "+op.Path)
	}
	description := strings.TrimSpace(summary + "\n\n" + details)
	if strings.HasPrefix(details, summary) {
		description = details
	}
	if document.IsTrue(op.Source.Get("deprecated")) {
		return "Deprecated. " + description
	}
	return description
}

// TagDescription returns what the document says of a tag, or "".
func (a *API) TagDescription(tag string) string {
	for _, declared := range a.doc.Root.Get("tags").Elements() {
		if declared.Get("name").Text() == tag {
			return cmp.Or(document.Text(declared.Get("description")), document.Text(declared.Get("summary")))
		}
	}
	return ""
}

// inherited returns an operation's member, or else the document's.
func (a *API) inherited(op *Operation, key string) *schema.Node {
	if own := op.Source.Get(key); own.Kind() == '[' {
		return own
	}
	return a.doc.Root.Get(key)
}
