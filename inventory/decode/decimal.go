package decode

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// A decimal is digits × 10^exponent with no trailing zeros in the digits, so
// that equal numbers have equal decimals.
type decimal struct {
	negative bool
	digits   uint64
	tooLong  bool // there are more digits than fit
	exponent int
}

// parseDecimal reads a valid JSON number.
func parseDecimal(text string) decimal {
	var (
		n        decimal
		zeros    int // seen since the last other digit
		fraction bool
	)
scan:
	for i, c := range text {
		switch c {
		case '-':
			n.negative = true
			continue
		case '.':
			fraction = true
			continue
		case 'e', 'E':
			// ParseInt saturates, which keeps the sign of an absurd exponent.
			exponent, _ := strconv.ParseInt(text[i+1:], 10, 16)
			n.exponent += int(exponent)
			break scan
		case '0':
			zeros++
		default:
			shifted, fits := scale(n.digits, zeros+1)
			digit := uint64(c - '0')
			n.tooLong = n.tooLong || !fits || shifted > math.MaxUint64-digit
			n.digits, zeros = shifted+digit, 0
		}
		if fraction {
			n.exponent--
		}
	}
	if n.digits == 0 && !n.tooLong {
		return decimal{}
	}
	n.exponent += zeros
	return n
}

func (n decimal) magnitude() (uint64, bool) {
	if n.tooLong {
		return 0, false
	}
	return scale(n.digits, n.exponent)
}

// scale returns n × 10^exponent, and whether that fits.
func scale(n uint64, exponent int) (uint64, bool) {
	for ; exponent > 0 && n != 0; exponent-- {
		var overflow uint64
		if overflow, n = bits.Mul64(n, 10); overflow != 0 {
			return 0, false
		}
	}
	return n, true
}

func (n decimal) isWhole() bool { return n.exponent >= 0 }

// exactFloat returns a number as a float64, if that prints as the same number again.
func exactFloat(text string) (float64, bool) {
	f, err := strconv.ParseFloat(text, 64)
	var printed [32]byte
	return f, err == nil && parseDecimal(text) == parseDecimal(string(strconv.AppendFloat(printed[:0], f, 'e', -1, 64)))
}

// asDigits spells a whole number as Go's integers are read: 42 for 4.2e1. It
// leaves other numbers, and those that no integer type holds, as they are.
func asDigits(text string) string {
	number := parseDecimal(text)
	magnitude, fits := number.magnitude()
	switch {
	case isDigits(text) || !number.isWhole() || !fits:
		return text
	case number.negative:
		return "-" + strconv.FormatUint(magnitude, 10)
	}
	return strconv.FormatUint(magnitude, 10)
}

func isDigits(text string) bool { return skipDigits(text, 0) == len(text) }

// smallNumber reads the usual number, a few digits, faster than parseDecimal.
func smallNumber(text string) (n uint64, ok bool) {
	for i := range len(text) {
		digit := text[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = 10*n + uint64(digit)
	}
	return n, len(text) < 20
}

// exactBits tells apart any two numbers of MaxNumberLength digits.
const exactBits = 4 * MaxNumberLength

// compareNumbers orders two valid JSON numbers exactly.
func compareNumbers(a, b string) int {
	if x, ok := smallNumber(a); ok {
		if y, ok := smallNumber(b); ok {
			return cmp.Compare(x, y)
		}
	}
	// Rounding keeps the order of two numbers, unless it makes them equal.
	x, _ := strconv.ParseFloat(a, 64)
	y, _ := strconv.ParseFloat(b, 64)
	if x != y {
		return cmp.Compare(x, y)
	}
	if exact := parseDecimal(a); !exact.tooLong && exact == parseDecimal(b) {
		return 0
	}
	return precise(a, x).Cmp(precise(b, y))
}

// precise falls back on the rounded number for an exponent that no type holds.
func precise(text string, rounded float64) *big.Float {
	number, _, err := big.ParseFloat(text, 10, exactBits, big.ToNearestEven)
	if err != nil {
		return big.NewFloat(rounded)
	}
	return number
}
