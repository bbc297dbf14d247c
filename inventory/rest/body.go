package rest

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"github.com/invgen/invgen/internal/mediatype"
	"github.com/invgen/invgen/internal/schema"
)

// encode returns the bytes of a body and its Content-Type, which is empty if there is no body.
func (b *Body) encode(arguments arguments) (content []byte, mediaType string, err error) {
	if b == nil {
		return nil, "", nil
	}
	value := b.withDefaults(arguments.values.Get(BodyArgument))
	switch {
	case arguments.jsonBody != nil:
		return arguments.jsonBody, b.MediaType, nil
	case !isGiven(value) && b.SendsNull:
		return nil, "", errors.New("is required; give null only if the API is to get null")
	case !isGiven(value):
		return nil, "", nil
	case b.Format == TextBody || b.Format == BinaryBody:
		return b.raw(value, textOfMember(arguments.values, b.MediaTypeArgument))
	}
	if err := b.checkForm(value); err != nil {
		return nil, "", err
	}
	if b.Format == FormBody {
		return b.form(value), b.MediaType, nil
	}
	return b.multipart(value)
}

// withDefaults adds to a form the defaults of the members that it lacks.
func (b *Body) withDefaults(form *schema.Node) *schema.Node {
	for _, field := range b.Fields {
		if field.Default != "" && form.Get(field.Name) == nil {
			form = schema.Object(append(slices.Clone(form.Members()), schema.Member{Name: field.Name, Value: orDefault(nil, field.Default)})...)
		}
	}
	return form
}

// raw returns a body that one string holds. statedType is what the caller says it is, or empty.
func (b *Body) raw(value *schema.Node, statedType string) (content []byte, mediaType string, err error) {
	if b.Format == TextBody {
		content = []byte(textOf(value))
	} else if content, err = decodeBase64(value); err != nil {
		return nil, "", err
	}
	if b.MediaTypes == nil || b.Format == TextBody && statedType == "" {
		return content, b.MediaType, nil
	}
	mediaType, err = upload{content: content, offered: b.MediaTypes, argument: b.MediaTypeArgument, stated: statedType}.mediaType()
	return content, mediaType, err
}

// checkForm refuses a value that cannot be sent as pairs or parts.
func (b *Body) checkForm(value *schema.Node) error {
	if value.Kind() != '{' {
		return fmt.Errorf("must be an object, since it is sent as %s", b.MediaType)
	}
	for _, member := range value.Members() {
		isDeclared := func(f Field) bool { return f.Name == member.Name }
		if OverridesMethod(Query, member.Name) && !slices.ContainsFunc(b.Fields, isDeclared) {
			return errOverride(member.Name)
		}
		if field := b.field(member.Name); !field.Explode || field.Style == DeepObject {
			continue
		}
		for _, spread := range member.Value.Members() {
			if OverridesMethod(Query, spread.Name) {
				return errOverride(spread.Name)
			}
		}
	}
	if b.nameBytes(value) > maxNameBytes {
		return errRepeatedNames
	}
	return nil
}

func decodeBase64(value *schema.Node) ([]byte, error) {
	content, err := base64.StdEncoding.DecodeString(value.Text())
	if err != nil || value.Kind() != '"' {
		return nil, errors.New("must be in base64, with padding")
	}
	return content, nil
}

func (b *Body) field(name string) Field {
	if i := slices.IndexFunc(b.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return b.Fields[i]
	}
	return Field{Name: name}
}

func (f *Field) parameter() *Parameter {
	return &Parameter{Name: f.Name, Style: f.Style, Explode: f.Explode, AllowReserved: f.AllowReserved}
}

// fileName returns the name that an object gives the field's file, or "".
func (f *Field) fileName(object *schema.Node) string { return textOfMember(object, f.FileName) }

// textOfMember returns "" for the empty name, which stands for no member.
func textOfMember(object *schema.Node, name string) string {
	if name == "" {
		return ""
	}
	return textOf(object.Get(name))
}

// texts returns what a field without a style sends, one text for each pair or part.
func (f *Field) texts(value *schema.Node) []string {
	if mediatype.IsJSON(f.MediaType) {
		return []string{value.JSON()}
	}
	var texts []string
	for _, element := range elementsOf(value) {
		texts = append(texts, textOf(element))
	}
	return texts
}

func (b *Body) form(object *schema.Node) []byte {
	var pairs []pair
	for _, member := range object.Members() {
		field := b.field(member.Name)
		if field.Styled {
			pairs = append(pairs, field.parameter().inQuery(member.Value)...)
			continue
		}
		for _, text := range field.texts(member.Value) {
			pairs = append(pairs, pair{field.Name, escape(text)})
		}
	}
	return []byte(joinPairs(pairs))
}
