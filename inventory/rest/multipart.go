package rest

import (
	"bytes"
	"cmp"
	"fmt"
	"mime/multipart"
	"net/textproto"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/invgen/invgen/internal/mediatype"
	"github.com/invgen/invgen/internal/schema"
)

// A part is one part of a multipart body.
type part struct {
	name, fileName, mediaType string
	content                   []byte
}

func (b *Body) multipart(object *schema.Node) (content []byte, mediaType string, err error) {
	var buffer bytes.Buffer
	writer := multipart.NewWriter(&buffer)
	for _, member := range object.Members() {
		describesFile := func(f Field) bool { return member.Name == f.FileName || member.Name == f.MediaTypeMember }
		if member.Name != "" && slices.ContainsFunc(b.Fields, describesFile) {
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
	switch isFile := f.File || f.fileName(object) != ""; {
	case isFile && value.Kind() == 'n':
	case isFile:
		for _, element := range elementsOf(value) {
			file, err := f.file(element, object)
			if err != nil {
				return nil, err
			}
			parts = append(parts, file)
		}
	case f.Styled:
		return f.styledParts(value)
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

// file returns the part for one file of the field. The object may hold its name and its type.
func (f *Field) file(value, object *schema.Node) (file part, err error) {
	file = part{name: f.Name, fileName: cmp.Or(f.fileName(object), f.Name), mediaType: f.MediaType}
	if file.content, err = decodeBase64(value); err != nil || file.mediaType != "" {
		return file, err
	}
	file.mediaType, err = upload{
		content:  file.content,
		fileName: file.fileName,
		offered:  f.MediaTypes,
		argument: f.MediaTypeMember,
		stated:   textOfMember(object, f.MediaTypeMember),
	}.mediaType()
	return file, err
}

// innermostName finds "file" in each of file, photo[file] and photos[0][file][1].
var innermostName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([^\[\]]+?)\]?(?:\[\d+\])*$`)
})

// styledParts returns a part for each pair that the field's style makes of a value.
func (f *Field) styledParts(value *schema.Node) ([]part, error) {
	var parts []part
	for _, pair := range f.parameter().pairs(value, verbatim) {
		name := innermostName().FindStringSubmatch(pair.name)
		if name == nil || !slices.Contains(f.InnerFiles, name[1]) {
			parts = append(parts, part{name: pair.name, content: []byte(pair.value)})
			continue
		}
		file, err := (&Field{Name: pair.name}).file(schema.String(pair.value), nil)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name[1], err)
		}
		file.fileName = name[1]
		parts = append(parts, file)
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
