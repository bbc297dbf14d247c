package openapi

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/schemas"
	"github.com/invgen/invgen/internal/mediatype"
	"github.com/invgen/invgen/inventory/rest"
)

// mediaTypeArgument is the name, or the end of the name, of an argument that states an upload's media type.
const mediaTypeArgument = "content_type"

// isChoice reports whether some media types leave the sender a choice.
func isChoice(mediaTypes []string) bool {
	return len(mediaTypes) > 1 || slices.ContainsFunc(mediaTypes, mediatype.IsRange)
}

// offerMediaTypes lets a body that one string holds be sent as any of the offered types that suit it.
func (b *body) offerMediaTypes(offered []string) {
	var suitable []string
	for _, mediaType := range offered {
		isBytes := b.Format == rest.BinaryBody && !isMultipart(mediaType)
		isText := mediatype.IsTextual(mediaType) || mediatype.IsRange(mediaType)
		if mediatype.IsValid(mediaType) && (isBytes || isText) {
			suitable = append(suitable, strings.TrimSpace(mediaType))
		}
	}
	note := "Sent as " + b.MediaType + "."
	if isChoice(suitable) {
		b.MediaTypes, note = suitable, "Sent as one of "+strings.Join(suitable, ", ")+"."
	}
	b.use.Description = strings.TrimSpace(b.use.Description + "\n" + note)
}

// mediaTypeProperty returns the optional argument that chooses among the media types of a body.
func (b *body) mediaTypeProperty() schemas.Property {
	fallback := "what its bytes show"
	if b.Format == rest.TextBody {
		fallback = b.MediaType
	}
	return textProperty(b.MediaTypeArgument, "The body's media type. Default: "+fallback+".")
}

func textProperty(name, description string) schemas.Property {
	text := &schemas.Schema{Types: []schemas.Type{schemas.String}}
	return schemas.Property{Name: name, Use: &schemas.Use{Schema: text, Description: description}}
}

// settleInnerBytes deals with the strings that stand for bytes inside the
// members of a multipart body, as in {"photo": {"file": …}}. A member whose style
// spreads it over parts sends each as a file. Any other is one part of JSON,
// which cannot hold bytes, so there they are text, as in a JSON body. asText is
// the body's schema, read in that way.
func (b *body) settleInnerBytes(asText *schemas.Use) {
	b.use = b.withInnerBytesSettled(b.use, asText)
	b.use.Unions = slices.Clone(b.use.Unions)
	for i, union := range b.use.Unions {
		if i >= len(asText.Unions) || len(asText.Unions[i].Branches) != len(union.Branches) {
			continue
		}
		b.use.Unions[i].Branches = nil
		for j, branch := range union.Branches {
			b.use.Unions[i].Branches = append(b.use.Unions[i].Branches, b.withInnerBytesSettled(branch, asText.Unions[i].Branches[j]))
		}
	}
}

// withInnerBytesSettled returns a copy of an object's schema, since other operations share the original.
func (b *body) withInnerBytesSettled(object, asText *schemas.Use) *schemas.Use {
	use, copied := *object, *object.Schema
	use.Schema, copied.Properties = &copied, slices.Clone(copied.Properties)
	for i, property := range copied.Properties {
		files, isAmbiguous := innerFiles(property.Schema)
		switch text := asText.Property(property.Name); {
		case files == nil:
		case !isAmbiguous && b.spreadsInnerMembers(property):
			b.field(property.Name).InnerFiles = files
		case text != nil:
			copied.Properties[i].Use = text.Use
		}
	}
	return &use
}

// spreadsInnerMembers reports whether each value inside a member gets a part of its own.
func (b *body) spreadsInnerMembers(member schemas.Property) bool {
	i := slices.IndexFunc(b.Fields, func(f rest.Field) bool { return f.Name == member.Name })
	if i < 0 {
		return false
	}
	hasMembers := func(p schemas.Property) bool { return element(p.Schema).Type() == schemas.Object }
	isFlatObject := member.Type() == schemas.Object && !slices.ContainsFunc(member.Properties, hasMembers)
	return b.Fields[i].Style == rest.DeepObject || b.Fields[i].Explode && isFlatObject
}

// innerFiles returns the names of the members, at any depth of a schema, that hold bytes.
// It is ambiguous if one of those names does not hold bytes in another place.
func innerFiles(s *schemas.Schema) (names []string, isAmbiguous bool) {
	isFile, isOther := map[string]bool{}, map[string]bool{}
	reached, _ := s.Reached(math.MaxInt)
	for _, object := range reached {
		for _, property := range object.Properties {
			if holdsFiles(property.Schema) {
				isFile[property.Name] = true
			} else {
				isOther[property.Name] = true
			}
		}
	}
	names = slices.Sorted(maps.Keys(isFile))
	return names, slices.ContainsFunc(names, func(name string) bool { return isOther[name] })
}
