package diff

import (
	"github.com/invgen/invgen/gen/contract"
	"github.com/invgen/invgen/internal/confine"
	"github.com/invgen/invgen/inventory"
)

// confinements compares the declarations. Like a weaker scope, a looser one breaks nobody, but deserves a look.
func (c *comparison) confinements() {
	// A server that is told of an unknown confinement does not start, so a removal breaks it.
	for subject, pair := range matched(c, "confinement", Breaking, c.before.confinements, c.after.confinements) {
		was, is := pair.before, pair.after
		c.noteEach(subject, confinementChange, Notable, "no longer confines arguments named %q", without(was.Arguments, is.Arguments))
		c.noteEach(subject, confinementChange, Compatible, "now confines arguments named %q", without(is.Arguments, was.Arguments))
		c.noteEach(subject, confinementChange, Notable, "now exempts %q", without(is.Exempt, was.Exempt))
		c.noteEach(subject, confinementChange, Compatible, "no longer exempts %q", without(was.Exempt, is.Exempt))
		c.reworded(subject, "description", was.Description, is.Description)
	}
}

// standings compares what each confinement does to an item. That can change with the item's arguments alone.
func (c *comparison) standings(subject Change, was, is *contract.Item) {
	kind := inventory.Kind(subject.Kind)
	for _, old := range c.before.Confinements {
		current, kept := c.after.confinements[old.Name]
		if !kept {
			continue
		}
		before, after := old.Account(kind, was), current.Account(kind, is)
		switch wasHidden, isHidden := before.Standing == confine.Hidden, after.Standing == confine.Hidden; {
		case wasHidden && isHidden:
		case isHidden && after.Obstacles[0].Path != "":
			c.note(subject, confinementChange, Breaking, "now hidden under the confinement %q, which cannot account for %q", old.Name, after.Obstacles[0].Path)
		case isHidden:
			c.note(subject, confinementChange, Breaking, "now hidden under the confinement %q; invgen explain says why", old.Name)
		case wasHidden:
			c.note(subject, confinementChange, Notable, "now visible under the confinement %q, as it is %s", old.Name, after.Standing)
		default:
			for _, path := range without(before.Bound, after.Bound) {
				c.note(subject, confinementChange, Notable, "the confinement %q no longer binds %q", old.Name, path)
			}
			for _, path := range without(after.Bound, before.Bound) {
				c.note(subject, confinementChange, Breaking, "the confinement %q now binds %q, which a call must then give", old.Name, path)
			}
		}
	}
}
