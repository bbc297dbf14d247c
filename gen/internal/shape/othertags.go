package shape

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invgen/invgen/gen/internal/diag"
)

// checkOtherTags warns of tags that other libraries may need, where they say what the schema will not.
// Their fixes add our tags, and leave those. ours is the field's tag as we read it.
func (a *Analyzer) checkOtherTags(f *Field, ours string) {
	field := f.member.field()
	if text := tagValue(ours, "description"); text != "" && f.Description == "" {
		fix := a.fixOf(field, func(tag string) string { return withDescription(tag, text) })
		a.diags.WarnWithFix(fix, diag.IgnoredTag, f.Pos, `the tag "description" has no effect, so %q has no description; use a comment, or the tag "jsonschema"`, f.Name)
	}
	for _, key := range validatorTags {
		a.checkValidatorTag(f, ours, key)
	}
}

// validatorTags are those of go-playground/validator, gin, govalidator and ozzo.
var validatorTags = []string{"validate", "binding", "valid", "validation"}

// checkValidatorTag warns of a validator's tag, unless our tags say as much.
func (a *Analyzer) checkValidatorTag(f *Field, ours, key string) {
	rules := tagValue(ours, key)
	if rules == "" {
		return
	}
	missing, complete := f.tagsForValidator(ours, rules)
	var fix *diag.Fix
	advice := "add " + missing
	switch keys, _ := tagKeys(missing); {
	case !complete:
		advice = "run the validator in the handler, or use tags that are, such as " + cmp.Or(missing, "minimum and pattern")
	case missing == "":
		return
	case !slices.ContainsFunc(keys, func(key string) bool { return hasTag(ours, key) }): // to replace one could loosen it
		fix = a.fixOf(f.member.field(), func(tag string) string {
			for _, key := range keys {
				tag = withTag(tag, key, tagValue(missing, key))
			}
			return tag
		})
	}
	a.diags.WarnWithFix(fix, diag.IgnoredTag, f.Pos, "%s:%q is not enforced; %s", key, rules, advice)
}

// tagsForValidator returns the tags that a field lacks to enforce a validator's rules, and whether they say all of those.
func (f *Field) tagsForValidator(ours, rules string) (missing string, complete bool) {
	complete = true
	for rule := range strings.SplitSeq(rules, ",") {
		name, argument, _ := strings.Cut(strings.TrimSpace(rule), "=")
		isMet := name == "required" && f.Required
		if isMet || slices.Contains([]string{"", "-", "omitempty", "optional"}, name) {
			continue
		}
		if name == "dive" || strings.Contains(rule, "|") { // the rest is about the items, or this is a choice
			return missing, false
		}
		key, value := f.Shape.Base().tagForValidator(name, argument)
		switch {
		case key == "":
			complete = false
		case tagValue(ours, key) != value:
			missing = withTag(missing, key, value)
		}
	}
	return missing, complete
}

// tagForValidator returns our tag for one of a validator's rules, if there is one.
func (s *Shape) tagForValidator(name, argument string) (key, value string) {
	var least, most string
	switch {
	case s.isText():
		least, most = "minLength", "maxLength"
	case s.isAmount():
		least, most = "minimum", "maximum"
	case s.Kind == Slice:
		least, most = "minItems", "maxItems"
	default:
		return "", ""
	}
	switch {
	case name == "min", name == "gte":
		return least, argument
	case name == "max", name == "lte":
		return most, argument
	case name == "oneof" && s.Kind != Slice && !strings.Contains(argument, "'"): // quotes hold a value with spaces
		return "enum", strings.Join(strings.Fields(argument), ",")
	case s.isText() && slices.Contains([]string{"email", "uuid", "ipv4", "ipv6", "uri"}, name):
		return "format", name
	case s.isText() && name == "url":
		return "format", "uri"
	}
	return "", ""
}
