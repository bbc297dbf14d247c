package openapi

import (
	"cmp"
	"slices"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/schemas"
	"github.com/invgen/invgen/internal/mediatype"
	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/inventory/rest"
)

// wireParameter refuses a list or an object in a style that it does not know, since the API might ignore a filter in any other.
func (a *API) wireParameter(p parameter, s *schemas.Schema) (rest.Parameter, error) {
	wire := a.style(p.Node, p.in)
	wire.Name, wire.In = p.name, p.in
	if content := p.Get("content").Members(); len(content) > 0 && mediatype.IsJSON(content[0].Name) {
		wire.Style, wire.Explode = rest.JSON, false
	}
	if s.IsScalar() {
		wire.Explode = false // it makes no difference
		return wire, nil
	}
	if stated := document.Text(p.Get("style")); wire.Style == "" && !slices.Contains([]string{"", "form", "simple"}, stated) {
		return wire, a.doc.Problemf(p.Get("style"), "the %s has no style %q; correct it with --overlay, or --skip the operation", p.in, stated)
	}
	wire.NonEmpty = p.in == rest.Query && p.isRequired() && wire.Style != rest.JSON
	return wire, nil
}

var collectionFormats = map[string]rest.Style{"ssv": rest.SpaceDelimited, "tsv": rest.TabDelimited, "pipes": rest.PipeDelimited}

// styles holds those that each location has, beside its usual one.
var styles = map[rest.Location][]rest.Style{
	rest.Path:  {rest.Label, rest.Matrix},
	rest.Query: {rest.SpaceDelimited, rest.PipeDelimited, rest.DeepObject},
}

// style reads how a parameter, or a member of a form, is written.
func (a *API) style(node *schema.Node, in rest.Location) rest.Parameter {
	isNamed := in == rest.Query || in == rest.Cookie
	if a.version == swagger {
		format := node.Get("collectionFormat").Text()
		return rest.Parameter{Style: collectionFormats[format], Explode: format == "multi" && isNamed}
	}
	wire := rest.Parameter{AllowReserved: in == rest.Query && document.IsTrue(node.Get("allowReserved"))}
	usual := "simple"
	if isNamed {
		usual = "form"
	}
	stated := cmp.Or(document.Text(node.Get("style")), usual)
	switch {
	case slices.Contains(styles[in], rest.Style(stated)):
		wire.Style = rest.Style(stated)
	case in == rest.Cookie && stated == "cookie":
		wire.Style = rest.RawCookie
	case stated != usual:
		a.reportf(node.Get("style"), "the %s has no style %q, so %q is used", in, stated, usual)
	}
	if a.version >= openAPI32 && !wire.AllowReserved && document.IsTrue(node.Get("allowReserved")) {
		a.reportf(node.Get("allowReserved"), "reserved characters are escaped all the same in the %s", in)
	}
	wire.Explode = isNamed && stated != "simple" && slices.Contains([]rest.Style{"", rest.RawCookie}, wire.Style)
	if explode := node.Get("explode"); explode != nil {
		wire.Explode = document.IsTrue(explode)
	}
	return wire
}
