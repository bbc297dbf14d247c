package convert

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/naming"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/schemas"
	"github.com/invgen/invgen/internal/schema"
)

// A position is where a value stands, which decides what tags can say of it.
type position int

const (
	inField position = iota // any tag
	inSlice                 // only enum, on the slice's field
	inMap                   // none
)

type typeKey struct {
	schema   *schemas.Schema
	depth    int
	position position
	nullable bool
}

// typeOf returns the type for a schema. A new declaration takes the definition's name, or else the one given.
func (c conversion) typeOf(name string, use *schemas.Use, depth int, at position) Type {
	// In a field, null is as good as absent.
	key := typeKey{use.Schema, depth, at, use.Nullable && at != inField}
	if rendered := c.schema(use.Schema, depth); !rendered.cut && !rendered.refers {
		key.depth = whole
	}
	t, known := c.types[key]
	if !known {
		if use.Name != "" {
			name = naming.Exported(use.Name, "Schema")
		}
		t = c.newType(name, key)
		c.types[key] = t
	}
	return t
}

func (c conversion) newType(name string, key typeKey) Type {
	s := key.schema
	isCut := key.depth == 0 && len(s.Inner()) > 0
	switch {
	case isAny(s), isCut && key.nullable, s.Type() == schemas.Null:
		return Type{Expression: "any"}
	case isCut:
		return Type{Expression: cmp.Or(openTypes[s.Type()], "any")}
	case key.nullable || !canSay(s) || needsTags(s, key.position):
		return c.keep(name, key)
	case c.wouldCopyDefinitions(s):
		key.schema = closed(s)
		return c.keep(name, key)
	case s.Enum != nil:
		return c.enumType(name, s, key.position)
	case s.Type() == schemas.Array:
		return c.sliceType(name, s, key.depth, key.position)
	case s.Type() != schemas.Object:
		return Type{Expression: scalarType(s), tags: constraintTags(s)}
	case s.Properties != nil || s.Closed:
		return c.structType(name, name, s, key.depth, false)
	}
	return c.mapType(name, s, key.depth)
}

// closed returns a schema that refuses the members which a struct for it would.
func closed(s *schemas.Schema) *schemas.Schema {
	copied := *s
	copied.Closed = s.Properties != nil && s.Undescribed == nil
	return &copied
}

var openTypes = map[schemas.Type]string{schemas.Object: "map[string]any", schemas.Array: "[]any"}

func isAny(s *schemas.Schema) bool {
	isBare := s.Types == nil && s.Limits == nil && s.Pattern == "" && s.Undescribed == nil && s.Forbidden == nil && !s.Closed
	return isBare && s.Conditions == nil && len(s.Inner()) == 0
}

// canSay reports whether a Go type and its tags can say what a schema does, leaving aside those inside it.
func canSay(s *schemas.Schema) bool {
	if s.Type() == "" || isWide(s) || s.Recursive || s.Unions != nil || s.Conditions != nil || s.Prefix != nil {
		return false
	}
	if s.Enum != nil {
		return s.Type() == schemas.String || !slices.ContainsFunc(s.Enum, func(v *schema.Node) bool { return literalOf(s, v) == "" })
	}
	if s.Properties != nil {
		hasOddName := slices.ContainsFunc(s.Properties, func(p schemas.Property) bool { return !isFieldName(p.Name) })
		return s.Others == nil && !hasOddName
	}
	// A list of objects is worth more as a list of structs than its uniqueItems is.
	limitsFit := untaggable(s) == nil || holdsObjects(s)
	return limitsFit && s.Undescribed == nil && (s.Forbidden == nil || s.Closed)
}

func holdsObjects(s *schemas.Schema) bool { return s.Items != nil && s.Items.Properties != nil }

var taggable = []string{"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"}

// untaggable returns the limits that there are no tags for.
func untaggable(s *schemas.Schema) []string {
	var keywords []string
	for _, limit := range s.Limits {
		if !slices.Contains(taggable, limit.Name) {
			keywords = append(keywords, limit.Name)
		}
	}
	return keywords
}

func (c conversion) reportUntaggable(s *schemas.Schema) {
	for _, keyword := range untaggable(s) {
		if s.Type().HasLimit(keyword) {
			c.Report(s.Source, "%s is not checked, so that the value keeps its Go type", keyword)
		}
	}
}

// needsTags reports whether a schema needs tags that its position cannot have.
func needsTags(s *schemas.Schema, at position) bool {
	if s.Enum != nil {
		return at == inMap && s.Type() == schemas.Number // the others can be constants
	}
	return at != inField && constraintTags(s) != nil
}

func constraintTags(s *schemas.Schema) []Tag {
	var tags []Tag
	for _, limit := range s.Limits {
		if !slices.Contains(taggable, limit.Name) || !s.Type().HasLimit(limit.Name) {
			continue
		}
		// A bound past the range of the Go type is kept by that type.
		if s.Type() != schemas.Integer || literalOf(s, limit.Value) != "" {
			tags = append(tags, Tag{limit.Name, limit.Value.Text()})
		}
	}
	if s.Pattern != "" && s.Type() == schemas.String {
		tags = append(tags, Tag{"pattern", s.Pattern})
	}
	return tags
}

// scalarType returns the Go type of a string, a number or a boolean, and otherwise "".
func scalarType(s *schemas.Schema) string {
	switch s.Type() {
	case schemas.String:
		return "string"
	case schemas.Boolean:
		return "bool"
	case schemas.Number:
		return "float64"
	case schemas.Integer:
		if isWide(s) {
			return ""
		}
		if isUnsigned(s) {
			return "uint64"
		}
		return "int64"
	}
	return ""
}

// isUnsigned reports whether an integer's range needs the upper half of uint64.
func isUnsigned(s *schemas.Schema) bool {
	least, most := s.Limit("minimum").Number(), s.Limit("maximum").Number()
	if least != nil && least.Sign() < 0 {
		return false
	}
	if most == nil {
		return s.Source.Get("format").Text() == "uint64"
	}
	return least != nil && most.Cmp(big.NewRat(math.MaxInt64, 1)) > 0
}

// isWide reports whether an integer's bounds or values reach past both int64 and uint64.
// A bound is rounded first, since JavaScript writes the greatest int64 as 9223372036854776000.
func isWide(s *schemas.Schema) bool {
	if s.Type() != schemas.Integer {
		return false
	}
	least, most := float64(math.MinInt64), float64(math.MaxInt64)
	if isUnsigned(s) {
		least, most = 0, math.MaxUint64
	}
	isBeyond := func(bound *schema.Node) bool {
		if bound == nil {
			return false
		}
		rounded, _ := bound.Number().Float64()
		return rounded < least || rounded > most
	}
	isLarge := func(value *schema.Node) bool { return value.Number() == nil || !value.Number().Num().IsInt64() }
	return isBeyond(s.Limit("minimum")) || isBeyond(s.Limit("maximum")) || slices.ContainsFunc(s.Enum, isLarge)
}

// plainType returns a type that holds a scalar or a list of scalars and checks nothing, or else the fallback.
func plainType(use *schemas.Use, fallback string) string {
	if use.Type() == schemas.Array && use.Items != nil && use.Prefix == nil && !use.Items.Nullable {
		if element := scalarType(use.Items.Schema); element != "" {
			return "[]" + element
		}
	}
	return cmp.Or(scalarType(use.Schema), fallback)
}

// literalOf returns a string or a number as Go source, or "" if the schema's Go type cannot hold it.
func literalOf(s *schemas.Schema, value *schema.Node) string {
	number := value.Number()
	switch scalar := scalarType(s); {
	case scalar == "string":
		return strconv.Quote(value.Text())
	case number == nil:
	case scalar == "float64":
		const exactBelow = 1 << 53
		if nearest, _ := number.Float64(); math.Abs(nearest) < exactBelow {
			return value.Text()
		}
	case scalar == "int64" && number.Num().IsInt64(), scalar == "uint64" && number.Num().IsUint64():
		return number.Num().String()
	}
	return ""
}

// keep declares a type that is checked against its part of the schema.
func (c conversion) keep(name string, key typeKey) Type {
	use := &schemas.Use{Schema: key.schema, Nullable: key.nullable}
	d := &Declaration{Name: name, Description: use.About, Underlying: RawJSON, Schema: c.document(use, key.depth)}
	if !key.nullable {
		d.Underlying = plainType(use, RawJSON)
	}
	return c.declare(d)
}

// enumType uses a tag for an enum of one place, and constants for one that has a name or that a tag cannot list.
func (c conversion) enumType(name string, s *schemas.Schema, at position) Type {
	texts, listable := make([]string, len(s.Enum)), at != inMap
	for i, value := range s.Enum {
		if texts[i] = value.Text(); s.Type() != schemas.String {
			texts[i] = literalOf(s, value)
		}
		isPlain := texts[i] != "" && texts[i] == strings.TrimSpace(texts[i]) && !strings.Contains(texts[i], ",")
		listable = listable && isPlain
	}
	prefersTag := s.Name == "" || s.Type() == schemas.Number
	if listable && prefersTag {
		return Type{Expression: scalarType(s), tags: []Tag{{"enum", strings.Join(texts, ",")}}}
	}
	d := &Declaration{Name: name, Description: s.About, Underlying: scalarType(s)}
	for i, value := range s.Enum {
		d.Constants = append(d.Constants, Constant{constantName(texts[i]), literalOf(s, value)})
	}
	return c.declare(d)
}

func constantName(value string) string {
	switch {
	case value == "":
		return "Empty"
	case strings.HasPrefix(value, "-"):
		return "Minus" + naming.Go(value)
	case strings.HasPrefix(value, "+"):
		return "Plus" + naming.Go(value)
	}
	return cmp.Or(naming.Go(value), "Value")
}

func (c conversion) sliceType(name string, s *schemas.Schema, depth int, at position) Type {
	if at == inField { // in a map, no tag reaches the elements either
		at = inSlice
	}
	c.reportUntaggable(s)
	element := Type{Expression: "any"}
	if s.Items != nil {
		element = c.typeOf(name+"Item", s.Items, below(depth), at)
	}
	return Type{Expression: "[]" + element.Expression, Uses: element.Uses, tags: slices.Concat(constraintTags(s), element.tags)}
}

func (c conversion) mapType(name string, s *schemas.Schema, depth int) Type {
	element := Type{Expression: "any"}
	if s.Others != nil {
		element = c.typeOf(name+"Value", s.Others, below(depth), inMap)
	}
	return Type{Expression: "map[string]" + element.Expression, Uses: element.Uses}
}
