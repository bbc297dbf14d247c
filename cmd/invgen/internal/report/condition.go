package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invgen/invgen/inventory"
)

// A Condition is a rule that only a running server can decide.
type Condition struct {
	Rule inventory.Rule `json:"rule"`
	Text string         `json:"text"`
}

// guards returns the conditions that an item declares. The name of its enabled
// function may be empty.
func guards(item *inventory.Item, enabledFunc string) (conditions []Condition) {
	if item.Requires != (inventory.Client{}) {
		conditions = append(conditions, Condition{inventory.RuleClient, "only for a client that has " + item.Requires.String()})
	}
	if item.Enabled != nil {
		conditions = append(conditions, Condition{inventory.RuleEnabled, "only while " + cmp.Or(enabledFunc, "its enabled function") + " in your Go code agrees"})
	}
	return conditions
}

// conditions returns all that could make a running server differ on an item.
func (s *Selection) conditions(item *inventory.Item, enabledFunc string) []Condition {
	conditions := guards(item, enabledFunc)
	for _, feature := range s.catalog.Features {
		named := func(flag string) bool { return strings.TrimPrefix(flag, "!") == feature.Name }
		if !s.view.undecided[feature.Name] || !slices.ContainsFunc(item.Features, named) {
			continue
		}
		who := "a feature checker in your Go code"
		if feature.OptIn {
			who = "a request, or " + who + ","
		}
		conditions = append(conditions, Condition{inventory.RuleFeature, who + " may turn " + feature.Name + " on"})
	}
	if s.caller.Scopes == nil && len(item.Scopes) > 0 {
		conditions = append(conditions, Condition{inventory.RuleScopes, "the token's scopes are unknown; give them with --scopes"})
	}
	return append(conditions, Condition{inventory.RuleFilter, "a filter in your Go code may hide it"})
}
