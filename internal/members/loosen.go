package members

import (
	"bytes"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/jsontoken"
	"github.com/invgen/invgen/internal/schema"
)

// Loosen returns an output schema that each of its results still fits after any
// of its members and items are left out. The schema is compact JSON, or empty.
func Loosen(outputSchema string) string {
	if outputSchema == "" {
		return ""
	}
	l := loosener{in: jsontoken.Cursor[string]{Text: outputSchema}, out: make([]byte, 0, len(outputSchema)+len(","))}
	l.schema()
	return string(l.withoutComma())
}

// A loosener copies a schema's text in one pass. It builds no nodes, since a
// server does this for every tool before its first list.
type loosener struct {
	in jsontoken.Cursor[string]
	// out has a comma after each value, so that any member can be taken out of it.
	out []byte
}

// schema copies a schema, or a list of them.
func (l *loosener) schema() {
	switch l.in.Ahead() {
	case '[':
		l.container('[', ']', l.schema)
	case '{':
		l.keywords()
	default:
		l.copyValue()
	}
}

// keywords copies a schema that is an object.
func (l *loosener) keywords() {
	var (
		hasUnion, isTuple    bool
		itemsStart, itemsEnd int // in out
	)
	l.container('{', '}', func() {
		start := len(l.out)
		name := l.copyKey()
		isUnion := name == "anyOf" || name == "oneOf"
		switch {
		case l.mayBreak(name), isUnion && hasUnion, name == "items" && isTuple:
			l.in.At, l.out = l.valueEnd(), l.out[:start]
		case isUnion: // without their required members, several variants may fit
			l.out, hasUnion = append(l.out[:start], `"anyOf":`...), true
			l.schema()
		case slices.Contains(schema.SchemaMapKeywords, name) && l.in.Ahead() == '{':
			l.container('{', '}', l.namedSchema)
		case slices.Contains(schema.SchemaKeywords, name):
			l.schema()
		default:
			l.copyValue()
		}
		// An offset moves the items of a tuple, so nothing can be said of any.
		switch name {
		case "items":
			itemsStart, itemsEnd = start, len(l.out)
		case "prefixItems":
			if !isTuple { // another server's schema may repeat a keyword
				l.out, isTuple = slices.Delete(l.out, itemsStart, itemsEnd), true
			}
		}
	})
}

func (l *loosener) namedSchema() {
	l.copyKey()
	l.schema()
}

// mayBreak reports whether a value can stop satisfying a keyword when it loses
// members or items. The cursor is at the keyword's own value.
func (l *loosener) mayBreak(keyword string) bool {
	switch keyword {
	case "const":
		return isContainer(l.in.Ahead())
	case "enum":
		return hasContainer(l.in)
	case "items":
		return l.in.Ahead() == '['
	case "$ref": // its target may be gone
		target, _ := schema.Parse([]byte(l.in.Text[l.in.At:l.valueEnd()]))
		return slices.ContainsFunc(strings.Split(target.Text(), "/"), func(step string) bool {
			return step == "anyOf" || step == "oneOf" || step == "items" || isBreakable(step)
		})
	}
	return isBreakable(keyword)
}

// isBreakable reports whether a keyword may break whatever its value is.
func isBreakable(keyword string) bool {
	switch keyword {
	case "required", "dependentRequired", "dependencies", "minProperties", "unevaluatedProperties",
		"minItems", "uniqueItems", "contains", "minContains", "maxContains", "prefixItems", "additionalItems", "unevaluatedItems",
		"not", "if", "then", "else":
		return true
	}
	return false
}

func isContainer(first byte) bool { return first == '{' || first == '[' }

// hasContainer reports whether the list at a cursor has an object or a list among its items.
func hasContainer(list jsontoken.Cursor[string]) bool {
	for more := list.Accept('['); more; more = list.Accept(',') {
		if isContainer(list.Ahead()) {
			return true
		}
		list.At = jsontoken.ValueEnd(list.Text, list.At)
	}
	return false
}

// container copies an object or a list, and leaves each member or item to a function.
func (l *loosener) container(opening, closing byte, copyNext func()) {
	l.in.Accept(opening)
	l.out = append(l.out, opening)
	for read := 0; ; read++ {
		if more, _ := l.in.More(read, closing); !more {
			break
		}
		copyNext()
	}
	l.out = append(l.withoutComma(), closing, ',')
}

// copyKey copies a member's name and its colon, and returns the name.
func (l *loosener) copyKey() string {
	start := l.in.At
	name, _, _ := l.in.Key() // the generator, or Build, has checked the text
	l.out = append(l.out, l.in.Text[start:l.in.At]...)
	return name
}

func (l *loosener) copyValue() {
	end := l.valueEnd()
	l.out = append(append(l.out, l.in.Text[l.in.At:end]...), ',')
	l.in.At = end
}

func (l *loosener) valueEnd() int { return jsontoken.ValueEnd(l.in.Text, l.in.At) }

func (l *loosener) withoutComma() []byte { return bytes.TrimSuffix(l.out, []byte(",")) }
