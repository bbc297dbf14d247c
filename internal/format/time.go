package format

import (
	"strings"
	"time"
)

const secondsShape = "9999-99-99T99:99:99"

// ParseDateTime reads RFC 3339's date-time. Package time alone refuses a small t
// or z and a leap second, and takes a one-digit hour, a comma and an offset of
// 24 hours. A leap second reads as the second after it.
func ParseDateTime(text string) (time.Time, bool) {
	text = strings.ToUpper(text)
	if len(text) < len(secondsShape) {
		return time.Time{}, false
	}
	seconds, rest := text[:len(secondsShape)], text[len(secondsShape):]
	offset := rest
	if fraction, ok := strings.CutPrefix(rest, "."); ok {
		offset = strings.TrimLeft(fraction, digits)
	}
	if !hasShape(seconds, secondsShape) || !isOffset(offset) {
		return time.Time{}, false
	}
	minute, isLeap := strings.CutSuffix(seconds, "60")
	if !isLeap {
		t, err := time.Parse(time.RFC3339, text)
		return t, err == nil
	}
	t, err := time.Parse(time.RFC3339, minute+"59"+rest)
	return t.Add(time.Second), err == nil && t.UTC().Hour() == 23 && t.UTC().Minute() == 59
}

func isOffset(text string) bool {
	if hasShape(text, "+99:99") || hasShape(text, "-99:99") {
		return text[1:3] <= "23" && text[4:] <= "59"
	}
	return text == "Z"
}

func isDateTime(text string) bool {
	_, ok := ParseDateTime(text)
	return ok
}

func isDate(text string) bool {
	return len(text) == len(time.DateOnly) && isDateTime(text+"T00:00:00Z")
}

func isTime(text string) bool { return isDateTime("2000-01-01T" + text) }
