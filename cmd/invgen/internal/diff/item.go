package diff

import (
	"bytes"
	"slices"

	"github.com/invgen/invgen/gen/contract"
	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/inventory"
)

// audience compares who gets to see an item, flags aside.
func (c *comparison) audience(subject Change, was, is *contract.Item) {
	for _, toolset := range without(was.Toolsets, is.Toolsets) {
		// The removal of a whole toolset is reported once, on the toolset.
		if _, declared := c.after.toolsets[toolset]; declared {
			c.note(subject, toolsetChange, Breaking, "no longer in the toolset %q", toolset)
		}
	}
	c.noteEach(subject, toolsetChange, Compatible, "now in the toolset %q", without(is.Toolsets, was.Toolsets))
	c.toggled(subject, onByDefaultChange, c.before.onByDefault(was), c.after.onByDefault(is), Compatible, "now on by default", Breaking, "no longer on by default")
	c.scopes(subject, was, is)

	// Revisions are dates, so they sort as text.
	switch from, to := was.Requires.Protocol, is.Requires.Protocol; {
	case to > from:
		c.note(subject, clientChange, Breaking, "now only for clients with protocol %q or later", to)
	case to < from:
		c.note(subject, clientChange, Compatible, "now also for clients older than protocol %q", from)
	}
	needed, needs := was.Requires.Capabilities(), is.Requires.Capabilities()
	c.noteEach(subject, clientChange, Breaking, "now only for clients with %s", without(needs, needed))
	c.noteEach(subject, clientChange, Compatible, "no longer needs %s", without(needed, needs))
	c.toggled(subject, enabledChange, was.EnabledByCode, is.EnabledByCode,
		Breaking, "now enabled by Go code; cannot tell who still sees it", Notable, "no longer guarded by Go code")
	c.access(subject, was, is)
}

func (s side) onByDefault(item *contract.Item) bool {
	return len(s.toolsets) == 0 || slices.ContainsFunc(item.Toolsets, func(name string) bool { return s.toolsets[name].Default })
}

func (c *comparison) access(subject Change, was, is *contract.Item) {
	switch {
	case was.Access == is.Access:
	case was.Access == inventory.Read:
		c.note(subject, accessChange, Breaking, "access changed from read to %s, so read-only mode hides it", is.Access)
	case is.Access == inventory.Read:
		c.note(subject, accessChange, Notable, "access changed from %s to read, so read-only mode shows it", was.Access)
	case is.Access == inventory.Destructive:
		c.note(subject, accessChange, Breaking, "access changed from write to destructive, so a limit of write access hides it")
	default:
		c.note(subject, accessChange, Notable, "access changed from %s to %s", was.Access, is.Access)
	}
}

// definition compares what a client is told of an item, and how the item answers it.
func (c *comparison) definition(subject Change, was, is *contract.Item) {
	if was.Access != inventory.Read && is.Access != inventory.Read {
		c.toggled(subject, hintChange, was.Idempotent, is.Idempotent, Compatible, "now idempotent", Notable, "no longer idempotent")
	}
	c.toggled(subject, hintChange, was.ClosedWorld, is.ClosedWorld, Compatible, "now closed-world", Notable, "no longer closed-world")
	if extendsQuery(was.URI, is.URI) {
		c.note(subject, uriChange, Notable, "URI extended from %q to %q", was.URI, is.URI)
	} else if was.URI != is.URI {
		c.note(subject, uriChange, Breaking, "URI changed from %q to %q", was.URI, is.URI)
	}
	if was.MIMEType == "" && is.MIMEType != "" {
		c.note(subject, contentChange, Compatible, "MIME type declared as %q", is.MIMEType)
	} else if was.MIMEType != is.MIMEType {
		c.note(subject, contentChange, Breaking, "MIME type changed from %q to %q", was.MIMEType, is.MIMEType)
	}
	c.toggled(subject, subscriptionChange, was.Subscribable, is.Subscribable, Compatible, "now subscribable", Breaking, "no longer subscribable")
	c.reworded(subject, "title", was.Title, is.Title)
	c.reworded(subject, "description", was.Description, is.Description)
	c.reworded(subject, "metadata", c.meta(was), c.meta(is))
	if !c.toolsOnly {
		c.facts(subject, was, is)
	}
	if c.before.RecordsEndpoints() && c.after.RecordsEndpoints() {
		c.endpoint(subject, was.Endpoint, is.Endpoint)
		c.members(subject, was, is)
	}
	if c.handlingKnown {
		c.handling(subject, was, is)
	}
	c.arguments(subject, was, is)
	c.result(subject, was, is)
}

func (c *comparison) arguments(subject Change, was, is *contract.Item) {
	sameText := bytes.Equal(was.InputSchema, is.InputSchema) && slices.Equal(was.Arguments, is.Arguments)
	switch {
	case sameText && !c.forms(input, was, is).differ():
	case was.URI != "" && was.InputSchema == nil:
		c.note(subject, typeChange, Breaking, "its variables now have types; cannot tell whether every URI that worked still does")
	case is.URI != "" && is.InputSchema == nil:
		c.note(subject, typeChange, Notable, "its variables no longer have types")
	default:
		c.schemas(subject, input, was, is, (*contract.Item).Input)
	}
}

func (c *comparison) result(subject Change, was, is *contract.Item) {
	before, after := resultSchema(was), resultSchema(is)
	c.toggled(subject, structureChange, was.OutputSchema != nil, is.OutputSchema != nil, Compatible, "now has structured output", Breaking, "no longer has structured output")
	switch {
	case was.OutputSchema != nil && is.OutputSchema == nil:
	case before == nil:
		if is.TextSchema != nil && c.handlingKnown {
			c.note(subject, contentChange, Compatible, "its text is now JSON of a known type")
		}
	case after == nil:
		if c.handlingKnown {
			c.note(subject, contentChange, Breaking, "its text is no longer JSON of a known type")
		}
	case !bytes.Equal(before, after) || c.forms(output, was, is).differ():
		c.schemas(subject, output, was, is, func(item *contract.Item) (*schema.Node, error) { return schema.Parse(resultSchema(item)) })
	}
}

// meta returns the part of an item's metadata that both sides can know, as one text.
func (c *comparison) meta(item *contract.Item) string {
	var text []byte
	for _, member := range item.Meta {
		if member.Insiders {
			if c.toolsOnly {
				continue
			}
			text = append(text, "insiders "...)
		}
		text = append(append(append(text, member.Key...), 0), member.Value...)
	}
	return string(text)
}

func (c *comparison) schemas(subject Change, part direction, was, is *contract.Item, read func(*contract.Item) (*schema.Node, error)) {
	subject.Part = string(part)
	var roots [2]*schema.Node
	for i, item := range []*contract.Item{was, is} {
		var err error
		if roots[i], err = read(item); err != nil {
			c.note(subject, unclearChange, Breaking, "cannot tell what changed: %q", err.Error())
			return
		}
	}
	for _, found := range c.compareSchemas(roots[0], roots[1], part, c.forms(part, was, is)) {
		if c.followsFromTrimming(found, part, was, is) {
			continue
		}
		subject.Path = found.path
		c.note(subject, found.category, found.severity, "%s", found.message)
	}
}
