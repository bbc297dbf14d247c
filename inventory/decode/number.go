package decode

import (
	"bytes"
	"encoding/json"
	"math"
	"math/bits"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Integer reads a whole number, exactly, in any form that loses nothing: 42,
// 42.0, 4.2e1 or "42".
func Integer[T integer](d *Decoder, v *T) {
	text, ok := d.number("an integer")
	if !ok {
		return
	}
	number := parseDecimal(text)
	if number.exponent < 0 {
		d.report("must be an integer, got %s", clip(string(text), maxEchoLength))
		return
	}
	least, most := limits[T]()
	switch magnitude, fits := number.magnitude(); {
	case fits && number.negative && magnitude <= -uint64(least):
		*v = T(-magnitude)
	case fits && !number.negative && magnitude <= uint64(most):
		*v = T(magnitude)
	default:
		d.report("is out of range: must be from %d to %d, got %s", least, most, clip(string(text), maxEchoLength))
	}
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

// Float64 reads a number, bare or in a string.
func Float64[T ~float64](d *Decoder, v *T) { *v = T(d.float(64)) }

// Float32 reads a number, bare or in a string.
func Float32[T ~float32](d *Decoder, v *T) { *v = T(d.float(32)) }

// Number reads a number, bare or in a string, and keeps its text.
func Number(d *Decoder, v *json.Number) {
	if text, ok := d.number("a number"); ok {
		*v = json.Number(text)
	}
}

func (d *Decoder) float(size int) float64 {
	text, ok := d.number("a number")
	if !ok {
		return 0
	}
	f, err := strconv.ParseFloat(string(text), size)
	if err != nil {
		d.report("is out of range for a %d-bit number, got %s", size, clip(string(text), maxEchoLength))
	}
	return f
}

// number consumes a JSON number, or a string that holds one, and returns its text.
func (d *Decoder) number(want string) ([]byte, bool) {
	var text jsontext.Value
	switch kind := d.peek(); kind {
	case '0':
		text, _ = d.literal()
	case '"':
		quoted, _ := d.text()
		if text = bytes.Trim(quoted, jsonSpace); text.Kind() != '0' || !text.IsValid() {
			d.report("must be %s, got %s", want, echo(string(quoted)))
			return nil, false
		}
	default:
		d.mismatch(want, kind)
		return nil, false
	}
	d.lastOK = d.checkNumberLength(text)
	return text, d.lastOK
}

// A decimal is digits × 10^exponent with no trailing zeros in the digits, so
// that equal numbers have equal decimals.
type decimal struct {
	negative bool
	digits   uint64
	tooLong  bool // there are more digits than fit
	exponent int
}

// parseDecimal reads a valid JSON number.
func parseDecimal(text []byte) decimal {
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
			exponent, _ := strconv.ParseInt(string(text[i+1:]), 10, 16)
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

// exactFloat returns a number as a float64, if that prints as the same number again.
func exactFloat(text []byte) (float64, bool) {
	f, err := strconv.ParseFloat(string(text), 64)
	var printed [32]byte
	return f, err == nil && parseDecimal(text) == parseDecimal(strconv.AppendFloat(printed[:0], f, 'e', -1, 64))
}
