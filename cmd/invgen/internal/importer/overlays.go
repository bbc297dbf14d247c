package importer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/openapi"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/overlay"
	"github.com/invgen/invgen/internal/schema"
)

func (i *importer) applyOverlays(names []string) error {
	for _, name := range names {
		i.copies = append(i.copies, openapi.Copies(i.doc)...)
		if err := openapi.Inline(i.doc); err != nil {
			return err
		}
		content, err := document.ReadFile(name)
		if err != nil {
			return err
		}
		if err := overlay.Apply(i.doc, name, content, i.checkAction); err != nil {
			return err
		}
	}
	return nil
}

// checkAction refuses one that misses what it was meant for, if that would leave a tool with more than it was to have.
func (i *importer) checkAction(outcome overlay.Outcome) error {
	if outcome.Before == outcome.After {
		return i.reportMiss(outcome.Action, "the target matches nothing", "")
	}
	for _, list := range outcome.Extended {
		if isMeantToNarrow(list) {
			return i.doc.Problemf(list.Added, "an update adds to a list, so what %s allowed would still be allowed; "+
				"to replace the list, remove it in an earlier action, and to add to it, make it the target", list.Name)
		}
	}
	changes := func(reference string) bool {
		return outcome.Before.Resolve(reference) != outcome.After.Resolve(reference)
	}
	for _, copied := range i.copies {
		if !changes(copied.Source) || changes(copied.Place) || outcome.After.Resolve(copied.Place) == nil {
			continue
		}
		if err := i.reportMiss(outcome.Action, "the path "+copied.Path+" refers to the target, but is not selected", " there"); err != nil {
			return err
		}
	}
	return nil
}

// isMeantToNarrow reports whether an update leaves out some of a list's elements, although it gives
// an operation scopes, or repeats a value of an enum. To repeat the whole list loses nothing.
func isMeantToNarrow(list overlay.Extension) bool {
	added := map[string]bool{}
	for _, value := range list.Added.Elements() {
		added[value.Key()] = true
	}
	isRepeated := func(value *schema.Node) bool { return added[value.Key()] }
	isLeftOut := func(value *schema.Node) bool { return !isRepeated(value) }
	hasScopes := func(alternative *schema.Node) bool {
		return slices.ContainsFunc(alternative.Members(), func(scheme schema.Member) bool { return scheme.Value.Strings() != nil })
	}
	switch {
	case !slices.ContainsFunc(list.Before.Elements(), isLeftOut):
		return false
	case list.Name == "security":
		return slices.ContainsFunc(list.Added.Elements(), hasScopes)
	}
	return list.Name == "enum" && slices.ContainsFunc(list.Before.Elements(), isRepeated)
}

// reportMiss makes a remark if an action merely describes. Nearly any other member can restrict a tool, so to miss it is an error.
func (i *importer) reportMiss(action *schema.Node, cause, where string) error {
	target, update := action.Get("target"), action.Get("update")
	lost := "nothing that it may restrict is changed"
	switch step := lastStep.FindStringSubmatch(target.Text()); {
	case action.Get("remove").Kind() == 't':
		lost = "nothing is removed"
	case update.Get(openapi.AccessExtension) != nil:
		lost = "no access is corrected"
	case update.Get("security") != nil:
		lost = "no security is corrected"
	case onlyDescribes(update), step != nil && update.Kind() != '{' && isDescription(step[1]):
		i.remarkf(target, "%s, so the action has no effect%s", cause, where)
		return nil
	}
	return i.doc.Problemf(target, "%s, so %s%s", cause, lost, where)
}

// lastStep finds the member's name that a JSONPath ends in.
var lastStep = regexp.MustCompile(`[.'"]([\w-]+)(?:['"]\])?$`)

var descriptions = []string{"description", "summary", "title", "operationId", "deprecated", "example", "examples", "externalDocs"}

func isDescription(name string) bool {
	isForeign := strings.HasPrefix(name, "x-") && !openapi.LooksLikeExtension(name)
	return isForeign || slices.Contains(descriptions, name)
}

// onlyDescribes reports whether an update is an object that changes nothing but descriptions, at any depth.
func onlyDescribes(update *schema.Node) bool {
	return update.Kind() == '{' && !slices.ContainsFunc(update.Members(), func(member schema.Member) bool {
		// A property may be named "title" too, but then it has a schema.
		isSchema := member.Value.Kind() == '{' && slices.Contains([]string{"description", "summary", "title"}, member.Name)
		describes := isDescription(member.Name) && !isSchema
		return !describes && !onlyDescribes(member.Value)
	})
}
