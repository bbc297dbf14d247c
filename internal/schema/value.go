package schema

import (
	"bytes"
	"math/big"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/decimal"
)

// Exact arithmetic on longer numbers than these could take any amount of memory.
const (
	maxDigits         = 400
	maxExponentDigits = 3
)

// Number returns the exact value of a number. It returns nil for anything
// else, and for a number of over 400 characters or with an exponent past 999.
func (n *Node) Number() *big.Rat {
	if n.Kind() != '0' || len(n.text) > maxDigits {
		return nil
	}
	if _, exponent, _ := strings.Cut(strings.ToLower(n.text), "e"); len(strings.TrimLeft(exponent, "+-0")) > maxExponentDigits {
		return nil
	}
	number, _ := new(big.Rat).SetString(n.text)
	return number
}

// JSON returns the value as compact JSON.
func (n *Node) JSON() string { return string(n.appendTo(nil, false)) }

// Key returns a text that two nodes share if and only if they hold the same
// value, whatever the order of members and the spelling of numbers.
func (n *Node) Key() string { return string(n.appendTo(nil, true)) }

func (n *Node) appendTo(out []byte, canonical bool) []byte {
	switch n.Kind() {
	case '"':
		return appendQuote(out, n.text)
	case '[':
		out = append(out, '[')
		for i, element := range n.elements {
			if i > 0 {
				out = append(out, ',')
			}
			out = element.appendTo(out, canonical)
		}
		return append(out, ']')
	case '{':
		members := n.members
		if canonical {
			members = slices.SortedFunc(slices.Values(members), func(a, b Member) int { return strings.Compare(a.Name, b.Name) })
		}
		out = append(out, '{')
		for i, member := range members {
			if i > 0 {
				out = append(out, ',')
			}
			out = member.Value.appendTo(append(appendQuote(out, member.Name), ':'), canonical)
		}
		return append(out, '}')
	}
	if canonical && n.Kind() == '0' {
		return append(out, decimal.Parse(n.text).String()...)
	}
	return append(out, n.Text()...)
}

func appendQuote(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // the one error is invalid UTF-8, which it replaces
	return out
}

// With returns a copy of the value in which some of the values inside it are replaced.
func (n *Node) With(replacements map[*Node]*Node) *Node {
	if replacement := replacements[n]; replacement != nil {
		return replacement
	}
	copied := &Node{kind: n.kind, text: n.text}
	for _, element := range n.elements {
		copied.elements = append(copied.elements, element.With(replacements))
	}
	for _, member := range n.members {
		copied.members = append(copied.members, Member{member.Name, member.Value.With(replacements)})
	}
	copied.index()
	return copied
}

// Depth counts the objects and arrays that the value has inside one another.
func (n *Node) Depth() int {
	if n.Kind() != '{' && n.Kind() != '[' {
		return 0
	}
	deepest := 0
	for _, element := range n.elements {
		deepest = max(deepest, element.Depth())
	}
	for _, member := range n.members {
		deepest = max(deepest, member.Value.Depth())
	}
	return deepest + 1
}

// PropertyOffsets returns where each property of a compact schema's root starts
// in its text, and then where the last one ends. It builds no nodes.
func PropertyOffsets(text string) (offsets []int) {
	tokens := jsontext.NewDecoder(bytes.NewBufferString(text), jsontext.AllowDuplicateNames(true))
	_, err := tokens.ReadToken()
	for err == nil && tokens.PeekKind() == '"' {
		keyword, _ := tokens.ReadValue()
		if string(keyword) != `"properties"` || tokens.PeekKind() != '{' {
			err = tokens.SkipValue()
			continue
		}
		for _, err = tokens.ReadToken(); err == nil && tokens.PeekKind() == '"'; err = tokens.SkipValue() {
			name, _ := tokens.ReadValue()
			offsets = append(offsets, int(tokens.InputOffset())-len(name))
		}
		if offsets != nil {
			return append(offsets, int(tokens.InputOffset()))
		}
		break
	}
	return nil
}
