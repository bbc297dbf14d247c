package diff

import (
	"cmp"
	"math/big"

	"github.com/invgen/invgen/internal/schema"
)

// The sign of a bound is the direction in which moving it narrows a schema.
const (
	lower = 1
	upper = -1
)

var limitKeywords = [...]struct {
	name, exclusive, kind string
	sign                  int
}{
	{"minimum", "exclusiveMinimum", "number", lower},
	{"maximum", "exclusiveMaximum", "number", upper},
	{"minLength", "", "string", lower},
	{"maxLength", "", "string", upper},
	{"minItems", "", "array", lower},
	{"maxItems", "", "array", upper},
	{"minProperties", "", "object", lower},
	{"maxProperties", "", "object", upper},
}

// A limit is a bound on a number or a length. The zero limit is no bound.
type limit struct {
	value     *big.Rat
	text      string
	exclusive bool
}

func (l limit) String() string {
	switch {
	case l.value == nil:
		return "none"
	case l.exclusive:
		return l.text + " (exclusive)"
	}
	return l.text
}

func (s *shape) readLimits(node *schema.Node) {
	for i, keyword := range limitKeywords {
		if keyword.kind != s.jsonType() {
			continue
		}
		read := func(name string, exclusive bool) {
			bound := node.Get(name)
			found := limit{bound.Number(), bound.Text(), exclusive}
			switch {
			case bound == nil || bound.Kind() == 't' || bound.Kind() == 'f':
			case found.value == nil:
				s.opaque[name] = bound
			case keyword.kind != "number" && keyword.sign == lower && found.value.Sign() <= 0: // every length is that long
			case compareLimits(i, found, s.limits[i]) > 0:
				s.limits[i] = found
			}
		}
		if keyword.exclusive == "" {
			read(keyword.name, false)
			continue
		}
		// In draft 4 the exclusive keyword is a boolean that qualifies the other.
		read(keyword.name, node.Get(keyword.exclusive).Kind() == 't')
		read(keyword.exclusive, true)
	}
}

// compareLimits is positive if a allows less than b does, as the i-th limit of a shape.
func compareLimits(i int, a, b limit) int {
	if a.value == nil || b.value == nil {
		return compareBools(a.value != nil, b.value != nil)
	}
	return cmp.Or(limitKeywords[i].sign*a.value.Cmp(b.value), compareBools(a.exclusive, b.exclusive))
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// onIntegers returns the inclusive i-th limit that admits the same integers,
// so that "above 0" and "at least 1" compare as equal.
func (l limit) onIntegers(i int) limit {
	if l.value == nil || l.value.IsInt() && !l.exclusive {
		return l
	}
	// Seen as a lower bound, the first integer past it is its floor plus one.
	sign := big.NewInt(int64(limitKeywords[i].sign))
	bound := new(big.Int).Mul(l.value.Num(), sign)
	bound.Div(bound, l.value.Denom()).Add(bound, big.NewInt(1)).Mul(bound, sign)
	return limit{value: new(big.Rat).SetInt(bound)}
}
