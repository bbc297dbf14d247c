package rest

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"mime"
	"mime/multipart"
	"net/textproto"
	"path"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/mediatype"
	"github.com/invgen/invgen/internal/schema"
)

// encode returns the bytes of a body, and its Content-Type.
func (b *Body) encode(value *schema.Node) (content []byte, mediaType string, err error) {
	switch b.Format {
	case JSONBody:
		return []byte(value.JSON()), b.MediaType, nil
	case TextBody:
		return []byte(textOf(value)), b.MediaType, nil
	case BinaryBody:
		content, err = decodeBase64(value)
		return content, b.MediaType, err
	}
	if value.Kind() != '{' {
		return nil, "", fmt.Errorf("must be an object, since it is sent as %s", b.MediaType)
	}
	if b.Format == FormBody {
		return b.form(value), b.MediaType, nil
	}
	return b.multipart(value)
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

// A part is one part of a multipart body.
type part struct {
	name, fileName, mediaType string
	content                   []byte
}

func (b *Body) multipart(object *schema.Node) (content []byte, mediaType string, err error) {
	var buffer bytes.Buffer
	writer := multipart.NewWriter(&buffer)
	for _, member := range object.Members() {
		namesFile := func(f Field) bool { return f.FileName != "" && f.FileName == member.Name }
		if slices.ContainsFunc(b.Fields, namesFile) {
			continue
		}
		field := b.field(member.Name)
		parts, err := field.parts(member.Value, object)
		if err != nil {
			return nil, "", fmt.Errorf("%s: %w", member.Name, err)
		}
		for _, part := range parts {
			if err := part.write(writer); err != nil {
				return nil, "", err
			}
		}
	}
	err = writer.Close()
	return buffer.Bytes(), mediatype.Essence(b.MediaType) + "; boundary=" + writer.Boundary(), err
}

// parts returns the parts for a field's value, which is a member of the object.
func (f *Field) parts(value, object *schema.Node) ([]part, error) {
	var parts []part
	switch {
	case value.Kind() == 'n' && f.File:
	case f.File:
		fileName := cmp.Or(textOf(object.Get(f.FileName)), f.Name)
		mediaType := cmp.Or(f.MediaType, mime.TypeByExtension(path.Ext(fileName)), mediatype.Binary)
		for _, element := range elementsOf(value) {
			content, err := decodeBase64(element)
			if err != nil {
				return nil, err
			}
			parts = append(parts, part{f.Name, fileName, mediaType, content})
		}
	case f.Styled:
		for _, pair := range f.parameter().pairs(value, verbatim) {
			parts = append(parts, part{name: pair.name, content: []byte(pair.value)})
		}
	default:
		elements := elementsOf(value)
		for i, text := range f.texts(value) {
			mediaType := f.MediaType
			if mediaType == "" && elements[i].Kind() == '{' {
				mediaType = mediatype.JSON
			}
			parts = append(parts, part{name: f.Name, mediaType: mediaType, content: []byte(text)})
		}
	}
	return parts, nil
}

// inDisposition escapes a name as browsers do, so that it cannot end its header.
var inDisposition = strings.NewReplacer("\r", "%0D", "\n", "%0A", `"`, "%22", `\`, `\\`)

func (p *part) write(to *multipart.Writer) error {
	disposition := `form-data; name="` + inDisposition.Replace(p.name) + `"`
	if p.fileName != "" {
		disposition += `; filename="` + inDisposition.Replace(p.fileName) + `"`
	}
	header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
	if p.mediaType != "" {
		header.Set("Content-Type", p.mediaType)
	}
	writer, err := to.CreatePart(header)
	if err == nil {
		_, err = writer.Write(p.content)
	}
	return err
}
