package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/schemas"
	"github.com/invgen/invgen/internal/mediatype"
	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/inventory/rest"
)

// A parameter is a Parameter Object.
type parameter struct {
	*schema.Node
	name string
	in   rest.Location
}

func parameterOf(node *schema.Node) parameter {
	return parameter{node, node.Get("name").Text(), rest.Location(strings.ToLower(document.Text(node.Get("in"))))}
}

func (op *Operation) parameterLists() []*schema.Node {
	return []*schema.Node{op.item.Get("parameters"), op.Source.Get("parameters")}
}

// The locations by which OpenAPI 2.0 describes a body.
const (
	inBody rest.Location = "body"
	inForm rest.Location = "formdata"
)

// inQueryString is OpenAPI 3.2's location of a parameter that is the whole query.
const inQueryString rest.Location = "querystring"

// parameters returns those of a path and of its operation, whose own take their place.
func (a *API) parameters(op *Operation) ([]parameter, error) {
	var all []parameter
	for _, list := range op.parameterLists() {
		list, err := a.doc.Follow(list)
		if err != nil {
			return nil, err
		}
		if list != nil && list.Kind() != '[' && list.Kind() != 'n' {
			return nil, a.doc.Problemf(list, "parameters must be a list")
		}
		for _, node := range list.Elements() {
			if node, err = a.doc.Follow(node); err != nil {
				return nil, err
			}
			p := parameterOf(node)
			if p.Node, err = a.withMediaTypes(p.Node); err != nil {
				return nil, err
			}
			if p, err = a.checkedParameter(p); err != nil {
				return nil, err
			}
			if i := slices.IndexFunc(all, p.isSame); i >= 0 {
				all[i] = p
			} else {
				all = append(all, p)
			}
		}
	}
	return all, nil
}

// removedNames returns, by location, those of an operation's parameters as they were written that are not among the kept.
func (a *API) removedNames(op *Operation, kept []parameter) map[rest.Location][]string {
	names := map[rest.Location][]string{}
	for _, p := range a.writtenParameters(op) {
		if !slices.ContainsFunc(kept, p.isSame) {
			names[p.in] = append(names[p.in], p.name)
		}
	}
	return names
}

// writtenParameters returns those of an operation's path and then its own, as they were before any overlay.
func (a *API) writtenParameters(op *Operation) (written []parameter) {
	for _, list := range op.parameterLists() {
		for _, node := range a.doc.AsWritten(list).Elements() {
			node, _ = a.doc.Follow(node) // the overlay may have removed it for being broken
			written = append(written, parameterOf(node))
		}
	}
	return written
}

var (
	// sentLocations are the parts of a request that hold parameters.
	sentLocations = []rest.Location{rest.Path, rest.Query, rest.Header, rest.Cookie}
	locations     = append([]rest.Location{inBody, inForm, inQueryString}, sentLocations...)
)

// checkedParameter refuses a slip that would let a request go without a parameter that it needs.
// It mends the commonest, "required: true" inside the schema.
func (a *API) checkedParameter(p parameter) (parameter, error) {
	if p.in == rest.Path { // it is required, whatever it says
		return p, a.checkMembers(p.Node, requiredLevel)
	}
	if inner := p.Get("schema").Get("required"); p.Get("required") == nil && document.IsTrue(inner) {
		p.Node = a.doc.With(p.Node, "required", inner)
	}
	if p.isRequired() && !slices.Contains(locations, p.in) {
		return p, a.doc.Problemf(p.Node, `the required parameter %q must be "in" the path, the query, a header or a cookie`, p.name)
	}
	return p, a.checkInput(p.Node)
}

// withMediaTypes follows the references in the "content" of a parameter or a request's body.
func (a *API) withMediaTypes(owner *schema.Node) (*schema.Node, error) {
	if a.version < openAPI32 || owner.Get("content") == nil {
		return owner, nil
	}
	content, err := inlineMembers(a.doc, owner.Get("content"))
	if err != nil {
		return nil, err
	}
	return a.doc.With(owner, "content", content), nil
}

// asQueryParameter returns a whole query that is a form as what sends the same: an object that is spread over the query.
// Any other is an error, since a request without it might apply to everything.
func (a *API) asQueryParameter(p parameter) (parameter, error) {
	use, err := a.parameterSchema(p)
	if err != nil {
		return p, err
	}
	content := p.Get("content").Members()
	isForm := len(content) == 1 && mediatype.Essence(content[0].Name) == mediatype.Form && content[0].Value.Get("encoding") == nil
	isObject := use.Type() == schemas.Object || use.Properties != nil
	if !isForm || !isObject {
		return p, a.doc.Problemf(p.Node, `a whole query can be sent only as a form of an object, with no "encoding"; correct it with --overlay, or --skip the operation`)
	}
	return parameter{p.Node, cmp.Or(p.name, "query"), rest.Query}, nil
}

func (p parameter) isSame(other parameter) bool {
	if p.in == rest.Header {
		return other.in == p.in && strings.EqualFold(other.name, p.name)
	}
	return other.in == p.in && other.name == p.name
}

func (p parameter) isRequired() bool { return p.in == rest.Path || document.IsTrue(p.Get("required")) }

func (p parameter) statedDefault() string {
	return document.Text(cmp.Or(p.Get("schema").Get("default"), p.Get("default")))
}

// parameterSchema reads a parameter's schema. OpenAPI 2.0 has its keywords on the parameter itself.
func (a *API) parameterSchema(p parameter) (*schemas.Use, error) {
	node, media := p.Get("schema"), p.Node
	if content := p.Get("content").Members(); len(content) > 0 {
		node, media = content[0].Value.Get("schema"), content[0].Value
	} else if node == nil {
		node = a.doc.With(p.Node, "required", schema.Bool(false))
	}
	reader := a.schemas
	if p.in == inForm {
		reader = a.files
	}
	use, err := reader.Read(node)
	if err != nil {
		return nil, err
	}
	use.Description = cmp.Or(document.Text(p.Get("description")), use.Description)
	a.addExamples(use, media)
	use.ReadOnly = false // only a property can be
	use.Deprecated = use.Deprecated || document.IsTrue(p.Get("deprecated"))
	// A parameter that is null is not sent, so one that must be sent cannot be.
	use.Nullable = use.Nullable && !p.isRequired()
	return use, nil
}

// addExamples lets those of a parameter or a media type, if it has any, take the place of its schema's.
func (a *API) addExamples(use *schemas.Use, owner *schema.Node) {
	var examples []*schema.Node
	if example := owner.Get("example"); example != nil {
		examples = append(examples, example)
	}
	for _, named := range owner.Get("examples").Members() {
		example, _ := a.doc.Follow(named.Value) // nothing else rests on examples, so a fault there does no harm
		if value := cmp.Or(example.Get("dataValue"), example.Get("value")); value != nil {
			examples = append(examples, value)
		}
	}
	if examples != nil {
		use.Examples = examples
	}
}
