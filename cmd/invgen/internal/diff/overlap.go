package diff

import (
	"net/url"
	"strings"

	"github.com/invgen/invgen/internal/uripattern"
)

// An atom is one byte of a template's fixed text, or else a variable's value.
type atom struct {
	char    byte
	escaped bool // it is a delimiter that was written as an escape, and so is data
	// isValue is set for a value, which is any number of bytes but those in stops.
	isValue bool
	stops   string
	// skip is how far on a URI may go without this atom: past an expression with no more values.
	skip int
}

// delimiters end a value, unless its expression is one that holds them.
const delimiters = "/?#;&"

// atomsOf returns nil for the nil pattern of a resource.
func atomsOf(pattern *uripattern.Pattern) (atoms []atom) {
	if pattern == nil {
		return nil
	}
	for _, part := range pattern.Parts {
		atoms = append(atoms, textAtoms(part.Text)...)
		atoms = append(atoms, valueAtoms(part)...)
	}
	return atoms
}

func textAtoms(text string) (atoms []atom) {
	for text != "" {
		a, length := atom{char: text[0]}, 1
		if uripattern.StartsWithEscape(text) {
			length = len("%00")
			plain, _ := url.PathUnescape(text[:length])
			a = atom{char: plain[0], escaped: strings.Contains(delimiters, plain)}
		}
		atoms, text = append(atoms, a), text[length:]
	}
	return atoms
}

func valueAtoms(part uripattern.Part) (atoms []atom) {
	stops, variables := delimiters, part.Variables
	if part.Reserved() {
		stops = ""
	}
	if part.Reserved() || part.Operator == "" {
		variables = variables[:min(1, len(variables))] // a value holds the commas between them too
	}
	separator := strings.ReplaceAll(part.Operator, "?", "&")
	for i, variable := range variables {
		before := separator
		if i == 0 {
			before = part.Prefix()
		}
		if before != "" {
			atoms = append(atoms, atom{char: before[0], skip: 2 * (len(variables) - i)})
		}
		if variable.List {
			stops = strings.ReplaceAll(stops, separator, "")
		}
		atoms = append(atoms, atom{isValue: true, stops: stops, skip: 1})
	}
	return atoms
}

// holds reports whether a value can hold a byte of fixed text.
func (a atom) holds(fixed atom) bool {
	return fixed.escaped || strings.IndexByte(a.stops, fixed.char) < 0
}

// overlap reports whether some URI matches two templates. It follows both at
// once, and visits each pair of places in them no more than once.
func overlap(as, bs []atom) bool {
	seen := map[[2]int]bool{}
	var meet func(i, j int) bool
	meet = func(i, j int) bool {
		if seen[[2]int{i, j}] {
			return false
		}
		seen[[2]int{i, j}] = true
		switch {
		case i < len(as) && meet(i+as[i].skip, j), j < len(bs) && meet(i, j+bs[j].skip):
			return true
		case i == len(as) || j == len(bs):
			return i == len(as) && j == len(bs)
		}
		switch a, b := as[i], bs[j]; {
		case a.isValue && b.isValue:
			return false // what both could hold, both can do without
		case a.isValue:
			return a.holds(b) && meet(i, j+1)
		case b.isValue:
			return b.holds(a) && meet(i+1, j)
		default:
			return a.char == b.char && a.escaped == b.escaped && meet(i+1, j+1)
		}
	}
	return meet(0, 0)
}
