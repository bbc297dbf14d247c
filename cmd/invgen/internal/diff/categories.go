package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/suggest"
)

// A Category is the name of one kind of change, such as "closed-object". Users
// write these in their scripts, so none is ever renamed or given another meaning.
type Category string

var (
	// Of names.
	nameAdded     = newCategory("added", neverBreaks)
	nameRemoved   = newCategory("removed", "an item, toolset, feature flag or confinement is gone")
	nameAliased   = newCategory("renamed", neverBreaks)
	aliasRemoved  = newCategory("alias-removed", "a former name no longer works")
	wordingChange = newCategory("wording", neverBreaks)
	factChange    = newCategory("fact", neverBreaks)

	// Of who may use an item.
	toolsetChange     = newCategory("toolset", "an item has left a toolset")
	onByDefaultChange = newCategory("on-by-default", "it is no longer on by default")
	scopeChange       = newCategory("scope", "a token that could use it now cannot")
	flagChange        = newCategory("flag", "it needs another flag or insiders mode, or a flag lost optin")
	clientChange      = newCategory("client", "it needs a newer protocol, or another capability")
	enabledChange     = newCategory("enabled", "Go code now decides who sees it")
	accessChange      = newCategory("access", "its access is stronger")
	confinementChange = newCategory("confinement", "a confinement now hides it, or binds another argument")

	// Of what a call does.
	endpointChange     = newCategory("endpoint", neverBreaks)
	methodChange       = newCategory("method", "an imported tool sends another HTTP method")
	pathChange         = newCategory("path", "it sends its request to another path")
	serverChange       = newCategory("server", "it sends its request to another server")
	credentialChange   = newCategory("credential", "that request no longer has a credential in some place")
	confirmationChange = newCategory("confirmation", "it now asks the user first")
	timeoutChange      = newCategory("timeout", "it has a new or a shorter timeout")
	hintChange         = newCategory("hint", neverBreaks)
	completionChange   = newCategory("completion", "its arguments are no longer completed")
	subscriptionChange = newCategory("subscription", "clients can no longer subscribe to it")
	uriChange          = newCategory("uri", "a URI that worked is gone, or fewer callers may read it")

	// Of what comes back.
	contentChange   = newCategory("content", "text has become bytes, or another media type")
	structureChange = newCategory("structured-output", "it no longer has an output schema")
	briefChange     = newCategory("brief", "a member of the result is no longer sent by default")
	membersChange   = newCategory("members", neverBreaks)

	// Of schemas.
	propertyAdded    = newCategory("property-added", neverBreaks)
	propertyRemoved  = newCategory("property-removed", "an argument, or a field of the result, is gone")
	nowRequired      = newCategory("required", "an argument is newly required")
	nowOptional      = newCategory("optional", "a field of the result may now be absent")
	closedObject     = newCategory("closed-object", "unknown arguments are now refused")
	openObject       = newCategory("open-object", neverBreaks)
	typeChange       = newCategory("type", "a value has another type")
	goTypeChange     = newCategory("go-type", "its Go type has a narrower range, or another encoding")
	enumChange       = newCategory("enum", "an argument has lost a listed value, at any depth")
	boundChange      = newCategory("bound", "an argument has a narrower limit")
	keywordChange    = newCategory("keyword", "an argument has a new keyword, such as a pattern")
	annotationChange = newCategory("annotation", neverBreaks)
	unclearChange    = newCategory("unclear", "the effect of a change cannot be told")
)

// neverBreaks is for a category that the help leaves out.
const neverBreaks = ""

var (
	categories   []string
	breakingHelp string
)

func newCategory(name, breaksWhen string) Category {
	categories = append(categories, name)
	if breaksWhen != neverBreaks {
		breakingHelp += fmt.Sprintf("  %-18s %s\n", name, breaksWhen)
	}
	return Category(name)
}

// BreakingHelp has a line for each category whose changes can be breaking: its name, and when they are.
func BreakingHelp() string { return breakingHelp }

// ParseCategories returns the categories of some names. An unknown name is an error.
func ParseCategories(names []string) ([]Category, error) {
	var parsed []Category
	for _, name := range names {
		name = strings.TrimSpace(name)
		if !slices.Contains(categories, name) {
			hint := suggest.Hint(name, categories)
			if hint == "" {
				hint = "; they are " + strings.Join(slices.Sorted(slices.Values(categories)), ", ")
			}
			return nil, fmt.Errorf("unknown kind of change %q%s", name, hint)
		}
		parsed = append(parsed, Category(name))
	}
	return parsed, nil
}

// Accept marks the breaking and notable changes of some categories as meant. They stay in the report, but no longer break.
func (r *Report) Accept(accepted ...Category) {
	for i, change := range r.Changes {
		if change.Severity != Compatible && slices.Contains(accepted, change.Category) {
			r.Changes[i].Severity = Accepted
		}
	}
	sortChanges(r.Changes)
}
