// Package diff finds what changed between two contracts, and whether a client,
// a token or a configuration that worked with the first can fail with the
// second. A change whose effect cannot be told counts as breaking.
package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/invgen/invgen/gen/contract"
	"github.com/invgen/invgen/inventory"
)

// A Severity says what a change means for those who use the catalog.
type Severity string

// The severities, from the gravest.
const (
	Breaking   Severity = "breaking"
	Notable    Severity = "notable" // compatible, but it deserves a look, as a weaker scope does
	Compatible Severity = "compatible"
	Accepted   Severity = "accepted" // breaking or notable, but of a category that the user has accepted
)

var severities = []Severity{Breaking, Notable, Compatible, Accepted}

// A Change is one difference between two contracts.
type Change struct {
	Severity Severity `json:"severity"`
	Category Category `json:"category"`
	// Kind is an [inventory.Kind], "toolset", "scope", "feature", "confinement" or "instructions".
	Kind string `json:"kind"`
	// Name is the old name, for all but what is new.
	Name string `json:"name,omitempty"`
	// Variant holds the flags and the access, as in "a !b read", under which the change applies, if the name has variants.
	Variant string `json:"variant,omitempty"`
	// Part is "input" or "output" for a change in a schema, and Path the place in it, as in "files[].path".
	Part string `json:"part,omitempty"`
	Path string `json:"path,omitempty"`
	// Message holds text from a contract only in double quotes or as a number.
	Message string `json:"message"`
}

// Size is how much room a catalog's tools take in a list. A name with variants
// counts once, by the strongest variant that is served when no flag is on, if there is one.
type Size struct {
	Tools  int `json:"tools"`
	Bytes  int `json:"bytes"`
	Tokens int `json:"tokens"`
}

// A Report is the outcome of a comparison.
type Report struct {
	// NewWrites repeats what an operator must see first. Each is also among the Changes, or follows from one.
	NewWrites []Write `json:"newWrites"`
	// Changes is sorted by severity, and then by what changed.
	Changes []Change `json:"changes"`
	Before  Size     `json:"before"`
	After   Size     `json:"after"`
	// ToolsOnly is set if one side was a saved reply, so that only tools' definitions were compared.
	ToolsOnly bool `json:"toolsOnly"`
}

// Breaking reports whether any change is breaking.
func (r *Report) Breaking() bool { return slices.ContainsFunc(r.Changes, Change.breaks) }

func (c Change) breaks() bool { return c.Severity == Breaking }

// Compare returns the changes from one contract to another. Either may be a saved reply.
func Compare(before, after *contract.Contract) *Report {
	c := comparison{before: newSide(before), after: newSide(after), toolsOnly: before.Reply || after.Reply}
	c.handlingKnown = before.RecordsHandling() && after.RecordsHandling()
	afterTables := after.Tables()
	for i, table := range before.Tables() {
		if table.Kind == inventory.KindTool || !c.toolsOnly {
			c.names(table.Kind, newNames(table.Items), newNames(afterTables[i].Items))
		}
	}
	if !c.toolsOnly {
		c.declarations()
		c.confinements()
		c.takenURIs()
	}
	sortChanges(c.changes)
	return &Report{NewWrites: c.newWrites(), Changes: distinct(c.changes), Before: sizeOf(before), After: sizeOf(after), ToolsOnly: c.toolsOnly}
}

func sortChanges(changes []Change) {
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(
			slices.Index(severities, a.Severity)-slices.Index(severities, b.Severity),
			cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(a.Name, b.Name),
		)
	})
}

type comparison struct {
	before, after side
	toolsOnly     bool
	handlingKnown bool // of both sides
	changes       []Change
}

// note records a change to the subject, which is a Change without its verdict.
func (c *comparison) note(subject Change, category Category, severity Severity, format string, args ...any) {
	subject.Category, subject.Severity, subject.Message = category, severity, fmt.Sprintf(format, args...)
	c.changes = append(c.changes, subject)
}

// noteEach records a change for each of some names, which the format's one verb stands for.
func (c *comparison) noteEach(subject Change, category Category, severity Severity, format string, names []string) {
	for _, name := range names {
		c.note(subject, category, severity, format, name)
	}
}

// A side is a contract with its declarations at hand.
type side struct {
	*contract.Contract
	hierarchy    *contract.Hierarchy
	toolsets     map[string]contract.Toolset
	scopes       map[string]contract.Scope
	features     map[string]contract.Feature
	confinements map[string]contract.Confinement
}

func newSide(c *contract.Contract) side {
	return side{
		Contract:     c,
		hierarchy:    c.Hierarchy(),
		toolsets:     byName(c.Toolsets, func(t contract.Toolset) string { return t.Name }),
		scopes:       byName(c.Scopes, func(s contract.Scope) string { return s.Name }),
		features:     byName(c.Features, func(f contract.Feature) string { return f.Name }),
		confinements: byName(c.Confinements, func(f contract.Confinement) string { return f.Name }),
	}
}

func sizeOf(c *contract.Contract) Size {
	var size Size
	for _, variants := range newNames(c.Tools).variants {
		size.Tools++
		size.Bytes += principal(variants).Bytes
	}
	size.Tokens = contract.Tokens(size.Bytes)
	return size
}

func byName[T any](table []T, name func(T) string) map[string]T {
	entries := make(map[string]T, len(table))
	for _, entry := range table {
		entries[name(entry)] = entry
	}
	return entries
}

// distinct returns a list without its repeats.
func distinct[T comparable](list []T) []T { return without(list, nil) }

// without returns the elements of a list that another lacks, once each and in order.
func without[T comparable](list, others []T) []T {
	seen := make(map[T]bool, len(others))
	for _, other := range others {
		seen[other] = true
	}
	var rest []T
	for _, element := range list {
		if !seen[element] {
			seen[element] = true
			rest = append(rest, element)
		}
	}
	return rest
}
