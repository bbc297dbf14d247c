package report

import (
	"context"
	"fmt"
	"strings"

	"github.com/invgen/invgen/gen/contract"
	"github.com/invgen/invgen/internal/markdown"
	"github.com/invgen/invgen/inventory"
)

// An Explanation says why each item that a name reaches is visible or hidden.
type Explanation struct {
	Name string `json:"name"` // as it was asked
	// Visible is set if any of the items is.
	Visible  bool      `json:"visible"`
	Items    []Verdict `json:"items"`
	Warnings []string  `json:"warnings"`
}

// A Verdict is the answer for one item, or one variant of it.
type Verdict struct {
	Kind     inventory.Kind   `json:"kind"`
	Name     string           `json:"name"`
	ByAlias  bool             `json:"byAlias"`
	Visible  bool             `json:"visible"`
	Source   string           `json:"source"` // file:line:column
	Access   inventory.Access `json:"access"`
	Toolsets []string         `json:"toolsets"`
	Scopes   [][]string       `json:"scopes"`
	Features []string         `json:"features"`
	// Facts holds such things as its timeout, its confirmation and its page.
	Facts []contract.Fact `json:"facts"`
	// Reasons has every rule that hides the item.
	Reasons    []Reason    `json:"reasons"`
	Conditions []Condition `json:"conditions"`
}

// A Reason is an [inventory.Reason] with names for JSON.
type Reason struct {
	Rule   inventory.Rule `json:"rule"`
	Cause  string         `json:"cause"`
	Remedy string         `json:"remedy"`
}

// Explain looks up a name or an alias. It fails if the catalog has neither.
func (s *Selection) Explain(ctx context.Context, name string) (*Explanation, error) {
	answers, err := s.view.Explain(ctx, name)
	if err != nil {
		return nil, err
	}
	e := &Explanation{Name: strings.TrimSpace(name), Warnings: s.ignored}
	originals := s.originals()
	for _, answer := range answers {
		item := originals[answer.Item]
		source, enabledFunc := s.definitions.Source(item)
		verdict := Verdict{
			Kind:       answer.Kind,
			Name:       item.Name,
			ByAlias:    !strings.EqualFold(item.Name, e.Name),
			Visible:    answer.Visible(),
			Source:     source.String(),
			Access:     item.Access,
			Toolsets:   item.Toolsets,
			Scopes:     item.Scopes,
			Features:   item.Features,
			Facts:      contract.FactsOf(s.definitions.Catalog, item),
			Conditions: s.conditions(item, enabledFunc),
		}
		for _, reason := range answer.Reasons {
			verdict.Reasons = append(verdict.Reasons, Reason(reason))
		}
		e.Items, e.Visible = append(e.Items, verdict), e.Visible || verdict.Visible
	}
	return e, nil
}

// Text returns the explanation for a terminal.
func (e *Explanation) Text() string {
	var p page
	for _, verdict := range e.Items {
		p.gap()
		verdict.write(&p, e.Name)
	}
	return p.String()
}

// labelWidth is that of the longest usual label, "max-access", and a space.
const labelWidth = 11

func (v *Verdict) write(p *page, asked string) {
	column := labelWidth
	for _, reason := range v.Reasons {
		column = max(column, len(reason.Rule)+len(" "))
	}
	field := func(label, text string) {
		if text != "" {
			p.hanging(fmt.Sprintf("    %-*s", column, label), text)
		}
	}
	state := "hidden"
	if v.Visible {
		state = "visible"
	}
	p.sentence("%s %s is %s", v.Kind, v.Name, state)
	if v.ByAlias {
		field("alias", asked)
	}
	// Wrapping would split a path that has spaces.
	fmt.Fprintf(p, "    %-*s%s\n", column, "source", v.Source)
	field("access", string(v.Access))
	field("toolsets", strings.Join(v.Toolsets, " "))
	field("scopes", scopeExpression(v.Scopes))
	field("features", strings.Join(v.Features, " "))
	for _, fact := range v.Facts {
		field(strings.ToLower(fact.Label), markdown.Printable(fact.Text))
	}
	if !v.Visible {
		p.hanging(gutter, "Hidden by:")
	}
	for _, reason := range v.Reasons {
		field(string(reason.Rule), reason.Cause)
		field("", "fix: "+reason.Remedy)
	}
	if len(v.Conditions) > 0 {
		p.hanging(gutter, "Decided in the running server:")
	}
	for _, condition := range v.Conditions {
		field(string(condition.Rule), condition.Text)
	}
}

// scopeExpression writes groups of scopes as the directive does.
func scopeExpression(groups [][]string) string {
	terms := make([]string, len(groups))
	for i, group := range groups {
		terms[i] = strings.Join(group, "|")
	}
	return strings.Join(terms, " ")
}
