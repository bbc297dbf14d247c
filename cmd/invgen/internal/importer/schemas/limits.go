package schemas

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/internal/schema"
)

// units holds what the keywords that count a type's size end in.
var units = map[Type]string{String: "Length", Array: "Items", Object: "Properties"}

// HasLimit reports whether a keyword of [Schema.Limits] is for values of a type. A schema that names no type keeps those of all.
func (t Type) HasLimit(keyword string) bool {
	for counted, unit := range units {
		if strings.HasSuffix(keyword, unit) {
			return t == counted
		}
	}
	return t == Integer || t == Number
}

var limitKeywords = []string{
	"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
	"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties",
}

func (m merger) mergeLimits() {
	for _, t := range allTypes {
		if unit := units[t]; unit != "" && m.Allows(t) {
			m.addRange(m.count("min"+unit, 1), m.count("max"+unit, -1))
		}
	}
	if m.Allows(Array) && slices.ContainsFunc(m.values("uniqueItems"), document.IsTrue) {
		m.Limits = append(m.Limits, schema.Member{Name: "uniqueItems", Value: schema.Bool(true)})
	}
	if !m.Allows(Integer) {
		return
	}
	m.addRange(m.end("minimum", "exclusiveMinimum", 1), m.end("maximum", "exclusiveMaximum", -1))
	for _, value := range m.numbers("multipleOf") {
		if value.Number().Sign() > 0 && m.Limit("multipleOf") == nil {
			m.Limits = append(m.Limits, schema.Member{Name: "multipleOf", Value: value})
		} else {
			m.loosen(value, "multipleOf must be one number above zero, so it is dropped")
		}
	}
}

// addRange adds the ends that have a value, unless no value lies between them.
func (m merger) addRange(least, most schema.Member) {
	if least.Value != nil && most.Value != nil && least.Value.Number().Cmp(most.Value.Number()) > 0 {
		at := m.Source
		for _, end := range slices.Concat(m.values(least.Name), m.values(most.Name)) {
			if m.doc.IsFromOverlay(end) {
				at = end
			}
		}
		m.loosen(at, "%s is above %s, so both are dropped", least.Name, most.Name)
		return
	}
	for _, end := range []schema.Member{least, most} {
		if end.Value != nil {
			m.Limits = append(m.Limits, end)
		}
	}
}

// numbers returns the values of a keyword that are numbers, in quotes or not, and reports the rest.
func (m merger) numbers(keyword string) (numbers []*schema.Node) {
	for _, value := range m.values(keyword) {
		number := (&Schema{Types: []Type{Number}}).AsMeant(value)
		switch isFlag := strings.HasPrefix(keyword, "exclusive") && typeOf(value) == Boolean; {
		case number.Number() != nil:
			numbers = append(numbers, m.doc.Derive(number, value))
		case !isFlag:
			m.loosen(value, "%s must be a number, so it is dropped", keyword)
		}
	}
	return numbers
}

// count returns the tightest value of a keyword such as minLength. inward is 1 for a lower bound, and -1 for an upper.
func (m merger) count(keyword string, inward int) schema.Member {
	tightest := schema.Member{Name: keyword}
	for _, value := range m.numbers(keyword) {
		number := value.Number()
		switch isIdle := number.Sign() == 0 && inward > 0; {
		case !number.IsInt() || number.Sign() < 0:
			m.loosen(value, "%s must be a whole number, zero or more, so it is dropped", keyword)
		case isIdle || number.Cmp(big.NewRat(math.MaxInt32, 1)) >= 0: // a way to say that there is no limit
		case tightest.Value == nil || number.Cmp(tightest.Value.Number()) == inward:
			tightest.Value = integer(number.Num())
		}
	}
	return tightest
}

// end returns the tightest bound at one end of a number's range. For an integer it is whole and inclusive.
func (m merger) end(inclusive, exclusive string, inward int) schema.Member {
	var ends []schema.Member
	for _, value := range m.numbers(exclusive) {
		ends = append(ends, schema.Member{Name: exclusive, Value: value})
	}
	for _, value := range m.numbers(inclusive) {
		// Draft 4 and OpenAPI 3.0 make a bound exclusive with a flag beside it.
		flagged := func(part *schema.Node) bool {
			return part.Get(inclusive).Text() == value.Text() && document.IsTrue(part.Get(exclusive))
		}
		if slices.ContainsFunc(m.parts, flagged) {
			ends = append(ends, schema.Member{Name: exclusive, Value: value})
		} else {
			ends = append(ends, schema.Member{Name: inclusive, Value: value})
		}
	}
	if ends == nil {
		return schema.Member{}
	}
	tightest := slices.MaxFunc(ends, func(a, b schema.Member) int { return inward * a.Value.Number().Cmp(b.Value.Number()) })
	number := tightest.Value.Number()
	if nearest, _ := number.Float64(); math.IsInf(nearest, 0) {
		return schema.Member{}
	}
	if m.Type() != Integer {
		return tightest
	}
	whole := new(big.Int).Div(number.Num(), number.Denom()) // rounded down
	switch {
	case number.IsInt() && tightest.Name == exclusive:
		whole.Add(whole, big.NewInt(int64(inward)))
	case !number.IsInt() && inward > 0:
		whole.Add(whole, big.NewInt(1))
	}
	return schema.Member{Name: inclusive, Value: integer(whole)}
}

func integer(n *big.Int) *schema.Node {
	node, _ := schema.Parse([]byte(n.String())) // digits are JSON
	return node
}
