package inventory

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/invgen/invgen/internal/suggest"
)

// An Explanation says why an item is visible or hidden.
type Explanation struct {
	Kind Kind
	Item *Item
	// Reasons has an entry for every rule that hides the item.
	Reasons []Reason
}

// A Reason is one rule's case against an item.
type Reason struct {
	Rule   Rule
	Cause  string
	Remedy string // what would satisfy the rule
}

// A Rule is one of the ways in which an item can be hidden.
type Rule string

// The rules, in the order that an [Explanation] lists them.
const (
	RuleToolsets Rule = "toolsets"
	RuleExcluded Rule = "excluded"
	RuleReadOnly Rule = "read-only"
	RuleFeature  Rule = "feature"
	RuleInsiders Rule = "insiders"
	RuleClient   Rule = "client"
	RuleScopes   Rule = "scopes"
	RuleEnabled  Rule = "enabled"
	RuleFilter   Rule = "filter"
)

// Visible reports whether no rule hides the item.
func (e Explanation) Visible() bool { return len(e.Reasons) == 0 }

// String returns the explanation as one line, for a log.
func (e Explanation) String() string {
	if e.Visible() {
		return fmt.Sprintf("%s %s is visible", e.Kind, e.Item.Name)
	}
	reasons := make([]string, len(e.Reasons))
	for i, r := range e.Reasons {
		reasons[i] = fmt.Sprintf("%s (%s)", r.Cause, r.Remedy)
	}
	return fmt.Sprintf("%s %s is hidden: %s", e.Kind, e.Item.Name, strings.Join(reasons, "; "))
}

// Explain says why each item with a name or alias is visible or hidden. There
// are several for a name with feature variants. It is meant for operators: it
// tells of items that callers are not to know about.
func (inv *Inventory[D]) Explain(ctx context.Context, name string) ([]Explanation, error) {
	c := inv.selection.catalog
	p := inv.selection.begin(ctx, Client{})
	var explanations []Explanation
	for _, kind := range kinds {
		variants := c.named(kind, strings.TrimSpace(name), true)
		for i := variants.start; i < variants.end; i++ {
			explanations = append(explanations, Explanation{kind, c.item(i), p.reasons(kind, i)})
		}
	}
	if explanations == nil {
		return nil, fmt.Errorf("unknown item %q%s", name, suggest.Hint(name, c.itemNames()))
	}
	return explanations, errors.Join(p.errs...)
}

func (p *pass) reasons(kind Kind, i int) []Reason {
	item, w, bit := p.catalog.item(i), i/wordBits, bitOf(i)
	var reasons []Reason
	because := func(rule Rule, cause, remedy string) { reasons = append(reasons, Reason{rule, cause, remedy}) }

	if !p.items.Has(i) {
		cause, remedy := p.notChosen(kind, item)
		because(RuleToolsets, cause, remedy)
	}
	if p.excluded.Has(i) {
		because(RuleExcluded, "it is excluded", "take it off the excluded tools")
	}
	if p.writing(w)&bit != 0 {
		because(RuleReadOnly, "read-only mode is on and its access is "+string(item.Access), "turn read-only mode off")
	}
	for flag, feature := range p.catalog.Features {
		if p.flaggedOff(flag, w, bit) == 0 {
			continue
		}
		switch p.flag(flag) {
		case flagOn:
			because(RuleFeature, "the feature "+feature.Name+" is on", "turn "+feature.Name+" off")
		case flagOff:
			because(RuleFeature, "the feature "+feature.Name+" is off", "turn "+feature.Name+" on")
		case flagFailed:
			because(RuleFeature, "the checker failed on the feature "+feature.Name, "mend the feature checker")
		}
	}
	if p.forInsiders(w)&bit != 0 {
		because(RuleInsiders, "insiders mode is off", "turn insiders mode on")
	}
	if !p.client.meets(item.Requires) {
		because(RuleClient, "it depends on the client, which is not known here", "connect with a client that has "+item.Requires.String())
	}
	if p.underScoped(w, bit) != 0 {
		missing := strings.Join(p.missingScopes(p.catalog.only(i)), ", ")
		because(RuleScopes, "the token's scopes do not satisfy it", "add "+missing+" to the token")
	}
	if !p.enabled(i) {
		because(RuleEnabled, "its enabled function does not agree", "that depends on the server's Go code")
	}
	if !p.passesFilters(i) {
		because(RuleFilter, "a filter does not agree", "that depends on the server's Go code")
	}
	return reasons
}

func (p *pass) notChosen(kind Kind, item *Item) (cause, remedy string) {
	cause, remedy = "none of its toolsets is on", "turn on "+strings.Join(item.Toolsets, " or ")
	if len(item.Toolsets) == 0 {
		cause, remedy = "the selection does not include it", "turn on "+allToolsets
	}
	for _, name := range item.Toolsets {
		if i, _ := p.catalog.toolset(name); p.toolsets.Has(i) {
			cause, remedy = "only the read items of "+name+" are on", remedy+" in full"
			break
		}
	}
	if kind == KindTool {
		remedy += ", or name it among the tools"
	}
	return cause, remedy
}
