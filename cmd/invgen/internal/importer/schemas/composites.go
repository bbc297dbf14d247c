package schemas

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/internal/pattern"
	"github.com/invgen/invgen/internal/schema"
)

func (m merger) mergeItems() {
	var items []*schema.Node
	for _, part := range m.parts {
		prefix, rest := part.Get("prefixItems"), part.Get("items")
		if rest.Kind() == '[' { // a tuple, as the drafts before 2020 write it
			prefix, rest = rest, part.Get("additionalItems")
		}
		if len(prefix.Elements()) > 0 {
			m.setTuple(prefix.Elements(), rest)
			return
		}
		if rest != nil {
			items = append(items, rest)
		}
	}
	if items != nil {
		m.Items = m.use(items...)
	}
}

func (m merger) setTuple(prefix []*schema.Node, rest *schema.Node) {
	m.Loosened = m.Loosened || len(m.parts) > 1
	for _, element := range prefix {
		m.Prefix = append(m.Prefix, m.use(element))
	}
	switch {
	case rest.Kind() == '{':
		m.Items = m.use(rest)
	case rest.Kind() == 'f' && m.Limit("maxItems") == nil:
		m.Limits = append(m.Limits, schema.Member{Name: "maxItems", Value: integer(big.NewInt(int64(len(prefix))))})
	}
}

var (
	conditionKeywords = []string{"not", "if", "contains", "propertyNames", "patternProperties", "dependencies", "dependentRequired", "dependentSchemas"}
	// unenforcedKeywords depend on how a schema is split into parts, which merging changes.
	unenforcedKeywords = []string{"unevaluatedProperties", "unevaluatedItems", "$dynamicRef", "$recursiveRef"}
)

func (m merger) mergeConditions() {
	for _, keyword := range unenforcedKeywords {
		for _, value := range m.values(keyword) {
			if keyword != "unevaluatedProperties" || !m.Closed {
				m.loosen(value, "%s is not carried over", keyword)
			}
		}
	}
	for _, part := range m.parts {
		for _, member := range part.Members() {
			if slices.Contains(conditionKeywords, member.Name) {
				m.addConditions(member, m.conditions(part, member.Name, member.Value))
			}
		}
	}
}

// addConditions adds those that one keyword gave, or none of them.
func (m merger) addConditions(from schema.Member, conditions []Condition) {
	for _, condition := range conditions {
		if slices.ContainsFunc(m.Conditions, func(c Condition) bool { return c.Keyword == condition.Keyword }) {
			m.dropCondition(from, "another part of the allOf has one")
			return
		}
		if condition.appliesInPlace() && m.isReachedFrom(condition.uses()) {
			m.dropCondition(from, "it leads back to its own schema")
			return
		}
	}
	m.Conditions = append(m.Conditions, conditions...)
}

func (m merger) dropCondition(keyword schema.Member, why string) {
	m.loosen(keyword.Value, "%s is dropped, since %s", keyword.Name, why)
	if keyword.Name == "patternProperties" { // the properties that it named would count as others
		m.Closed, m.Others = false, m.use()
	}
}

func (m merger) conditions(part *schema.Node, keyword string, value *schema.Node) []Condition {
	switch keyword {
	case "if":
		conditions := []Condition{{Keyword: keyword, Schema: m.use(value)}}
		for _, outcome := range []string{"then", "else"} {
			if part.Get(outcome) != nil {
				conditions = append(conditions, Condition{Keyword: outcome, Schema: m.use(part.Get(outcome))})
			}
		}
		return conditions
	case "contains":
		if part.Get("minContains") != nil || part.Get("maxContains") != nil {
			m.loosen(value, "contains with a count is not carried over")
			return nil
		}
	case "propertyNames":
		if value.Key() == `{"type":"string"}` { // as every name is
			return nil
		}
	case "patternProperties":
		return m.patternProperties(value)
	case "dependencies", "dependentRequired", "dependentSchemas":
		return m.dependencies(value)
	}
	return []Condition{{Keyword: keyword, Schema: m.use(value)}}
}

func (m merger) patternProperties(value *schema.Node) []Condition {
	condition := Condition{Keyword: "patternProperties"}
	for _, member := range value.Members() {
		portable, ok := pattern.Portable(member.Name)
		if !ok || slices.ContainsFunc(condition.Named, func(p Property) bool { return p.Name == portable }) {
			m.dropCondition(schema.Member{Name: condition.Keyword, Value: value}, "Go and JavaScript do not read its patterns alike")
			return nil
		}
		condition.Named = append(condition.Named, Property{Name: portable, Use: m.use(member.Value)})
	}
	if condition.Named == nil {
		return nil
	}
	return []Condition{condition}
}

// dependencies sorts the two kinds, which the drafts before 2019 keep under one keyword.
func (m merger) dependencies(value *schema.Node) []Condition {
	var (
		lists      []schema.Member
		named      []Property
		conditions []Condition
	)
	for _, member := range value.Members() {
		if member.Value.Kind() != '[' {
			named = append(named, Property{Name: member.Name, Use: m.use(member.Value)})
			continue
		}
		names := slices.DeleteFunc(distinct(member.Value.Elements()), func(name *schema.Node) bool { return name.Kind() != '"' })
		lists = append(lists, schema.Member{Name: member.Name, Value: schema.Array(names...)})
	}
	if lists != nil {
		conditions = append(conditions, Condition{Keyword: "dependentRequired", Data: schema.Object(lists...)})
	}
	if named != nil {
		conditions = append(conditions, Condition{Keyword: "dependentSchemas", Named: named})
	}
	return conditions
}

// appliesInPlace reports whether a condition's schemas are for the value itself, and not for one inside it.
func (c Condition) appliesInPlace() bool {
	return !slices.Contains([]string{"contains", "propertyNames", "patternProperties"}, c.Keyword)
}

func (m merger) mergeUnions() {
	for _, keyword := range unionKeywords {
		for _, value := range m.values(keyword) {
			if branches := m.branches(value); len(branches) > 1 {
				// The branches of real APIs' unions do not exclude one another as they claim to.
				m.Loosened = m.Loosened || keyword == "oneOf" && m.options.Request
				m.addUnion(Union{Exclusive: keyword == "oneOf" && !m.options.Request}, branches)
			}
		}
	}
}

func (m merger) addUnion(union Union, branches []*schema.Node) {
	// A schema of one part is no subtype. If it takes any member, its branches must be searched for a removed one.
	needsBranches := len(m.parts) == 1 && (m.Properties == nil || m.Others != nil)
	if !needsBranches && slices.ContainsFunc(branches, m.includes) {
		m.Loosened = true // a subtype inherits its parent's list of subtypes, and is one of them
		return
	}
	for i, tag := range m.taggedBranches(branches) {
		branch := m.use(tag, branches[i])
		if marks := m.readOnlyMarks(branch); marks != nil {
			branch = m.use(append(marks, tag, branches[i])...)
		}
		m.excuseReadOnly(branch)
		union.Branches = append(union.Branches, branch)
	}
	isEnum := !slices.ContainsFunc(union.Branches, func(branch *Use) bool { return branch.Enum == nil })
	switch {
	case m.isReachedFrom(union.Branches):
		m.loosen(m.Source, "a union is dropped, since it is one of its own branches")
		m.dropped = append(m.dropped, union.Branches...)
	case isEnum && len(m.Inner()) == 0 && m.Enum == nil:
		m.foldEnums(union, branches)
	default:
		m.Unions = append(m.Unions, union)
	}
}

// includes reports whether a schema has constraints, and this one has them all.
func (m merger) includes(node *schema.Node) bool {
	c, _ := m.collectAll(nil, node)
	return c.parts != nil && variant{parts: m.parts}.extends(variant{parts: c.parts})
}

// foldEnums makes one enum of a union of them, which is how documents describe each value.
func (m merger) foldEnums(union Union, branches []*schema.Node) {
	var (
		values []*schema.Node
		legend []string
	)
	for i, branch := range union.Branches {
		values = append(values, branch.Enum...)
		meaning := cmp.Or(branch.Description, document.Text(branches[i].Get("title")))
		if len(branch.Enum) == 1 && meaning != "" && !strings.EqualFold(meaning, branch.Enum[0].Text()) {
			legend = append(legend, branch.Enum[0].JSON()+": "+strings.Join(strings.Fields(meaning), " "))
		}
	}
	m.Types, m.Limits, m.Pattern, m.Legend = nil, nil, "", strings.Join(legend, "\n")
	m.setEnum(distinct(values))
}

// isReachedFrom reports whether checking a value against some schemas leads to this one, for the same value.
func (m merger) isReachedFrom(uses []*Use) bool {
	return slices.Contains(Union{Branches: uses}.WithBranches(), m.Schema)
}
