package openapi

import (
	"regexp"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/naming"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/schemas"
	"github.com/invgen/invgen/internal/confine"
	"github.com/invgen/invgen/internal/mediatype"
	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/rest"
)

// readArguments fills in a description's input, and the request's parameters and body.
func (a *API) readArguments(op *Operation, d *Description) error {
	declared, err := a.parameters(op)
	if err != nil {
		return err
	}
	for i, p := range declared {
		if p.in != inQueryString {
			continue
		}
		if declared[i], err = a.asQueryParameter(p); err != nil {
			return err
		}
		// Its name is never sent, so it only seems to take the credential's place.
		if holdsCredential(d.Request.Security, rest.Query, declared[i].name) {
			declared[i].name += "_query"
		}
	}
	d.Request.Path = withoutPlaceholders(d.Request.Path, declared)
	sent := a.sentParameters(op, d, declared)
	body, err := a.body(op, declared)
	if err != nil {
		return err
	}
	removed := a.removedNames(op, declared)
	for i, name := range argumentNames(sent, body != nil) {
		if err := a.addArgument(op, d, sent[i], name, removed[sent[i].in]); err != nil {
			return err
		}
	}
	if body != nil {
		body.declareOverrides()
		d.Request.Body = &body.Body
		object := element(body.use.Schema)
		d.ClosesBody = object.Properties != nil && object.Others == nil && !object.Closed
		d.Input.Properties = append(d.Input.Properties, schemas.Property{Name: rest.BodyArgument, Use: body.use, Required: body.required})
		if body.MediaTypes != nil {
			body.MediaTypeArgument = namesTakenBy(d.Input).Claim(mediaTypeArgument)
			d.Input.Properties = append(d.Input.Properties, body.mediaTypeProperty())
		}
	}
	return nil
}

// addArgument adds one for a parameter to a description's input and its request. It cannot set those that are removed.
func (a *API) addArgument(op *Operation, d *Description, p parameter, name string, removed []string) error {
	use, err := a.parameterSchema(p)
	if err != nil {
		return err
	}
	wire, err := a.wireParameter(p, use.Schema)
	if err != nil {
		return err
	}
	if wire.In == rest.Path && use.Type() == schemas.String {
		wire.AllowReserved = a.holdToSegments(op, p, use)
	}
	if wire.Explode && wire.Style != rest.DeepObject {
		use = forbidding(use, removed)
	}
	wire.Default = sentDefault(op, p, use)
	if name != p.name {
		wire.Argument = name
		use.Description = strings.TrimSpace(confine.Renamed(string(p.in), p.name) + " " + use.Description)
		a.reportf(p.Node, "the parameter %q is the argument %s, since clients would refuse its name or another has it", p.name, name)
	}
	d.Request.Parameters = append(d.Request.Parameters, wire)
	d.Input.Properties = append(d.Input.Properties, schemas.Property{Name: name, Use: use, Required: p.isRequired() && wire.Default == ""})
	return nil
}

// forbidding is for a value whose members are spread over a query or a form, each under its own name.
// It returns a schema that refuses some names, other than those which the value describes.
func forbidding(value *schemas.Use, names []string) *schemas.Use {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc(value.WithBranches(), func(s *schemas.Schema) bool { return s.Property(name) != nil })
	})
	if len(names) == 0 || !value.Allows(schemas.Object) {
		return value
	}
	use, object := *value, *value.Schema
	object.Forbidden = slices.Concat(object.Forbidden, names)
	use.Schema = &object
	return &use
}

// sentDefault returns the JSON of a parameter's default, if the client must send
// it, and otherwise "". An API applies its own default to a query, so that is
// only described. But one that requires a parameter does not, and a header's
// default is how documents state a version that every request must have.
func sentDefault(op *Operation, p parameter, use *schemas.Use) string {
	// Some documents give a sample as the default, and no write should change item 1 for lack of an ID.
	isTarget := p.in == rest.Path && strings.HasSuffix(strings.TrimSuffix(SentPath(op.Path), "/"), "{"+p.name+"}")
	if isTarget && accessOf(op.Method) != inventory.Read {
		return ""
	}
	isWanted := p.isRequired() || p.in == rest.Header
	// Programs that write documents give "" or [] to whatever has no default.
	if !isWanted || use.Default == nil || isEmpty(use.Default) || !use.Takes(use.Default) {
		return ""
	}
	return use.Default.JSON()
}

func isEmpty(value *schema.Node) bool {
	return value.Text() == "" && len(value.Members()) == 0 && len(value.Elements()) == 0
}

// namesTakenBy returns those of an object's properties, for more to join them.
func namesTakenBy(object *schemas.Schema) *naming.Set {
	taken := &naming.Set{Separator: "_"}
	taken.Add(object.Names()...)
	return taken
}

// withoutPlaceholders drops each q={q} from a path's query that a query parameter says again.
func withoutPlaceholders(path string, declared []parameter) string {
	path, query, _ := strings.Cut(path, "?")
	pairs := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return value == "{"+name+"}" && slices.ContainsFunc(declared, parameter{name: name, in: rest.Query}.isSame)
	})
	return strings.TrimSuffix(path+"?"+strings.Join(pairs, "&"), "?")
}

var pathVariable = regexp.MustCompile(`\{([^{}/]+)\}`)

// managedHeaders are set by the client or its transport. OpenAPI says to ignore parameters for the first three.
var managedHeaders = []string{
	"accept", "content-type", "authorization", "accept-encoding", "connection", "content-length", "cookie",
	"expect", "host", "proxy-authorization", "te", "trailer", "transfer-encoding", "upgrade",
}

// sentParameters returns the parameters that become arguments.
func (a *API) sentParameters(op *Operation, d *Description, declared []parameter) []parameter {
	var sent []parameter
	for _, match := range pathVariable.FindAllStringSubmatch(d.Request.Path, -1) {
		variable := parameter{name: match[1], in: rest.Path}
		if !slices.ContainsFunc(declared, variable.isSame) && !slices.ContainsFunc(sent, variable.isSame) {
			a.reportf(op.Source, "no parameter describes %s in the path, so it takes any string", match[0])
			variable.Node = a.doc.Derive(schema.Object(schema.Member{Name: "type", Value: schema.String("string")}), op.Source)
			sent = append(sent, variable)
		}
	}
	for _, p := range declared {
		switch {
		case p.in == inBody || p.in == inForm:
		case !slices.Contains(sentLocations, p.in) || !canName(p.in, p.name):
			a.reportf(p.Node, "no request can hold a parameter %q in %q, so it is left out", p.name, p.in)
		case p.in == rest.Path && !strings.Contains(d.Request.Path, "{"+p.name+"}"):
			a.reportf(p.Node, "the path has no {%s}, so that parameter is left out", p.name)
		case p.in == rest.Header && strings.EqualFold(p.name, "Authorization") && d.Request.Security == nil && !a.declaresUnspokenScheme():
			a.reportf(p.Node, "the parameter %q is left out, and the credential is sent in its place: as it is if it has a space, and else as a bearer token", p.name)
			d.Request.Security = []rest.Requirement{{usualScheme}}
		case holdsCredential(d.Request.Security, p.in, p.name):
			a.reportf(p.Node, "the parameter %q is left out, since the credential goes there", p.name)
		case p.in == rest.Header && strings.EqualFold(p.name, "Accept") && mediatype.IsValid(p.statedDefault()):
			d.Request.Accept = p.statedDefault() // some APIs take their version there
			a.reportf(p.Node, "the parameter %q is left out, and its default is always sent", p.name)
		case p.in == rest.Header && slices.Contains(managedHeaders, strings.ToLower(p.name)):
			a.reportf(p.Node, "the parameter %q is left out, since the client sets that header", p.name)
		default:
			sent = append(sent, p)
		}
	}
	return sent
}

var (
	unportable  = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)
	comparisons = strings.NewReplacer("<=", " lte ", ">=", " gte ", "!=", " ne ", "<", " lt ", ">", " gt ")
)

// argumentNames returns a name for each parameter. Those that can keep their own choose first.
func argumentNames(parameters []parameter, hasBody bool) []string {
	// A struct tag cannot hold the first three.
	taken := naming.Set{Separator: "_", MaxLength: protocol.MaxPortableName}
	taken.Add("-", "omitempty", "omitzero")
	if hasBody {
		taken.Add(rest.BodyArgument)
	}
	names := make([]string, len(parameters))
	for _, in := range sentLocations {
		for i, p := range parameters {
			if p.in == in && protocol.IsPortableArgument(p.name) && !taken.Has(p.name) {
				names[i] = taken.Claim(p.name)
			}
		}
	}
	for i, p := range parameters {
		if names[i] != "" {
			continue
		}
		name := strings.Trim(unportable.ReplaceAllString(comparisons.Replace(p.name), "_"), "_")
		if name == "" || taken.Has(name) {
			name = strings.TrimPrefix(name+"_"+string(p.in), "_")
		}
		names[i] = taken.Claim(name[:min(len(name), protocol.MaxPortableName)])
	}
	return names
}
