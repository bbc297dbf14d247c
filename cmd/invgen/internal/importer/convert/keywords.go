package convert

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/schemas"
	"github.com/invgen/invgen/internal/pattern"
	"github.com/invgen/invgen/internal/schema"
)

// schema renders a schema's own keywords.
func (r *renderer) schema(s *schemas.Schema, depth int) rendering {
	key := renderKey{s, depth}
	if known, ok := r.rendered[key]; ok {
		return known
	}
	out := rendering{facts: facts{loosened: s.Loosened || s.Format != "", refers: r.isDefined(s)}}
	if len(s.Types) == 1 {
		out.add("type", schema.String(string(s.Types[0])))
	} else if s.Types != nil {
		out.add("type", stringList(s.Types))
	}
	if depth == 0 && len(s.Inner()) > 0 {
		out.cut, out.loosened, out.exposed = true, true, s.Removal()
		s = &schemas.Schema{Types: s.Types}
	}
	if s.Enum != nil {
		out.add("enum", schema.Array(s.Enum...))
	}
	if s.Pattern != "" {
		out.add("pattern", schema.String(s.Pattern))
	}
	for _, limit := range s.Limits {
		out.add(limit.Name, limit.Value)
	}
	r.addItems(&out, s, below(depth))
	r.addProperties(&out, s, below(depth))
	r.addUnions(&out, s, below(depth))
	r.addConditions(&out, s, below(depth))
	r.addClosing(&out, s)
	addForbidden(&out, s, s.Forbidden)
	r.rendered[key] = out
	return out
}

func (r *renderer) named(out *rendering, properties []schemas.Property, depth int) *schema.Node {
	members := make([]schema.Member, len(properties))
	for i, property := range properties {
		members[i] = schema.Member{Name: property.Name, Value: out.hold(r.use(property.Use, depth))}
		out.bytes += len(property.Name) + punctuation
	}
	return schema.Object(members...)
}

// addItems gives every array "items", as addProperties gives every object "properties": some clients insist.
func (r *renderer) addItems(out *rendering, s *schemas.Schema, depth int) {
	if s.Prefix != nil {
		var prefix []*schema.Node
		for _, use := range s.Prefix {
			prefix = append(prefix, out.hold(r.use(use, depth)))
		}
		out.attach("prefixItems", schema.Array(prefix...))
	}
	if s.Items != nil {
		out.attach("items", out.hold(r.use(s.Items, depth)))
	} else if slices.Contains(s.Types, schemas.Array) {
		out.add("items", schema.Object())
	}
}

func (r *renderer) addProperties(out *rendering, s *schemas.Schema, depth int) {
	if s.Properties != nil || slices.Contains(s.Types, schemas.Object) {
		out.attach("properties", r.named(out, s.Properties, depth))
	}
	var required []string
	for _, property := range s.Properties {
		if property.Required {
			required = append(required, property.Name)
		}
	}
	if required = append(required, s.Undescribed...); required != nil {
		out.add("required", stringList(required))
	}
	switch {
	case s.Closed:
		out.add("additionalProperties", schema.Bool(false))
	case s.Others != nil && isAny(s.Others.Schema):
		out.add("additionalProperties", schema.Bool(true))
	case s.Others != nil:
		out.attach("additionalProperties", out.hold(r.use(s.Others, depth)))
	}
}

// addForbidden refuses members by a pattern. If they were properties, null would pass for their absence, and be sent.
func addForbidden(out *rendering, s *schemas.Schema, names []string) {
	if isRefusedAlready := s.Closed && s.Conditions == nil; len(names) == 0 || isRefusedAlready {
		return
	}
	patterns := schema.Object(out.members...).Get("patternProperties").Members()
	for _, name := range names {
		expression, _ := pattern.Portable(spellingsOf(name, s)) // it has only text and sets of letters
		patterns = append(without(patterns, expression), schema.Member{Name: expression, Value: schema.Bool(false)})
	}
	out.members = without(out.members, "patternProperties")
	out.add("patternProperties", schema.Object(patterns...))
}

// spellingsOf returns a pattern for the keys that an API may take for a name. Those in Go and .NET ignore
// case, and those in PHP and Ruby read "name[]" as a list. If an object tells such keys apart, so does its API.
func spellingsOf(name string, object *schemas.Schema) string {
	isSpelling := func(key string) bool {
		start, _, _ := strings.Cut(key, "[")
		return key != name && (strings.EqualFold(key, name) || strings.EqualFold(start, name))
	}
	for _, part := range object.WithBranches() {
		if slices.ContainsFunc(part.Names(), isSpelling) {
			return "^" + regexp.QuoteMeta(name) + "$"
		}
	}
	var letters strings.Builder
	for _, r := range name {
		letters.WriteString(inAnyCase(r))
	}
	return "^" + letters.String() + `(\[|$)`
}

// inAnyCase returns a pattern for a character, since JSON Schema's patterns have no flags.
func inAnyCase(r rune) string {
	cases := []rune{r}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		cases = append(cases, other)
	}
	if len(cases) == 1 {
		return regexp.QuoteMeta(string(r))
	}
	return "[" + string(cases) + "]"
}

func without(members []schema.Member, name string) []schema.Member {
	return slices.DeleteFunc(slices.Clone(members), func(m schema.Member) bool { return m.Name == name })
}

// guardedNames returns the members of some branches that an overlay has removed, or that lead to one which it has.
// A branch that does not name such a member would take it unchecked.
func guardedNames(branches []*schemas.Schema) (names []string) {
	for _, part := range branches {
		if part.Removal() == nil {
			continue
		}
		names = append(names, part.Forbidden...)
		for _, property := range part.Properties {
			if property.Removal() != nil {
				names = append(names, property.Name)
			}
		}
	}
	return names
}

// guardsElements reports whether one of some branches is a list whose elements lead to a removed member.
func guardsElements(branches []*schemas.Schema) bool {
	return slices.ContainsFunc(branches, func(part *schemas.Schema) bool {
		return slices.ContainsFunc(elementsOf(part), func(element *schemas.Use) bool { return element.Removal() != nil })
	})
}

func elementsOf(s *schemas.Schema) []*schemas.Use {
	return (&schemas.Schema{Prefix: s.Prefix, Items: s.Items}).Inner()
}

func describesElements(s *schemas.Schema) bool { return s.Items != nil || s.Prefix != nil }

// branches renders those of one of a schema's unions.
func (r *renderer) branches(out *rendering, s *schemas.Schema, union schemas.Union, depth int) *schema.Node {
	var elements []*schema.Node
	var guarded []string
	var isListGuarded bool
	if s.Removal() != nil {
		parts := union.WithBranches()
		guarded, isListGuarded = guardedNames(parts), guardsElements(parts)
	}
	for _, branch := range union.Branches {
		rendered := r.use(branch, depth)
		if guarded != nil && branch.Allows(schemas.Object) {
			parts := append(branch.WithBranches(), s)
			addForbidden(&rendered, branch.Schema, slices.DeleteFunc(slices.Clone(guarded), func(name string) bool {
				return slices.ContainsFunc(parts, func(part *schemas.Schema) bool { return part.Property(name) != nil })
			}))
		}
		// A branch that says nothing of elements would take that list unchecked, as an object without a "type" does.
		if isListGuarded && branch.Allows(schemas.Array) && !slices.ContainsFunc(branch.WithBranches(), describesElements) {
			zero, _ := schema.Parse([]byte("0"))
			rendered.members = without(rendered.members, "maxItems")
			rendered.add("maxItems", zero)
		}
		elements = append(elements, out.hold(rendered))
	}
	return schema.Array(elements...)
}

func (r *renderer) addUnions(out *rendering, s *schemas.Schema, depth int) {
	var unions []*schema.Node
	for _, union := range s.Unions {
		var all rendering
		branches := r.branches(&all, s, union, depth)
		// A value that fits two loosened branches would fail a oneOf.
		keyword := "anyOf"
		if union.Exclusive && !all.loosened {
			keyword = "oneOf"
		} else if union.Exclusive {
			all.loosened = true
		}
		all.height-- // the list is no level of its own
		out.include(all.facts)
		unions = append(unions, schema.Object(schema.Member{Name: keyword, Value: branches}))
	}
	if len(unions) == 1 {
		only := unions[0].Members()[0]
		out.attach(only.Name, only.Value)
	} else if unions != nil {
		out.attach("allOf", schema.Array(unions...))
	}
}

func (r *renderer) addConditions(out *rendering, s *schemas.Schema, depth int) {
	hasIf := false
	for _, condition := range s.Conditions {
		isOutcome := condition.Keyword == "then" || condition.Keyword == "else"
		switch {
		case isOutcome && !hasIf:
		case condition.Data != nil:
			out.add(condition.Keyword, condition.Data)
		case condition.Named != nil:
			out.attach(condition.Keyword, r.named(out, condition.Named, depth))
		default:
			inner := r.use(condition.Schema, depth)
			// To loosen what is negated would be to refuse more.
			isNegated := condition.Keyword == "not" || condition.Keyword == "if"
			if isNegated && inner.loosened {
				r.Report(s.Source, "%s cannot be carried over exactly, so it is dropped", condition.Keyword)
				out.loosened, out.cut = true, out.cut || inner.cut
				continue
			}
			hasIf = hasIf || condition.Keyword == "if"
			out.attach(condition.Keyword, out.hold(inner))
		}
	}
}
