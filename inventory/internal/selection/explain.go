package selection

import (
	"strings"

	"github.com/invgen/invgen/inventory/catalog"
)

// A Reason is one rule's case against an item.
type Reason struct {
	Rule   string
	Cause  string
	Remedy string
}

const upToCode = "that depends on the server's Go code"

// Reasons returns the case of every rule that hides an item.
func (p *Pass) Reasons(i int) (reasons []Reason) {
	item := p.Items[i]
	because := func(rule, cause, remedy string) { reasons = append(reasons, Reason{rule, cause, remedy}) }
	for one := rule(1); one&allRules != 0; one <<= 1 {
		if p.hiddenBy(one, allRules, i/wordBits, bitOf(i)) == 0 {
			continue
		}
		switch one {
		case byToolsets:
			cause, remedy := p.notChosen(i)
			because("toolsets", cause, remedy)
		case byExclusion:
			cause, remedy := p.excludedBy(item)
			because("excluded", cause, remedy)
		case byAccess:
			reasons = append(reasons, p.accessReason(item))
		case byConfinement:
			reasons = append(reasons, p.unconfinedReasons[i]...)
		case byFeatures:
			reasons = append(reasons, p.flagReasons(item)...)
		case byInsiders:
			because("insiders", "insiders mode is off", "turn insiders mode on")
		case byClient:
			because("client", "it depends on the client, which is not known here", "connect with a client that has "+item.Requires.String())
		case byOperatorToken, byCallerToken:
			if len(reasons) == 0 || reasons[len(reasons)-1].Rule != "scopes" {
				missing := strings.Join(p.missingScopes(setOf(i)), ", ")
				because("scopes", "the token's scopes do not satisfy it", "add "+missing+" to the token")
			}
		case byEnabled:
			because("enabled", "its enabled function does not agree", upToCode)
		case byFilters:
			because("filter", "a filter does not agree", upToCode)
		case byVariant:
			stronger := p.Items[p.strongerVariant(allRules, i)].Access
			because("variant", "its "+string(stronger)+" variant serves in its place", "lower the maximum access to "+string(item.Access))
		}
	}
	return reasons
}

func (p *Pass) notChosen(i int) (cause, remedy string) {
	item := p.Items[i]
	cause, remedy = "none of its toolsets is on", "turn on "+strings.Join(item.Toolsets, " or ")
	if len(item.Toolsets) == 0 {
		cause, remedy = "the selection does not include it", "turn on "+allToolsets
	}
	for _, name := range item.Toolsets {
		if toolset, _ := p.Toolset(name); p.chosen.toolsets.Has(toolset) {
			cause, remedy = "only the read items of "+name+" are on", remedy+" in full"
			break
		}
	}
	if p.KindOf(i) == catalog.KindTool {
		remedy += ", or name it among the tools"
	}
	if p.optional.items.Has(i) {
		remedy += "; it is optional, so an HTTP request may also ask for it"
	}
	return cause, remedy
}

func (p *Pass) excludedBy(item *catalog.Item) (cause, remedy string) {
	for _, name := range item.Toolsets {
		if toolset, _ := p.Toolset(name); p.excludedToolsets.Has(toolset) {
			return "its toolset " + name + " is excluded", "take that off the excluded toolsets"
		}
	}
	return "it is excluded", "take it off the excluded tools"
}

func (p *Pass) accessReason(item *catalog.Item) Reason {
	access := string(item.Access)
	if p.MaxAccess == catalog.Read {
		return Reason{"read-only", "read-only mode is on and its access is " + access, "turn read-only mode off"}
	}
	return Reason{"max-access", "the maximum access is " + string(p.MaxAccess) + " and its access is " + access, "raise the maximum access to " + access}
}

func (p *Pass) flagReasons(item *catalog.Item) (reasons []Reason) {
	for _, text := range item.Features {
		c, _ := p.conditionOf(text) // packing has checked it
		name, state := p.Catalog.Features[c.flag].Name, p.flag(c.flag)
		switch {
		case c.holds(state):
		case state == flagOn:
			reasons = append(reasons, Reason{"feature", "the feature " + name + " is on", "turn " + name + " off"})
		case state == flagOff:
			reasons = append(reasons, Reason{"feature", "the feature " + name + " is off", "turn " + name + " on"})
		default:
			reasons = append(reasons, Reason{"feature", "the checker failed on the feature " + name, "mend the feature checker"})
		}
	}
	return reasons
}
