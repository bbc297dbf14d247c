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
	changes := func(reference string) bool {
		return outcome.Before.Resolve(reference) != outcome.After.Resolve(reference)
	}
	for _, copied := range i.copies {
		if changes(copied.Source) && !changes(copied.Place) && outcome.After.Resolve(copied.Place) != nil {
			return i.doc.Problemf(target, "the target is in %s, of which the path %s already has a copy; select it under that path", copied.Source, copied.Path)
		}
	}
	switch {
	case outcome.Before != outcome.After:
	case strings.Contains(action.Get("update").JSON(), `"`+openapi.AccessExtension+`"`):
		return i.doc.Problemf(target, "the target matches nothing, so no access is corrected")
	case action.Get("update").Get("security") != nil:
		return i.doc.Problemf(target, "the target matches nothing, so no security is corrected")
	case removesOperations(action):
		return i.doc.Problemf(target, "the target matches nothing, so no operation is removed")
	default:
		i.remarkf(target, "the target matches nothing, so the action has no effect")
	}
	return nil
}

// operationTarget matches the JSONPath of a path or of an operation, and not of something inside one.
var operationTarget = regexp.MustCompile(`(?i)^\$(\.paths|\[.paths.\])(\.[^.\[]+|\.?\[('[^']*'|"[^"]*"|\*)\])(\.additionalOperations|\[.additionalOperations.\])?(\.[\w-]+|\.?\[.[\w-]+.\])?$`)

// removesOperations reports whether an action names operations to remove. If it has a slip, they would be served.
func removesOperations(action *schema.Node) bool {
	return action.Get("remove").Kind() == 't' && operationTarget.MatchString(action.Get("target").Text())
}
