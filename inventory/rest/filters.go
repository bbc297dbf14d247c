package rest

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/invgen/invgen/internal/jsontoken"
	"github.com/invgen/invgen/internal/schema"
)

// checkFilters refuses an empty value that would vanish from the query of a
// write. DELETE /books?ids=1,2 deletes two books, but with no ids the query has
// no filter, and may delete them all. null is let through as a way to say nothing,
// since some clients cannot leave an argument out.
func checkFilters(op *Operation, decoded *schema.Node, sent map[string][]byte) error {
	if !op.isWrite() {
		return nil
	}
	for _, p := range op.Parameters {
		value, sentText := decoded.Get(p.argument()), sent[p.argument()]
		vanishes := p.In == Query && p.Style != JSON && holdsEmptyList(value)
		// In a path, the default would take its place.
		isLost := (p.In == Query || p.In == Path) && sentText != nil && lostEmptyText(value, index(sentText))
		// A PATCH may clear a value with title=, but to a DELETE ids= is a filter that most APIs ignore.
		isBlank := p.In == Query && op.Method == http.MethodDelete && slices.ContainsFunc(elementsOf(value), isEmptyText)
		if vanishes || isLost || isBlank {
			return fmt.Errorf("%s: cannot be empty, or hold an empty list, since the request would then lack that, and might apply to everything; "+
				"if that is meant, leave it out or give null", p.argument())
		}
	}
	return nil
}

func isEmptyText(value *schema.Node) bool { return value.Kind() == '"' && value.Text() == "" }

// holdsEmptyList reports whether a value, or one inside it, is [] or {}, which a query has no way to say.
func holdsEmptyList(value *schema.Node) bool {
	isContainer := value.Kind() == '[' || value.Kind() == '{'
	if isContainer && len(value.Elements())+len(value.Members()) == 0 {
		return true
	}
	return slices.ContainsFunc(value.Elements(), holdsEmptyList) ||
		slices.ContainsFunc(value.Members(), func(m schema.Member) bool { return holdsEmptyList(m.Value) })
}

// lostEmptyText reports whether the decoder has read a "" as absent, as it does for a list or a number.
func lostEmptyText(decoded *schema.Node, sent jsontoken.Value) bool {
	switch {
	case decoded == nil:
		return sent.Text() == `""`
	case decoded.Kind() == '{' && meant(sent).Kind() == '{':
		for key, member := range meant(sent).Members() {
			if lostEmptyText(decoded.Get(key.Unquoted()), member) {
				return true
			}
		}
	case decoded.Kind() == '[':
		items := itemsOf(meant(sent))
		for _, element := range decoded.Elements() {
			if item, ok := items.Next(); ok && lostEmptyText(element, item) {
				return true
			}
		}
	}
	return false
}
