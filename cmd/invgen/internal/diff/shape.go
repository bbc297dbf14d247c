package diff

import (
	"maps"
	"slices"

	"github.com/invgen/invgen/internal/schema"
)

// A shape is the values of one JSON type that a schema allows. A schema allows
// the union of its shapes, in which $ref, allOf, anyOf, oneOf and lists of
// types no longer appear, so two spellings of one schema compare as equal.
type shape struct {
	kind   string         // one of jsonTypes, or "integer"
	values []*schema.Node // nil unless they are enumerated
	limits [len(limitKeywords)]limit

	properties *schema.Node // an object of schemas
	required   []string
	others     *schema.Node // additionalProperties
	items      *schema.Node

	// opaque holds the other keywords that limit values. All that is known of
	// two of them is whether they are the same.
	opaque map[string]*schema.Node
}

var jsonTypes = []string{"string", "number", "boolean", "array", "object", "null"}

// An opaqueKeyword says how to treat a keyword whose effect is not worked out.
type opaqueKeyword struct {
	kind string // the type that it applies to, or "" for all
	// standalone is set if adding the keyword can only narrow a schema, and
	// removing it only widen one. The others change what their neighbours mean.
	standalone bool
}

var opaqueKeywords = map[string]opaqueKeyword{
	"format":            {"", true},
	"not":               {"", true},
	"pattern":           {"string", true},
	"contentEncoding":   {"string", true},
	"contentMediaType":  {"string", true},
	"multipleOf":        {"number", true},
	"uniqueItems":       {"array", true},
	"propertyNames":     {"object", true},
	"dependencies":      {"object", true},
	"dependentRequired": {"object", true},
	"dependentSchemas":  {"object", true},

	"if": {}, "then": {}, "else": {}, "$dynamicRef": {}, "$recursiveRef": {},
	"contains": {kind: "array"}, "minContains": {kind: "array"}, "maxContains": {kind: "array"},
	"prefixItems": {kind: "array"}, "additionalItems": {kind: "array"}, "unevaluatedItems": {kind: "array"},
	"patternProperties": {kind: "object"}, "unevaluatedProperties": {kind: "object"},
}

// ownShapes returns what a schema allows by its own keywords, those that
// combine other schemas aside.
func ownShapes(node *schema.Node) []shape {
	kinds := jsonTypes
	if declared := node.Get("type"); declared != nil {
		kinds = declared.Strings()
		if node.Get("nullable").Kind() == 't' { // OpenAPI's spelling
			kinds = append(kinds, "null")
		}
	}
	var shapes []shape
	for _, kind := range distinct(kinds) {
		s := shape{kind: kind, opaque: map[string]*schema.Node{}}
		if !slices.Contains(jsonTypes, s.jsonType()) {
			s.kind, s.opaque["type"] = "unknown", node.Get("type")
		}
		s.read(node)
		possible := true
		if enum := node.Get("enum"); enum != nil {
			possible = s.restrict(enum.Elements())
		}
		if constant := node.Get("const"); constant != nil && possible {
			possible = s.restrict([]*schema.Node{constant})
		}
		if possible {
			shapes = append(shapes, s)
		}
	}
	return shapes
}

func (s *shape) read(node *schema.Node) {
	for _, member := range node.Members() {
		keyword, opaque := opaqueKeywords[member.Name]
		repeatsAllowed := member.Name == "uniqueItems" && member.Value.Kind() == 'f'
		formatOfNull := member.Name == "format" && s.kind == "null"
		applies := keyword.kind == "" || keyword.kind == s.jsonType()
		if opaque && applies && !repeatsAllowed && !formatOfNull {
			s.opaque[member.Name] = member.Value
		}
	}
	s.readLimits(node)
	switch s.kind {
	case "boolean":
		s.values = booleans
	case "array":
		if s.items = node.Get("items"); s.items.Kind() == '[' { // a tuple, before draft 2020-12
			s.items, s.opaque["items"] = nil, s.items
		}
	case "object":
		s.properties, s.others = node.Get("properties"), node.Get("additionalProperties")
		s.required = node.Get("required").Strings()
	}
}

var booleans = []*schema.Node{schema.Bool(false), schema.Bool(true)}

func (s *shape) jsonType() string {
	if s.kind == "integer" {
		return "number"
	}
	return s.kind
}

// restrict keeps only the listed values, and reports whether any is left.
func (s *shape) restrict(values []*schema.Node) bool {
	values = slices.DeleteFunc(slices.Clone(values), func(value *schema.Node) bool {
		return !isKindOf(kindOf(value), s.kind)
	})
	if s.values != nil {
		values = valuesWithout(values, valuesWithout(values, s.values))
	}
	if s.kind != "null" {
		s.values = values
	}
	if s.kind == "number" && !slices.ContainsFunc(values, func(value *schema.Node) bool { return kindOf(value) == "number" }) {
		s.kind = "integer"
	}
	return len(values) > 0
}

// isKindOf reports whether every value of one kind is of another too.
func isKindOf(kind, other string) bool {
	return kind == other || kind == "integer" && other == "number"
}

func kindOf(value *schema.Node) string {
	switch value.Kind() {
	case '"':
		return "string"
	case '0':
		if number := value.Number(); number != nil && number.IsInt() {
			return "integer"
		}
		return "number"
	case 't', 'f':
		return "boolean"
	case '[':
		return "array"
	case '{':
		return "object"
	}
	return "null"
}

func valuesWithout(values, others []*schema.Node) []*schema.Node {
	known := byName(others, (*schema.Node).Key)
	return slices.DeleteFunc(slices.Clone(values), func(value *schema.Node) bool { return known[value.Key()] != nil })
}

// intersect returns the values that two shapes share, if there can be any.
func (d *document) intersect(a, b shape) (both shape, possible bool) {
	if a.jsonType() != b.jsonType() {
		return shape{}, false
	}
	d.budget.spend(len(a.values) + len(b.values) + len(a.properties.Members()) + len(b.properties.Members()))
	both = a
	if b.kind == "integer" {
		both.kind = b.kind
	}
	for _, values := range [][]*schema.Node{a.values, b.values} {
		if values != nil && !both.restrict(values) {
			return shape{}, false
		}
	}
	for i := range both.limits {
		if compareLimits(i, b.limits[i], a.limits[i]) > 0 {
			both.limits[i] = b.limits[i]
		}
	}
	both.required = distinct(slices.Concat(a.required, b.required))
	both.items, both.others = d.allOf(a.items, b.items), d.allOf(a.others, b.others)
	var properties []schema.Member
	for _, name := range distinct(slices.Concat(a.propertyNames(), b.propertyNames())) {
		properties = append(properties, schema.Member{Name: name, Value: d.allOf(a.property(name), b.property(name))})
	}
	both.properties = schema.Object(properties...)

	both.opaque = maps.Clone(a.opaque)
	for keyword, value := range b.opaque {
		both.addOpaque(keyword, value)
	}
	return both, true
}

// addOpaque keeps both values where two combined schemas have the same keyword.
func (s *shape) addOpaque(keyword string, value *schema.Node) {
	if first := s.opaque[keyword]; first != nil && first != value {
		value = schema.Array(first, value)
	}
	s.opaque[keyword] = value
}

func (s *shape) propertyNames() []string {
	var names []string
	for _, member := range s.properties.Members() {
		names = append(names, member.Name)
	}
	return names
}

// property returns the schema that a property's value must fit, named or not.
func (s *shape) property(name string) *schema.Node {
	if named := s.properties.Get(name); named != nil || s.opaque["patternProperties"] != nil {
		return named
	}
	return s.others
}

// onlyValues reports whether a list of values says all there is about the shape.
func (s *shape) onlyValues() bool {
	return s.values != nil && s.kind != "array" && s.kind != "object" && len(s.opaque) == 0 && s.limits == shape{}.limits
}

// undescribed reports whether an object is left open, with nothing said of its properties.
func (s *shape) undescribed() bool {
	return len(s.properties.Members()) == 0 && !s.closed() && len(s.others.Members()) == 0
}

// closed reports whether an object has only the properties that it names.
func (s *shape) closed() bool { return s.others.Kind() == 'f' }

// allowsAnything reports whether some shapes leave out no value.
func allowsAnything(shapes []shape) bool {
	limited := func(s shape) bool {
		enumerated := s.values != nil && !slices.Equal(s.values, booleans)
		structured := !s.undescribed() || s.required != nil || s.items != nil
		return enumerated || structured || len(s.opaque) > 0 || s.limits != shape{}.limits
	}
	return typeName(shapes) == "any" && !slices.ContainsFunc(shapes, limited)
}
