package inventory

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/suggest"
)

// Errors for names that the catalog lacks. Each is wrapped with the names, and
// a suggestion where one is near.
var (
	ErrUnknownTools    = errors.New("unknown tools")
	ErrUnknownToolsets = errors.New("unknown toolsets")
	ErrUnknownFeatures = errors.New("unknown features")
)

const (
	allToolsets     = "all"
	defaultToolsets = "default"
)

// A choice is what an operator or a request asked for, as sets.
type choice struct {
	items    Set // rule 1
	excluded Set // rule 2
	toolsets Set
	features Set
	readOnly bool
	insiders bool
}

// inlineWords is room for the sets of a catalog of some hundred items, which
// then take no allocation of their own.
const inlineWords = 16

func newChoice(c *Catalog, a *arena) choice {
	return choice{
		items:    a.take(c.size()),
		excluded: a.take(c.size()),
		toolsets: a.take(len(c.Toolsets)),
		features: a.take(len(c.Features)),
	}
}

// add makes ch ask for all that other asks for, too.
func (ch *choice) add(other *choice) {
	ch.items.union(other.items)
	ch.toolsets.union(other.toolsets)
	ch.inherit(other)
}

// inherit is add for all but the items and toolsets.
func (ch *choice) inherit(other *choice) {
	ch.excluded.union(other.excluded)
	ch.features.union(other.features)
	ch.readOnly = ch.readOnly || other.readOnly
	ch.insiders = ch.insiders || other.insiders
}

// limit drops the items and toolsets that the ceiling does not have.
func (ch *choice) limit(ceiling *choice) {
	ch.items.intersect(ceiling.items)
	ch.toolsets.intersect(ceiling.toolsets)
}

// turnOn turns on a toolset or a keyword, and reports whether it is known.
func (ch *choice) turnOn(c *Catalog, name string) bool {
	name, mode, onlyReads := strings.Cut(name, ":")
	if name = strings.TrimSpace(name); onlyReads && !strings.EqualFold(strings.TrimSpace(mode), string(Read)) {
		return false
	}
	include := func(w int, items uint64) {
		if onlyReads {
			items &= c.Reads.word(w)
		}
		ch.items[w] |= items
	}
	includeToolset := func(i int) {
		ch.toolsets.add(i)
		for w, items := range c.Toolsets[i].Items {
			include(w, items)
		}
	}

	isDefault := strings.EqualFold(name, defaultToolsets)
	switch {
	case strings.EqualFold(name, allToolsets), isDefault && len(c.Toolsets) == 0:
		ch.toolsets.addSpan(span{0, len(c.Toolsets)})
		for w := range ch.items {
			include(w, span{0, c.size()}.mask(w))
		}
	case isDefault:
		for i := range c.Toolsets {
			if c.Toolsets[i].Default {
				includeToolset(i)
			}
		}
	default:
		i, known := c.toolset(name)
		if !known {
			return false
		}
		includeToolset(i)
	}
	return true
}

// A draft is a choice that is still being made from names.
type draft struct {
	choice
	// complete is set once the names say what is on, so the default toolsets are not.
	complete bool
	// anyToolset is set once a toolset that the catalog knows is named.
	anyToolset bool

	unknownToolsets, unknownTools, unknownFeatures []string
}

func (d *draft) addToolset(c *Catalog, name string) {
	d.complete = true
	if d.turnOn(c, name) {
		d.anyToolset = true
	} else {
		d.unknownToolsets = appendNew(d.unknownToolsets, name)
	}
}

func (d *draft) addTool(c *Catalog, to Set, name string) {
	if variants := c.named(KindTool, name, true); variants.empty() {
		d.unknownTools = appendNew(d.unknownTools, name)
	} else {
		to.addSpan(variants)
	}
}

func (d *draft) addFeature(c *Catalog, name string) {
	if i, known := c.feature(name); known {
		d.features.add(i)
	} else {
		d.unknownFeatures = appendNew(d.unknownFeatures, name)
	}
}

func (d *draft) addConfig(c *Catalog, config *Config) {
	for name := range splitNames(config.Toolsets) {
		d.addToolset(c, name)
	}
	for name := range splitNames(config.Tools) {
		d.complete = true
		d.addTool(c, d.items, name)
	}
	for name := range splitNames(config.ExcludeTools) {
		d.addTool(c, d.excluded, name)
	}
	for name := range splitNames(config.Features) {
		d.addFeature(c, name)
	}
	d.readOnly = d.readOnly || config.ReadOnly
	d.insiders = d.insiders || config.Insiders
}

func appendNew(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

// maxReportedNames bounds the work and the message for a list of nonsense.
const maxReportedNames = 10

// unknownNames wraps kind with the names, or returns nil if there are none.
func unknownNames(kind error, names []string, candidates func() []string) error {
	if len(names) == 0 {
		return nil
	}
	known := candidates()
	var parts []string
	for _, name := range names[:min(len(names), maxReportedNames)] {
		part := fmt.Sprintf("%.128q", name)
		if nearest, ok := suggest.Nearest(name, known); ok {
			part += fmt.Sprintf(" (did you mean %q?)", nearest)
		}
		parts = append(parts, part)
	}
	if more := len(names) - maxReportedNames; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return fmt.Errorf("%w: %s", kind, strings.Join(parts, ", "))
}
