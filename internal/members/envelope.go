package members

import (
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/suggest"
)

// An object with a list of objects in it is one of two things:
//
//	{"total": 90, "next": "c2", "items": […]}    an envelope, which only carries the list
//	{"id": 7, "title": "…", "labels": […]}       a record, which has a list among its members
//
// Paths may start at an envelope's items, and its scalars always stay. Names
// alone tell the two apart, so a schema and a result are judged alike.

// maxEnvelopeMembers is the most members that an envelope has.
const maxEnvelopeMembers = 12

var (
	recordNames = []string{"id", "uuid", "key", "sha", "number", "name", "title", "slug", "login", "description", "body"}
	pageWords   = []string{"cursor", "paging", "pagination", "pageinfo", "next", "meta", "links", "warning", "error"}
)

// MayBeEnvelope reports whether an object with these members, of which one is
// a list of objects, is an envelope: it is small, and has no identity or text of its own.
func MayBeEnvelope(names []string) bool {
	return len(names) <= maxEnvelopeMembers && !slices.ContainsFunc(names, func(name string) bool {
		return slices.Contains(recordNames, suggest.Fold(name))
	})
}

// DescribesPage reports whether an envelope's member of this name says how to go
// on, or what went wrong. Such a member stays even if it is not a scalar.
func DescribesPage(name string) bool {
	name = suggest.Fold(name)
	return slices.ContainsFunc(pageWords, func(word string) bool { return strings.Contains(name, word) })
}
