package shape

import (
	"go/token"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/invgen/invgen/internal/suggest"
)

// constraintTags are applied in this order: each may depend on those before it.
var constraintTags = []string{
	"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "pattern", "format", "enum", "default", "header",
}

var knownTags = append([]string{"json", "jsonschema"}, constraintTags...)

// foreignTags belong to other libraries, though they are within two edits of ours.
var foreignTags = []string{"bson", "env", "form", "gson", "hjson", "ion", "json5", "jsonb", "leader", "reader"}

// unenforcedTags look like constraints, but would constrain nothing.
var unenforcedTags = map[string]string{
	"min":              `use minimum, minLength or minItems`,
	"max":              `use maximum, maxLength or maxItems`,
	"minlen":           `did you mean "minLength"?`,
	"maxlen":           `did you mean "maxLength"?`,
	"regex":            `did you mean "pattern"?`,
	"regexp":           `did you mean "pattern"?`,
	"exclusiveminimum": `use minimum, or //inv:schema`,
	"exclusivemaximum": `use maximum, or //inv:schema`,
	"multipleof":       `use //inv:schema`,
	"uniqueitems":      `use //inv:schema`,
	"minproperties":    `use //inv:schema`,
	"maxproperties":    `use //inv:schema`,
}

func tagValue(tag, key string) string { return reflect.StructTag(tag).Get(key) }

var tagPair = regexp.MustCompile(`^ *([^\x00-\x20:",\x7f]+):("(?:[^"\\]|\\.)*")`)

// tagKeys returns the keys of a struct tag, and the part from which on it is malformed.
func tagKeys(tag string) (keys []string, malformed string) {
	for strings.Trim(tag, " ") != "" {
		pair := tagPair.FindStringSubmatch(tag)
		if pair == nil {
			return keys, strings.Trim(tag, " ")
		}
		if _, err := strconv.Unquote(pair[2]); err != nil {
			return keys, strings.Trim(tag, " ")
		}
		keys, tag = append(keys, pair[1]), tag[len(pair[0]):]
	}
	return keys, ""
}

func (a *Analyzer) applyTags(f *Field, m *member) {
	if a.program.Owns(m.field().Pkg()) {
		a.checkTagKeys(m.tag, f.Pos)
		a.checkJSONTag(m, f.Pos)
	}
	if f.Shape.Base().Kind == Invalid {
		return
	}
	for _, key := range constraintTags {
		if value, ok := reflect.StructTag(m.tag).Lookup(key); ok {
			if err := f.constrain(key, value); err != nil {
				a.diags.Errorf(f.Pos, "%s:%q on %s: %v", key, value, m.field().Name(), err)
			}
		}
	}
}

func (a *Analyzer) checkTagKeys(tag string, pos token.Pos) {
	keys, malformed := tagKeys(tag)
	if malformed != "" {
		a.diags.Errorf(pos, `the struct tag is malformed at %s; write key:"value" pairs with spaces between, and each backslash twice`, malformed)
	}
	for i, key := range keys {
		switch hint := suggest.Hint(key, knownTags); {
		case slices.Contains(knownTags, key) && slices.Contains(keys[:i], key):
			a.diags.Errorf(pos, "the tag %q is given twice", key)
		case slices.Contains(knownTags, key) || slices.Contains(foreignTags, key):
		case unenforcedTags[strings.ToLower(key)] != "":
			a.diags.Errorf(pos, "the tag %q would not be enforced; %s", key, unenforcedTags[strings.ToLower(key)])
		case hint != "":
			a.diags.Errorf(pos, "unknown tag %q%s", key, hint)
		}
	}
}

var jsonOptions = []string{"omitempty", "omitzero", "string"}

func (a *Analyzer) checkJSONTag(m *member, pos token.Pos) {
	if name, _, _ := strings.Cut(tagValue(m.tag, "json"), ","); name != "" && !m.tagged {
		a.diags.Errorf(pos, "encoding/json does not accept the name %q", name)
	}
	for _, option := range m.options {
		if option != "" && !slices.Contains(jsonOptions, option) {
			a.diags.Errorf(pos, "unknown json option %q%s", option, suggest.Hint(option, jsonOptions))
		}
	}
}

// checkSkippedFields reports tags that have no effect, because JSON never sees their field.
func (a *Analyzer) checkSkippedFields(t types.Type) {
	fields := t.Underlying().(*types.Struct)
	for i := range fields.NumFields() {
		field := fields.Field(i)
		if name := tagValue(fields.Tag(i), "json"); !field.Exported() && !field.Embedded() && name != "" && name != "-" && a.program.Owns(field.Pkg()) {
			a.diags.Errorf(a.program.Pos(field), "the field %s has a json tag but is unexported, so it would not be an argument", field.Name())
		}
	}
}
