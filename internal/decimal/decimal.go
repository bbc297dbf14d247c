// Package decimal does exact arithmetic on the text of JSON numbers. Its cost
// grows with the length of the text alone: it never writes out 1e999999.
package decimal

import (
	"cmp"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// A Number is its digits times a power of ten.
type Number struct {
	Negative bool
	// digits has no zero at either end, so it is empty for zero. To spare a copy,
	// it keeps a decimal point, which means nothing.
	digits   string
	count    int // of the digits
	exponent int
}

// Parse reads a valid JSON number. An exponent past ±2^29 reads as that.
func Parse(text string) Number {
	var n Number
	mantissa := text
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		exponent, _ := strconv.ParseInt(text[e+1:], 10, 30) // it saturates
		mantissa, n.exponent = text[:e], int(exponent)
	}
	mantissa, n.Negative = strings.CutPrefix(mantissa, "-")
	if point := strings.IndexByte(mantissa, '.'); point >= 0 {
		n.exponent -= len(mantissa) - point - 1
	}
	trimmed := strings.TrimRight(mantissa, "0.")
	n.exponent += countDigits(mantissa[len(trimmed):])
	n.digits = strings.TrimLeft(trimmed, "0.")
	if n.count = countDigits(n.digits); n.count == 0 {
		return Number{}
	}
	return n
}

func countDigits(text string) int { return len(text) - strings.Count(text, ".") }

func (n Number) plainDigits() string { return strings.Replace(n.digits, ".", "", 1) }

// IsWhole reports whether the number is an integer.
func (n Number) IsWhole() bool { return n.exponent >= 0 }

// maxUint64Digits is the length of the largest uint64.
const maxUint64Digits = 20

// Magnitude returns the number without its sign, if a uint64 holds that.
func (n Number) Magnitude() (magnitude uint64, fits bool) {
	if !n.IsWhole() || n.count+n.exponent > maxUint64Digits {
		return 0, false
	}
	magnitude, err := strconv.ParseUint(cmp.Or(n.plainDigits(), "0"), 10, 64)
	for range n.exponent {
		var overflow uint64
		if overflow, magnitude = bits.Mul64(magnitude, 10); overflow != 0 {
			return 0, false
		}
	}
	return magnitude, err == nil
}

// String returns a JSON number that equal numbers share. It is plain digits for
// an integer that is no longer than a uint64.
func (n Number) String() string {
	text := cmp.Or(n.plainDigits(), "0")
	if n.Negative {
		text = "-" + text
	}
	if n.IsWhole() && n.count+n.exponent <= maxUint64Digits {
		return text + strings.Repeat("0", n.exponent)
	}
	return text + "e" + strconv.Itoa(n.exponent)
}

// Sign returns -1, 0 or 1.
func (n Number) Sign() int {
	if n.Negative {
		return -1
	}
	return min(n.count, 1)
}

// Compare returns -1, 0 or 1 as n is below, equal to or above m.
func (n Number) Compare(m Number) int {
	if n.Sign() != m.Sign() {
		return cmp.Compare(n.Sign(), m.Sign())
	}
	order := cmp.Compare(n.count+n.exponent, m.count+m.exponent)
	for a, b := n.digits, m.digits; order == 0; a, b = a[1:], b[1:] {
		a, b = strings.TrimPrefix(a, "."), strings.TrimPrefix(b, ".")
		if a == "" || b == "" {
			return n.Sign() * cmp.Compare(len(a), len(b))
		}
		order = cmp.Compare(a[0], b[0])
	}
	return n.Sign() * order
}

// IsMultipleOf reports whether n is a whole number of steps. The step is not zero.
func (n Number) IsMultipleOf(step Number) bool {
	if n.count == 0 || n.exponent < step.exponent {
		return n.count == 0
	}
	// Zeros only supply twos and fives, and a step has fewer than four of those for each digit.
	zeros := min(n.exponent-step.exponent, 4*step.count)
	dividend, _ := new(big.Int).SetString(n.plainDigits()+strings.Repeat("0", zeros), 10)
	divisor, _ := new(big.Int).SetString(step.plainDigits(), 10)
	return dividend.Mod(dividend, divisor).Sign() == 0
}
