package importer

import (
	"regexp"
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

// checkAction refuses one that misses what it was meant for, if that would leave a tool with the access that it was not to have.
func (i *importer) checkAction(outcome overlay.Outcome) error {
	action, target := outcome.Action, outcome.Action.Get("target")
	lost := safeguardIn(action)
	if outcome.Before == outcome.After {
		if lost == "" && removesOperations(action) {
			lost = noRemoval
		}
		return i.reportMiss(target, "the target matches nothing", lost, "")
	}
	if action.Get("remove").Kind() == 't' {
		lost = noRemoval
	}
	changes := func(reference string) bool {
		return outcome.Before.Resolve(reference) != outcome.After.Resolve(reference)
	}
	for _, copied := range i.copies {
		if !changes(copied.Source) || changes(copied.Place) || outcome.After.Resolve(copied.Place) == nil {
			continue
		}
		if err := i.reportMiss(target, "the path "+copied.Path+" refers to the target, but is not selected", lost, " there"); err != nil {
			return err
		}
	}
	return nil
}

// reportMiss returns an error if a safeguard is lost, and otherwise makes a remark.
func (i *importer) reportMiss(target *schema.Node, cause, lost, where string) error {
	if lost != "" {
		return i.doc.Problemf(target, "%s, so %s%s", cause, lost, where)
	}
	i.remarkf(target, "%s, so the action has no effect%s", cause, where)
	return nil
}

const noRemoval = "no operation is removed"

// safeguardIn says what is lost if an update misses, or "" if that does no harm.
func safeguardIn(action *schema.Node) string {
	switch update := action.Get("update"); {
	case strings.Contains(update.JSON(), `"`+openapi.AccessExtension+`"`):
		return "no access is corrected"
	case update.Get("security") != nil:
		return "no security is corrected"
	}
	return ""
}

// operationTarget matches the JSONPath of a path or of an operation, and not of something inside one.
var operationTarget = regexp.MustCompile(`(?i)^\$(\.paths|\[.paths.\])(\.[^.\[]+|\.?\[('[^']*'|"[^"]*"|\*)\])(\.additionalOperations|\[.additionalOperations.\])?(\.[\w-]+|\.?\[.[\w-]+.\])?$`)

// removesOperations reports whether an action names operations to remove. If it has a slip, they would be served.
func removesOperations(action *schema.Node) bool {
	return action.Get("remove").Kind() == 't' && operationTarget.MatchString(action.Get("target").Text())
}
