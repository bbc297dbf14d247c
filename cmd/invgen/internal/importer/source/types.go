package source

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/convert"
)

// types writes those that are not yet written: beside the one tool that needs them, or else with the shared ones.
func (w *writer) types(own *file, declarations []*convert.Declaration) {
	for _, d := range declarations {
		if w.written[d] {
			continue
		}
		w.written[d] = true
		f := own
		if w.users[d] > 1 {
			f = w.file(sharedGroup)
		}
		w.declaration(f, d)
		w.types(own, d.Uses)
	}
}

func (w *writer) declaration(f *file, d *convert.Declaration) {
	directive := ""
	if d.Constants != nil {
		directive = "//inv:enum\n"
	} else if d.Schema != "" {
		directive = w.schema(d.Name, d.Schema)
	}
	if description := bestComment(d.Description); description != "" {
		f.comment("", description)
		if directive != "" {
			f.printf("//\n")
		}
	}
	if d.Underlying == convert.RawJSON {
		f.use("encoding/json")
	}
	f.printf("%stype %s ", directive, d.Name)
	switch {
	case d.Underlying != "":
		f.printf("%s\n\n", d.Underlying)
	case d.Fields == nil:
		f.printf("struct{}\n\n")
	default:
		f.printf("struct {\n")
		for _, field := range d.Fields {
			f.field(field)
		}
		f.printf("}\n\n")
	}
	if d.Constants == nil {
		return
	}
	f.printf("// The values of %s.\nconst (\n", d.Name)
	for _, constant := range d.Constants {
		f.printf("%s %s = %s\n", constant.Name, d.Name, constant.Literal)
	}
	f.printf(")\n\n")
}

// looksLikeSettings matches what the generator would take for another library's use of the jsonschema tag.
var looksLikeSettings = regexp.MustCompile(`^(\S*=|(\w+, *)+\w+=|required\b)`)

func (f *file) field(field convert.Field) {
	tags := field.Tags
	switch description := tidy(field.Description); {
	case description == "":
	case isComment(description):
		f.comment("\t", description)
	case looksLikeSettings.MatchString(description):
		tags = append(slices.Clip(tags), convert.Tag{Key: "jsonschema", Value: "Note: " + description})
	default:
		tags = append(slices.Clip(tags), convert.Tag{Key: "jsonschema", Value: description})
	}
	if field.Type == convert.RawMessage {
		f.use("encoding/json")
	}
	f.printf("%s %s %s\n", field.Name, field.Type, tagLiteral(tags))
}

func tagLiteral(tags []convert.Tag) string {
	pairs := make([]string, len(tags))
	for i, tag := range tags {
		pairs[i] = tag.Key + ":" + strconv.Quote(tag.Value)
	}
	// A tag's values are Go strings, so they can spell the one character that a raw string cannot hold.
	return "`" + strings.ReplaceAll(strings.Join(pairs, " "), "`", `\x60`) + "`"
}
