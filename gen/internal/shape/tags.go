package shape

import (
	"cmp"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/invgen/invgen/gen/internal/diag"
	"github.com/invgen/invgen/internal/goname"
	"github.com/invgen/invgen/internal/suggest"
)

// constraintTags are applied in this order: each may depend on those before it.
var constraintTags = []string{
	"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "pattern", "format", "enum", "default", "examples", "header",
}

var knownTags = append([]string{"json", "jsonschema"}, constraintTags...)

// foreignTags belong to other libraries, though they are within two edits of ours.
var foreignTags = []string{"bson", "env", "example", "form", "gson", "hjson", "ion", "json5", "jsonb", "leader", "reader"}

// abbreviations look like constraints, but are neither tags nor keywords. They
// are spelt as [suggest.Fold] leaves them.
var abbreviations = map[string]string{
	"min":    `use minimum, minLength or minItems`,
	"max":    `use maximum, maxLength or maxItems`,
	"minlen": `did you mean "minLength"?`,
	"maxlen": `did you mean "maxLength"?`,
	"regex":  `did you mean "pattern"?`,
	"regexp": `did you mean "pattern"?`,
}

// untaggedKeywords are keywords that no tag stands for, spelt in the same way.
var untaggedKeywords = map[string]string{
	"exclusiveminimum": `use minimum, or //inv:schema`,
	"exclusivemaximum": `use maximum, or //inv:schema`,
	"const":            `use enum with one value`,
	"xmcpheader":       `did you mean "header"?`,
	"multipleof":       `use //inv:schema`,
	"uniqueitems":      `use //inv:schema`,
	"minproperties":    `use //inv:schema`,
	"maxproperties":    `use //inv:schema`,
}

func tagValue(tag, key string) string { return reflect.StructTag(tag).Get(key) }

// tagKeys returns the keys of a struct tag, and the part from which on it is malformed.
func tagKeys(tag string) (keys []string, malformed string) {
	isForeign := func(r rune) bool { return r <= ' ' || r == '"' || r == ',' || r == 0x7f }
	for tag = strings.Trim(tag, " "); tag != ""; {
		key, rest, _ := strings.Cut(tag, ":")
		value, err := strconv.QuotedPrefix(rest)
		if key == "" || strings.ContainsFunc(key, isForeign) || err != nil || value[0] != '"' {
			return keys, tag
		}
		keys, tag = append(keys, key), strings.TrimLeft(rest[len(value):], " ")
	}
	return keys, ""
}

// constraintsIn returns the constraint tags that a struct tag has, in the order in which they apply.
func constraintsIn(tag string) (present []string) {
	keys, _ := tagKeys(tag)
	for _, key := range constraintTags {
		if slices.Contains(keys, key) {
			present = append(present, key)
		}
	}
	return present
}

func (a *Analyzer) applyTags(f *Field, m *member) {
	a.checkSpelling(m)
	if a.program.Owns(m.field().Pkg()) {
		a.checkDescriptionTag(m.field(), m.tag, ofArguments)
	}
	if f.Shape.Base().Kind == Invalid {
		return
	}
	for _, key := range constraintsIn(m.tag) {
		if err := f.constrain(key, tagValue(m.tag, key)); err != nil {
			a.diags.Errorf(f.Pos, "%s:%q on %s: %v", key, tagValue(m.tag, key), m.field().Name(), err)
		}
	}
	if s := f.Shape.Base(); s.jsonType() == "string" && !isEnforced(s.Format) {
		a.diags.Warnf(diag.UnenforcedFormat, f.Pos, "format:%q on %s %s", s.Format, m.field().Name(), unenforcedFormat)
	}
}

// checkSpelling reports the slips in an argument's tags, if the user can mend them.
func (a *Analyzer) checkSpelling(m *member) {
	if m.tag == "" || !a.program.Owns(m.field().Pkg()) {
		return
	}
	pos := a.program.Pos(m.field())
	a.checkTagKeys(m.tag, pos)
	a.checkJSONName(m.tag, pos)
	a.checkJSONOptions(m, pos)
}

func (a *Analyzer) checkTagKeys(tag string, pos token.Pos) {
	keys, malformed := tagKeys(tag)
	if malformed != "" {
		a.diags.Errorf(pos, `the struct tag is malformed at %s; write key:"value" pairs with spaces between, and each backslash twice`, malformed)
	}
	for i, key := range keys {
		known := slices.Contains(knownTags, key)
		if known && slices.Contains(keys[:i], key) {
			a.diags.Errorf(pos, "the tag %q is given twice", key)
		}
		if known || slices.Contains(foreignTags, key) {
			continue
		}
		folded := suggest.Fold(key)
		instead := cmp.Or(abbreviations[folded], untaggedKeywords[folded])
		switch hint := suggest.Hint(key, knownTags); {
		case instead != "":
			a.diags.Errorf(pos, "the tag %q would not be enforced; %s", key, instead)
		case hint != "":
			a.diags.Errorf(pos, "unknown tag %q%s", key, hint)
		}
	}
}

var jsonOptions = []string{"omitempty", "omitzero", "string"}

// jsonName returns the name in a json tag, and whether encoding/json would use it or none is given.
func jsonName(tag string) (name string, ok bool) {
	name, _, _ = strings.Cut(tagValue(tag, "json"), ",")
	return name, name == "" || goname.IsJSONName(name)
}

func (a *Analyzer) checkJSONName(tag string, pos token.Pos) {
	switch name, ok := jsonName(tag); {
	case !ok:
		a.diags.Errorf(pos, "encoding/json does not accept the name %q", name)
	case name == "omitempty" || name == "omitzero":
		a.diags.Errorf(pos, `%q would be the field's name; for the option, write json:",%[1]s"`, name)
	}
}

func (a *Analyzer) checkJSONOptions(m *member, pos token.Pos) {
	for _, option := range m.options {
		if option != "" && !slices.Contains(jsonOptions, option) {
			a.diags.Errorf(pos, "unknown json option %q%s", option, suggest.Hint(option, jsonOptions))
		}
	}
}

// checkSkippedFields reports tags that have no effect, because their field is not an argument.
// An embedded struct's own schema has none either, so lost is told of each.
func (a *Analyzer) checkSkippedFields(t types.Type, lost func(embedded *types.Var, described *TypeSchema)) {
	eachField(t, func(field *types.Var, tag string, inlined bool) {
		if inlined {
			if described := a.SchemaOf(pointee(field.Type())); described != nil {
				lost(field, described)
			}
		}
		if tag == "" || !a.program.Owns(field.Pkg()) {
			return
		}
		if inlined {
			a.checkEmbeddedTags(field, tag)
		} else if name := tagValue(tag, "json"); !field.Exported() && !field.Embedded() && name != "" && name != "-" {
			a.diags.Errorf(a.program.Pos(field), "the field %s has a json tag but is unexported, so it would not be an argument", field.Name())
		}
	})
}

func (a *Analyzer) checkEmbeddedTags(field *types.Var, tag string) {
	pos := a.program.Pos(field)
	a.checkTagKeys(tag, pos)
	a.checkJSONName(tag, pos)
	a.checkDescriptionTag(field, tag, ofResult)
	for _, key := range constraintsIn(tag) {
		a.diags.Errorf(pos, "the tag %q has no effect on the embedded %s, whose fields take its place; put it on one of them", key, field.Name())
	}
}
