package diff

import (
	"slices"
	"strings"

	"github.com/invgen/invgen/gen/contract"
	"github.com/invgen/invgen/inventory"
)

// brief compares the members that a tool sends when it is asked for none.
func (c *comparison) brief(subject Change, was, is []string) {
	switch {
	case len(was) == 0 && len(is) > 0:
		c.note(subject, briefChange, Breaking, "now has a brief view, and by default sends only %q", strings.Join(is, " "))
	case len(was) > 0 && len(is) == 0:
		c.note(subject, briefChange, Compatible, "no longer has a brief view")
	default:
		if lost := uncoveredPaths(was, is); lost != "" {
			c.note(subject, briefChange, Breaking, "its brief view no longer has %q", lost)
		}
		if gained := uncoveredPaths(is, was); gained != "" {
			c.note(subject, briefChange, Compatible, "its brief view now has %q", gained)
		}
	}
}

// uncoveredPaths joins the paths that are neither among some others nor below one of them.
func uncoveredPaths(paths, others []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return slices.ContainsFunc(others, func(other string) bool { return strings.HasPrefix(path+".", other+".") })
	}), " ")
}

// members compares what an API's document promises of a result. Real replies
// differ from documents, so a change in one may be only a correction.
func (c *comparison) members(subject Change, was, is *contract.Item) {
	before, after := strings.Fields(was.Members), strings.Fields(is.Members)
	if lost := without(before, after); lost != nil {
		c.note(subject, membersChange, Notable, "its result is no longer said to have %.200q", strings.Join(lost, " "))
	}
	if gained := without(after, before); gained != nil {
		c.note(subject, membersChange, Compatible, "its result is now said to have %.200q", strings.Join(gained, " "))
	}
}

// The arguments that a running server adds to a tool whose result it can trim.
const (
	fieldsArgument = "result_fields"
	offsetArgument = "result_offset" // only to a read, under a result budget
)

// ShowsResultBudget reports whether c is a saved reply in which every tool has what a result budget adds.
func ShowsResultBudget(c *contract.Contract) bool {
	lacksArgument := func(tool contract.Item) bool {
		name := fieldsArgument
		if tool.Access == inventory.Read {
			name = offsetArgument
		}
		arguments, _ := tool.Input() // it was checked when the reply was read
		return arguments.Get("properties").Get(name) == nil
	}
	return c.Reply && len(c.Tools) > 0 && !slices.ContainsFunc(c.Tools, lacksArgument)
}

// followsFromTrimming reports whether a finding in a schema would only repeat, or falsely suggest, a change.
func (c *comparison) followsFromTrimming(found finding, part direction, was, is *contract.Item) bool {
	if part == output {
		// A new brief view makes every member optional, and is reported once.
		return found.category == nowOptional && len(was.Brief) == 0 && len(is.Brief) > 0 && !c.toolsOnly
	}
	// A contract does not list the argument that its server adds for a brief view.
	isAdded := found.path == fieldsArgument && len(was.Brief)+len(is.Brief) > 0
	return isAdded && c.before.Reply != c.after.Reply
}
