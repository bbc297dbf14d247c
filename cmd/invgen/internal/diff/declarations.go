package diff

import (
	"slices"

	"github.com/invgen/invgen/gen/contract"
)

// declarations compares toolsets, scopes, flags and instructions. What a change
// in them does to an item is reported on that item.
func (c *comparison) declarations() {
	for subject, pair := range matched(c, "toolset", Breaking, c.before.toolsets, c.after.toolsets) {
		c.toggled(subject, toolsetChange, pair.before.Default, pair.after.Default, Compatible, "now a default toolset", Notable, "no longer a default toolset")
		c.reworded(subject, "description", pair.before.Description, pair.after.Description)
	}
	for subject, pair := range matched(c, "scope", Notable, c.before.scopes, c.after.scopes) {
		c.noteEach(subject, scopeChange, Notable, "no longer directly implies %q", without(pair.before.Implies, pair.after.Implies))
		c.noteEach(subject, scopeChange, Notable, "now implies %q", without(pair.after.Implies, pair.before.Implies))
		c.toggled(subject, scopeChange, pair.before.Public, pair.after.Public, Notable, "now public", Notable, "no longer public")
		c.reworded(subject, "description", pair.before.Description, pair.after.Description)
	}
	// A configuration that names an unknown flag is refused, so a flag's removal breaks it.
	for subject, pair := range matched(c, "feature", Breaking, c.before.features, c.after.features) {
		c.toggled(subject, flagChange, pair.before.OptIn, pair.after.OptIn, Notable, "a request may now turn it on", Breaking, "a request may no longer turn it on")
		c.toggled(subject, flagChange, pair.before.Insiders, pair.after.Insiders, Compatible, "now on in insiders mode", Notable, "no longer on in insiders mode")
		c.reworded(subject, "description", pair.before.Description, pair.after.Description)
	}
	same := func(a, b contract.Instruction) bool { return a.Text == b.Text && slices.Equal(a.Toolsets, b.Toolsets) }
	if !slices.EqualFunc(c.before.Instructions, c.after.Instructions, same) {
		c.note(Change{Kind: "instructions"}, wordingChange, Compatible, "changed")
	}
}

type pair[T any] struct{ before, after T }

// matched notes the declarations that came and went, and returns those on both sides.
func matched[T any](c *comparison, kind string, removal Severity, before, after map[string]T) map[Change]pair[T] {
	both := map[Change]pair[T]{}
	for name := range after {
		if _, ok := before[name]; !ok {
			c.note(Change{Kind: kind, Name: name}, nameAdded, Compatible, "added")
		}
	}
	for name, was := range before {
		if is, ok := after[name]; ok {
			both[Change{Kind: kind, Name: name}] = pair[T]{was, is}
		} else {
			c.note(Change{Kind: kind, Name: name}, nameRemoved, removal, "removed")
		}
	}
	return both
}

func (c *comparison) toggled(subject Change, category Category, was, is bool, on Severity, onMessage string, off Severity, offMessage string) {
	switch {
	case is && !was:
		c.note(subject, category, on, "%s", onMessage)
	case was && !is:
		c.note(subject, category, off, "%s", offMessage)
	}
}

func (c *comparison) reworded(subject Change, what, was, is string) {
	if was != is {
		c.note(subject, wordingChange, Compatible, "%s changed", what)
	}
}
