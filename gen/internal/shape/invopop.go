package shape

import (
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The SDK reads a jsonschema tag as a description, and so do we. But for
// invopop/jsonschema, which many servers were written with, it is a list of settings:
//
//	jsonschema:"required,minimum=1,description=The page\\, from 1"
//
// Read as a description, that would constrain nothing. This file says the same in our tags:
//
//	required:"true" minimum:"1" jsonschema:"The page, from 1"
//
// The json tag is never changed: the program may also encode the struct, and
// omitempty would drop a false or a zero from what it sends.

// settingList matches a jsonschema tag that holds settings, and not prose that has a "=" in it.
// mcp-go also takes a description with "enum=" settings after it.
var settingList = regexp.MustCompile(`^(\S*=|(\w+, *)+\w+=|((required|nullable|omitempty)(,|$))+$)|, *enum=`)

// hasSettings reports whether a field's tag is in the style of invopop/jsonschema.
func hasSettings(tag string) bool {
	if !strings.Contains(tag, "jsonschema") {
		return false // as most are, without the cost of a match
	}
	value := tagValue(tag, "jsonschema")
	isProse := strings.Contains(value, " ") && !strings.Contains(value, "=") // which is slow to match
	return !isProse && settingList.MatchString(value) || tagValue(tag, "jsonschema_extras") != ""
}

// A setting is one element of such a list: "required", or "minimum=1".
type setting struct{ name, value string }

func (s setting) String() string { return strings.TrimSuffix(s.name+"="+s.value, "=") }

// settingTypes gives the JSON types on which invopop reads each limit. It passes over the setting on any other.
var settingTypes = map[string][]string{
	"minLength": {"string"}, "maxLength": {"string"}, "pattern": {"string"}, "format": {"string"},
	"minimum": numeric, "maximum": numeric, "exclusiveMinimum": numeric, "exclusiveMaximum": numeric, "multipleOf": numeric,
	"minItems": {"array"}, "maxItems": {"array"}, "uniqueItems": {"array"},
	"minProperties": {"object"}, "maxProperties": {"object"},
	"enum":    {"string", "integer", "number"},
	"const":   {"string", "integer", "number", "boolean"},
	"example": {"string", "integer", "number"},
	"default": {"string", "integer", "number", "boolean", "array"},
}

var numeric = []string{"integer", "number"}

// splitSettings splits a list at its commas, but for those that are escaped, and
// those that no setting follows. At the latter invopop cuts a description short, which nobody means.
func splitSettings(list string) []setting {
	var texts []string
	for part := range strings.SplitSeq(list, ",") {
		last := len(texts) - 1
		switch {
		case last >= 0 && strings.HasSuffix(texts[last], `\`):
			texts[last] = strings.TrimSuffix(texts[last], `\`) + "," + part
		case part == "":
		case startsSetting(part, texts):
			texts = append(texts, strings.TrimLeft(part, " "))
		case last >= 0 && strings.Contains(texts[last], "="):
			texts[last] += "," + part
		default:
			texts = append(texts, "description="+part)
		}
	}
	settings := make([]setting, len(texts))
	for i, text := range texts {
		settings[i].name, settings[i].value, _ = strings.Cut(text, "=")
	}
	return settings
}

var settingStart = regexp.MustCompile(`^([\w-]+=|(required|nullable|omitempty|optional|uniqueItems)$)`)

// startsSetting reports whether what follows a comma is a new setting. In a
// description, a space after the comma makes it prose, as in "Sorts, default=asc".
func startsSetting(part string, earlier []string) bool {
	inDescription := len(earlier) > 0 && strings.HasPrefix(earlier[len(earlier)-1], "description=")
	trimmed := strings.TrimLeft(part, " ")
	if inDescription && !strings.HasPrefix(trimmed, "enum=") {
		return settingStart.MatchString(part)
	}
	return settingStart.MatchString(trimmed)
}

// A translation is a field's tag with its settings said in our tags.
type translation struct {
	tag string
	// dropped are the settings that limit no value, such as a title, and have no tag.
	dropped []setting
	// unsaid are those that limit a value, and have no tag. To drop one would let more values in.
	unsaid []setting
}

// translate returns the translation of a tag on a field of some type. A tag of ours that is there already stays.
func translate(tag string, t types.Type) translation {
	if !hasSettings(tag) {
		return translation{tag: tag}
	}
	tr := translator{values: map[string][]string{}, kind: settingType(t)}
	if element, keyword := elementOf(pointee(t)); keyword == "items" && tr.kind == "array" {
		tr.itemKind = settingType(element)
	}
	if description := tagValue(tag, "jsonschema_description"); description != "" {
		tr.values["description"] = []string{description}
	}
	for _, s := range slices.Concat(splitSettings(tagValue(tag, "jsonschema")), splitSettings(tagValue(tag, "jsonschema_extras"))) {
		tr.read(s)
	}
	tr.makeInclusive("exclusiveMinimum", "minimum", 1)
	tr.makeInclusive("exclusiveMaximum", "maximum", -1)
	tr.tag = withoutTags(tag, "jsonschema", "jsonschema_description", "jsonschema_extras")
	tr.write()
	return tr.translation
}

// settingType returns the JSON type that decides which settings apply to a Go type, or nothing.
func settingType(t types.Type) string {
	t = pointee(t)
	if kind := selfDecoding(t); kind == Text || kind == Time || isBytes(t) {
		return "string"
	}
	if isRawMessage(t) {
		return ""
	}
	kind, _ := outputType(t.Underlying())
	return kind
}

// A translator gathers the settings of one field.
type translator struct {
	translation
	kind, itemKind string              // JSON types: the field's, and that of a list's items
	values         map[string][]string // by setting
}

func (tr *translator) read(s setting) {
	appliesTo, isLimit := settingTypes[s.name]
	switch {
	case s.name == "required", s.name == "description", s.name == headerKeyword:
		tr.keep(s)
	case s.name == "omitempty", s.name == "optional", s.name == "type" && s.value == tr.kind:
		// It says nothing new.
	case s.name == "type", strings.HasPrefix(s.name, "oneof_"), strings.HasPrefix(s.name, "anyof_"):
		tr.unsaid = append(tr.unsaid, s)
	case isLimit && slices.Contains(appliesTo, tr.kind):
		tr.readLimit(s)
	case isLimit && slices.Contains(appliesTo, tr.itemKind) && s.name != "example":
		tr.readItemLimit(s)
	default:
		tr.dropped = append(tr.dropped, s)
	}
}

func (tr *translator) keep(s setting) { tr.values[s.name] = append(tr.values[s.name], s.value) }

func (tr *translator) readLimit(s setting) {
	switch {
	case s.name == "exclusiveMinimum", s.name == "exclusiveMaximum":
		tr.keep(s) // until the inclusive bound is known too
	case s.name == "enum" && !isListable(s.value):
		tr.unsaid = append(tr.unsaid, s)
	case s.name == "example" || slices.Contains(constraintTags, s.name):
		tr.keep(s)
	default:
		tr.unsaid = append(tr.unsaid, s)
	}
}

// makeInclusive says an exclusive bound of an integer as the inclusive one that is
// a step inside it, 1 for a minimum and -1 for a maximum. If there are both, the stricter stays.
func (tr *translator) makeInclusive(exclusive, inclusive string, step int64) {
	for _, text := range tr.values[exclusive] {
		bound, err := strconv.ParseInt(text, 10, 32)
		other := bound
		if given := tr.values[inclusive]; given != nil && err == nil {
			other, err = strconv.ParseInt(given[len(given)-1], 10, 32)
		}
		switch {
		case err != nil || tr.kind != "integer":
			tr.unsaid = append(tr.unsaid, setting{exclusive, text})
		case other*step <= bound*step:
			tr.keep(setting{inclusive, strconv.FormatInt(bound+step, 10)})
		}
	}
}

// readItemLimit reads a setting that is about a list's items. Of our tags, only enum is.
func (tr *translator) readItemLimit(s setting) {
	if s.name == "enum" {
		tr.readLimit(s)
	} else {
		tr.unsaid = append(tr.unsaid, s)
	}
}

// isListable reports whether a value comes back whole from a list with commas between.
func isListable(value string) bool {
	return value != "" && value == strings.TrimSpace(value) && !strings.Contains(value, ",")
}

// write adds our tags, with the description last, since it is the longest.
func (tr *translator) write() {
	add := func(key, value string) {
		if !hasTag(tr.tag, key) {
			tr.tag = withTag(tr.tag, key, value)
		} else if tagValue(tr.tag, key) != value { // ours may be the looser
			tr.unsaid = append(tr.unsaid, setting{key, value})
		}
	}
	if tr.values["required"] != nil {
		add("required", "true")
		for _, unused := range tr.values["default"] {
			tr.dropped = append(tr.dropped, setting{"default", unused})
		}
		delete(tr.values, "default")
	}
	tr.values["examples"], tr.values["header"] = tr.values["example"], tr.values[headerKeyword]
	for _, key := range constraintTags {
		values := tr.values[key]
		switch {
		case values == nil:
		case key == "enum":
			add(key, strings.Join(values, ","))
		case key == "examples", key == "default" && tr.kind == "array":
			add(key, listText(values))
		default:
			add(key, values[len(values)-1])
		}
	}
	if texts := tr.values["description"]; texts != nil {
		last := texts[len(texts)-1]
		tr.tag = withDescription(tr.tag, last)
		for _, text := range texts { // a mistyped "requird" is among them
			if text != last {
				tr.dropped = append(tr.dropped, setting{name: strconv.Quote(text)})
			}
		}
	}
}

// listText writes values with commas between, or as a JSON array if that would not give them back.
func listText(values []string) string {
	if every(values, isListable) && !strings.HasPrefix(values[0], "[") {
		return strings.Join(values, ",")
	}
	if len(values) == 1 && strings.HasPrefix(values[0], "[") {
		return values[0] // the author has written the array
	}
	quoted := make([]Value, len(values))
	for i, value := range values {
		quoted[i] = quote(value)
	}
	return string(array(quoted))
}

// withDescription returns a tag with a description, under a key that will not take it for settings.
func withDescription(tag, text string) string {
	switch {
	case text == "":
		return tag
	case text == hiddenField || settingList.MatchString(text):
		return withTag(tag, "jsonschema_description", text)
	}
	return withTag(tag, "jsonschema", text)
}

// hiddenField is the jsonschema tag of a field that is not an argument, though it is still encoded.
const hiddenField = "-"

// taggedDescription returns the description in a tag, which has no settings.
func taggedDescription(tag string) string {
	if text := tagValue(tag, "jsonschema"); text != "" && text != hiddenField {
		return strings.TrimSpace(text)
	}
	return strings.TrimSpace(tagValue(tag, "jsonschema_description"))
}
