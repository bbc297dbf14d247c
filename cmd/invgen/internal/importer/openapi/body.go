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

const multipartForm = "multipart/form-data"

// A body is a request's body, and the argument that holds it.
type body struct {
	rest.Body
	use      *schemas.Use
	required bool
}

// body returns an operation's body, or nil if it has none.
func (a *API) body(op *Operation, parameters []parameter) (*body, error) {
	if i := slices.IndexFunc(parameters, func(p parameter) bool { return p.in == inBody }); i >= 0 {
		offered := a.inherited(op, "consumes").Strings()
		return a.bodyOf(parameters[i].Node, offered, parameters[i].Node)
	}
	if fields := slices.DeleteFunc(slices.Clone(parameters), func(p parameter) bool { return p.in != inForm }); len(fields) > 0 {
		return a.swaggerForm(op, fields)
	}
	request, err := a.doc.Follow(op.Source.Get("requestBody"))
	if err == nil {
		request, err = a.withMediaTypes(request)
	}
	if err = cmp.Or(err, a.checkInput(request)); err != nil {
		return nil, err
	}
	content := request.Get("content")
	if len(content.Members()) == 0 {
		if document.IsTrue(request.Get("required")) {
			return nil, a.doc.Problemf(request, `the required requestBody has no media type under "content"; add one with --overlay, or --skip the operation`)
		}
		if !saysNothing(request) {
			a.reportf(request, `the requestBody has no media type under "content", so no body is sent`)
		}
		return nil, nil
	}
	offered := namesIn(content)
	return a.bodyOf(request, offered, content.Get(preferred(offered)))
}

func namesIn(object *schema.Node) []string {
	names := make([]string, len(object.Members()))
	for i, member := range object.Members() {
		names[i] = member.Name
	}
	return names
}

// preferred returns the media type that suits a model's arguments best, or "" if there is none.
func preferred(mediaTypes []string) string {
	if len(mediaTypes) == 0 {
		return ""
	}
	return slices.MinFunc(mediaTypes, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
}

func rank(mediaType string) int {
	switch essence := mediatype.Essence(mediaType); {
	case essence == mediatype.JSON:
		return 0
	case essence == "application/merge-patch+json": // of the kinds of patch, the one that has the resource's own shape
		return 1
	case mediatype.IsJSON(essence):
		return 2
	case essence == mediatype.Form:
		return 3
	case essence == multipartForm:
		return 4
	case !mediatype.IsRange(essence):
		return 5
	}
	return 6
}

// bodyOf reads the body that a request describes, in the preferred one of its media types. The media holds its schema.
func (a *API) bodyOf(request *schema.Node, offered []string, media *schema.Node) (*body, error) {
	mediaType := cmp.Or(preferred(offered), mediatype.JSON)
	use, err := a.bodySchema(media.Get("schema"), mediaType)
	if err != nil {
		return nil, err
	}
	for _, keyword := range []string{"itemSchema", "itemEncoding", "prefixEncoding"} {
		if value := media.Get(keyword); value != nil {
			a.reportf(value, "%s is not carried over", keyword)
		}
	}
	use.Description = cmp.Or(document.Text(request.Get("description")), use.Description)
	b := &body{use: use, required: document.IsTrue(cmp.Or(request.Get("required"), media.Get("schema").Get("required")))}
	b.MediaType = a.concrete(media, mediaType, use.Schema)
	isText := use.Type() == schemas.String
	switch essence := mediatype.Essence(b.MediaType); {
	case mediatype.IsJSON(essence) && !use.Binary:
		b.Format = rest.JSONBody
		// Null may clear all that the API holds, so the caller must say it.
		use.NullIsValue = b.required && use.Nullable
		b.SendsNull = b.required && (use.Nullable || use.Type() == "" || use.Type() == schemas.Null)
	case essence == mediatype.Form && !isText:
		b.Format = rest.FormBody
		b.Fields = a.encodings(media.Get("encoding"))
	case isMultipart(essence) && !isText:
		b.Format = rest.MultipartBody
		b.Fields = a.encodings(media.Get("encoding"))
		asText, err := a.bodies.Read(media.Get("schema"))
		if err != nil {
			return nil, err
		}
		b.settleInnerBytes(asText)
		b.addFiles(a.version)
	case use.Removal() != nil:
		return nil, a.doc.Problemf(media, "an overlay removes a member of this body, but %s is sent unchecked; --skip the operation", b.MediaType)
	default:
		b.makeRaw()
		b.offerMediaTypes(offered)
	}
	if b.Format == rest.FormBody && use.Type() != "" && use.Type() != schemas.Object {
		a.reportf(media, "a form is made of an object's members, so no value of this schema can be sent; correct it with --overlay")
	}
	b.forbidInSpreadMembers()
	if b.required && b.Format != rest.JSONBody {
		b.use.Nullable = false // only JSON can say null
	}
	a.addExamples(b.use, media)
	return b, nil
}

// forbidInSpreadMembers keeps an object that is spread over a form from setting a member that the form forbids.
func (b *body) forbidInSpreadMembers() {
	if b.Fields == nil || b.use.Forbidden == nil {
		return
	}
	form := *b.use.Schema
	form.Properties = slices.Clone(form.Properties)
	for _, field := range b.Fields {
		if property := form.Property(field.Name); property != nil && field.Explode && field.Style != rest.DeepObject {
			property.Use = forbidding(property.Use, form.Forbidden)
		}
	}
	b.use.Schema = &form
}

// bodySchema reads strings as files only where they are sent as bytes: in the parts of a body, or as all of one.
func (a *API) bodySchema(node *schema.Node, mediaType string) (*schemas.Use, error) {
	if isMultipart(mediaType) {
		return a.files.Read(node)
	}
	use, err := a.bodies.Read(node)
	if err != nil {
		return nil, err
	}
	if mayBeBytes := use.Type() == schemas.String || len(use.Inner()) == 0; !mayBeBytes {
		return use, nil
	}
	return a.files.Read(node)
}

func isMultipart(mediaType string) bool {
	return strings.HasPrefix(mediatype.Essence(mediaType), "multipart/")
}

// concrete returns a media type that a request can state, in place of a range such as */*.
func (a *API) concrete(at *schema.Node, mediaType string, s *schemas.Schema) string {
	isValid := mediatype.IsValid(mediaType)
	if isValid && !mediatype.IsRange(mediaType) {
		return strings.TrimSpace(mediaType)
	}
	stated := mediatype.Binary
	switch describesValue := s.Source != nil && s.Type() != schemas.String; {
	case strings.HasPrefix(mediaType, "text/"):
		stated = "text/plain"
	case describesValue || mediatype.IsJSON(mediaType):
		stated = mediatype.JSON
	case s.Type() == schemas.String && !s.Binary:
		stated = "text/plain"
	}
	if !isValid {
		a.reportf(at, "%q is not a media type, so %s is sent", mediaType, stated)
	}
	return stated
}

// makeRaw makes the argument a string that holds the whole body: as it is for text, and otherwise in base64.
func (b *body) makeRaw() {
	isString := b.use.Type() == schemas.String && !b.use.Binary
	isBinary := !isString && !mediatype.IsTextual(b.MediaType)
	if b.Format = rest.TextBody; isBinary {
		b.Format = rest.BinaryBody
	}
	if !isString {
		b.use = &schemas.Use{
			Schema:      &schemas.Schema{Source: b.use.Source, Types: []schemas.Type{schemas.String}, Binary: isBinary},
			Description: b.use.Description,
		}
	}
}

// encodings reads an Encoding Object for each member of a form that has one.
func (a *API) encodings(encoding *schema.Node) []rest.Field {
	var fields []rest.Field
	for _, member := range encoding.Members() {
		node, field := member.Value, rest.Field{Name: member.Name}
		if cmp.Or(node.Get("style"), node.Get("explode"), node.Get("allowReserved")) != nil {
			field = styledField(member.Name, a.style(node, rest.Query))
		}
		if offered := mediaTypesIn(document.Text(node.Get("contentType"))); isChoice(offered) {
			field.MediaTypes = offered
		} else if offered != nil {
			field.MediaType = offered[0]
		}
		if field.Styled || field.MediaType != "" || field.MediaTypes != nil {
			fields = append(fields, field)
		}
	}
	return fields
}

// mediaTypesIn returns the valid ones of a list such as "image/png, image/jpeg".
func mediaTypesIn(list string) []string {
	var mediaTypes []string
	for mediaType := range strings.SplitSeq(list, ",") {
		if mediatype.IsValid(mediaType) {
			mediaTypes = append(mediaTypes, strings.TrimSpace(mediaType))
		}
	}
	return mediaTypes
}

func styledField(name string, style rest.Parameter) rest.Field {
	return rest.Field{Name: name, Styled: true, Style: style.Style, Explode: style.Explode, AllowReserved: style.AllowReserved}
}

// field returns the entry of Fields for a member, which it adds if there is none.
func (b *body) field(name string) *rest.Field {
	i := slices.IndexFunc(b.Fields, func(f rest.Field) bool { return f.Name == name })
	if i < 0 {
		i, b.Fields = len(b.Fields), append(b.Fields, rest.Field{Name: name})
	}
	return &b.Fields[i]
}

// declareOverrides lets through the members of a form that the document itself has for changing the method.
func (b *body) declareOverrides() {
	if b.Format != rest.FormBody && b.Format != rest.MultipartBody {
		return
	}
	for _, object := range append(b.use.InPlace(), b.use) {
		for _, property := range object.Properties {
			if rest.OverridesMethod(rest.Query, property.Name) {
				b.field(property.Name)
			}
		}
	}
}

// swaggerForm makes one body of OpenAPI 2.0's formData parameters.
func (a *API) swaggerForm(op *Operation, fields []parameter) (*body, error) {
	object := &schemas.Schema{Source: op.Source, Types: []schemas.Type{schemas.Object}}
	b := &body{use: &schemas.Use{Schema: object}, Body: rest.Body{MediaType: mediatype.Form, Format: rest.FormBody}}
	if a.OpenBodies {
		object.Others, object.Forbidden = &schemas.Use{Schema: &schemas.Schema{}}, a.removedNames(op, fields)[inForm]
	}
	hasFile := false
	for _, p := range fields {
		use, err := a.parameterSchema(p)
		if err != nil {
			return nil, err
		}
		fallback := sentDefault(op, p, use)
		isRequired := p.isRequired() && fallback == ""
		object.Properties = append(object.Properties, schemas.Property{Name: p.name, Use: use, Required: isRequired})
		b.required = b.required || isRequired
		if holdsFiles(use.Schema) {
			hasFile = true
		} else if use.Type() == schemas.Array {
			b.Fields = append(b.Fields, styledField(p.name, a.style(p.Node, rest.Query)))
		}
		if fallback != "" {
			b.field(p.name).Default = fallback
		}
	}
	consumes := func(essence string) bool {
		return slices.ContainsFunc(a.inherited(op, "consumes").Strings(), func(t string) bool { return mediatype.Essence(t) == essence })
	}
	onlyMultipart := consumes(multipartForm) && !consumes(mediatype.Form)
	if hasFile || onlyMultipart {
		b.MediaType, b.Format = multipartForm, rest.MultipartBody
		b.addFiles(a.version)
	}
	return b, nil
}
