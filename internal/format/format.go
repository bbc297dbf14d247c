// Package format checks strings against the formats of JSON Schema that invgen enforces.
package format

import (
	"maps"
	"net/mail"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// A Format is a kind of string.
type Format struct {
	// Want names it in a refusal, with an example.
	Want string
	Fits func(text string) bool
}

// DateTime is the format of a time.Time, and WantDateTime its [Format.Want].
const (
	DateTime     = "date-time"
	WantDateTime = "an RFC 3339 date and time such as 2030-01-31T15:04:05Z"
)

var enforced = map[string]Format{
	DateTime: {WantDateTime, isDateTime},
	"date":   {"a date such as 2030-01-31", isDate},
	"time":   {"an RFC 3339 time with its offset, such as 15:04:05Z", isTime},
	"email":  {"an email address such as name@example.com", isEmail},
	"uri":    {"an absolute URI such as https://example.com/a%20b", isURI},
	"uuid":   {"a UUID such as 123e4567-e89b-42d3-a456-426614174000", isUUID},
	"ipv4":   {"an IPv4 address such as 192.0.2.1", isIPv4},
	"ipv6":   {"an IPv6 address such as 2001:db8::1", isIPv6},
}

// Lookup returns the format of a name, if it is enforced.
func Lookup(name string) (Format, bool) {
	f, ok := enforced[name]
	return f, ok
}

// Names returns the names of the enforced formats, sorted.
func Names() []string { return slices.Sorted(maps.Keys(enforced)) }

// maxEmailLength is RFC 5321's limit on a path, less its angle brackets.
const maxEmailLength = 254

// isEmail takes a bare address: no name, no comment and no space around it.
func isEmail(text string) bool {
	at := strings.LastIndexByte(text, '@')
	if at < 1 || len(text) > maxEmailLength || text != strings.TrimSpace(text) || !isMailDomain(text[at+1:]) {
		return false
	}
	_, err := mail.ParseAddress("<" + text[:at] + "@example.com>")
	return err == nil
}

func isMailDomain(domain string) bool {
	if literal, ok := strings.CutPrefix(domain, "["); ok {
		address, closed := strings.CutSuffix(literal, "]")
		if v6, ok := strings.CutPrefix(address, "IPv6:"); ok {
			return closed && isIPv6(v6)
		}
		return closed && isIPv4(address)
	}
	isForeign := func(r rune) bool { return r != '-' && !unicode.In(r, unicode.L, unicode.M, unicode.Nd) }
	for label := range strings.SplitSeq(domain, ".") {
		if label == "" || label != strings.Trim(label, "-") || strings.ContainsFunc(label, isForeign) {
			return false
		}
	}
	return true
}

// isURI adds RFC 3986's alphabet and escapes to net/url, which lets most characters by.
// It takes brackets in a path or a query, since browsers leave those unescaped.
func isURI(text string) bool {
	isForeign := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("\"<>\\^`{|}", r) }
	if strings.ContainsFunc(text, isForeign) || strings.Count(text, "#") > 1 {
		return false
	}
	if _, err := url.PathUnescape(text); err != nil {
		return false
	}
	parsed, err := url.Parse(text)
	if err != nil { // net/url refuses most escapes in a host's name, where they are as good as an underscore
		parsed, err = url.Parse(strings.ReplaceAll(text, "%", "_"))
	}
	return err == nil && parsed.IsAbs()
}

func isUUID(text string) bool { return hasShape(text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx") }

func isIPv4(text string) bool {
	address, err := netip.ParseAddr(text)
	return err == nil && address.Is4()
}

func isIPv6(text string) bool {
	address, err := netip.ParseAddr(text)
	return err == nil && address.Is6() && address.Zone() == ""
}

// hasShape matches text against a shape in which 9 is a digit, x is a
// hexadecimal one, and the rest stands for itself.
func hasShape(text, shape string) bool {
	if len(text) != len(shape) {
		return false
	}
	for i := range len(shape) {
		allowed := shape[i : i+1]
		switch shape[i] {
		case '9':
			allowed = digits
		case 'x':
			allowed = digits + "abcdefABCDEF"
		}
		if strings.IndexByte(allowed, text[i]) < 0 {
			return false
		}
	}
	return true
}

const digits = "0123456789"
