package decode

import (
	"encoding/json"
	"strconv"
	"strings"
)

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Integer reads a whole number, exactly, in any form that loses nothing: 42,
// 42.0, 4.2e1 or "42".
//
//go:noinline
func Integer[T integer](d *Decoder, v *T) {
	least, most := limits[T]()
	*v = T(d.integer(int64(least), uint64(most)))
}

func limits[T integer]() (least, most T) {
	if ^T(0) > 0 {
		return 0, ^T(0)
	}
	// The widest run of ones that stays positive.
	for width := 64; ; width /= 2 {
		if most = T(uint64(1)<<(width-1) - 1); most > 0 {
			return -most - 1, most
		}
	}
}

// integer returns a negative number in two's complement.
func (d *Decoder) integer(least int64, most uint64) uint64 {
	text, ok := d.number("an integer")
	if !ok {
		return 0
	}
	if n, ok := smallNumber(text); ok && n <= most {
		d.reportFault(d.rules.faultInAmount(text, compareNumbers))
		return n
	}
	number := parseDecimal(text)
	magnitude, fits := number.magnitude()
	value, limit := magnitude, most
	if number.negative {
		value, limit = -magnitude, -uint64(least)
	}
	switch {
	case !number.isWhole():
		d.reportFault(mustBe("an integer", brief(text)))
	case !fits || magnitude > limit:
		d.report("is out of range: must be from %d to %d, got %s", least, most, brief(text))
	default:
		d.reportFault(d.rules.faultInAmount(text, compareNumbers))
	}
	return value
}

// Float64 reads a number, bare or in a string.
//
//go:noinline
func Float64[T ~float64](d *Decoder, v *T) { *v = T(d.float(64)) }

// Float32 reads a number, bare or in a string.
//
//go:noinline
func Float32[T ~float32](d *Decoder, v *T) { *v = T(d.float(32)) }

// Number reads a number, bare or in a string, and keeps its text.
//
//go:noinline
func Number(d *Decoder, v *json.Number) {
	text, _ := d.number("a number")
	*v = json.Number(d.own(text))
}

func (d *Decoder) float(size int) float64 {
	text, ok := d.number("a number")
	if !ok {
		return 0
	}
	f, err := strconv.ParseFloat(text, size)
	if err != nil {
		d.report("is out of range for a %d-bit number, got %s", size, brief(text))
	} else {
		d.reportFault(d.rules.faultInAmount(text, compareNumbers))
	}
	return f
}

// number consumes a JSON number, or a string that holds one, and returns its text.
func (d *Decoder) number(want string) (string, bool) {
	if d.peek() == '0' {
		return d.bareNumber()
	}
	text, ok := d.string(want)
	if !ok {
		return "", false
	}
	number, ok := numberIn(text)
	if !ok {
		d.reportFault(mustBe(want, echo(text)))
	}
	return number, ok && d.checkNumberLength(number)
}

// numberIn returns the number that a string holds, as JSON text.
func numberIn(text string) (string, bool) {
	number := strings.Trim(text, jsonSpace)
	return number, number != "" && numberLength(number) == len(number)
}
