// Package goname makes Go names of wire names, for the generator and for the importer, which must foresee its clashes.
package goname

import (
	"slices"
	"strings"
	"unicode"
)

// initialisms are written in capitals, as Go's linters expect.
var initialisms = strings.Fields(`ACL API ASCII CPU CSS DNS EOF GUID HTML HTTP HTTPS ID IP JSON LHS QPS RAM RHS RPC
	SLA SMTP SQL SSH TCP TLS TTL UDP UI UID URI URL UTF8 UUID VM XML XMPP XSRF XSS`)

// Identifier returns a wire name as the end of a Go name: "get_me" is "GetMe", and "read:org" is "ReadOrg".
func Identifier(name string) string {
	var b strings.Builder
	separates := func(r rune) bool {
		isWordPart := unicode.IsLetter(r) || unicode.IsDigit(r)
		return r > unicode.MaxASCII || !isWordPart
	}
	for word := range strings.FieldsFuncSeq(name, separates) {
		if upper := strings.ToUpper(word); slices.Contains(initialisms, upper) {
			b.WriteString(upper)
		} else {
			b.WriteString(upper[:1] + word[1:])
		}
	}
	return b.String()
}

// IsJSONName reports whether encoding/json takes a text as the name in a field's tag.
func IsJSONName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}
