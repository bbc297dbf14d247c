// Package confine accounts for the arguments of an item under a confinement,
// and holds its calls to the allowed values. It works from schema text alone, so
// the generator's reports and a running server give the same answer.
//
// With the rule "owner org", a tool that takes {"org", "repo"} is bound: its
// "org" must be given, and be allowed. One that takes {"query"} is hidden, as
// nothing says whose data it touches. So is one that takes {"org", "new_owner"},
// until its author says whether "new_owner" holds such a value.
package confine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/internal/uripattern"
)

// A Rule is a confinement as it was declared. A catalog's Confinement converts to it.
type Rule struct {
	Name        string
	Description string
	// Arguments holds the names of the arguments that hold a confined value.
	Arguments []string
	// Exempt names items, and as "item.path" arguments, with a path as in an [Account].
	Exempt []string
}

// A Standing says what a confinement does to an item, once its values are set.
type Standing string

// The standings.
const (
	Bound  Standing = "bound"  // it has a confined argument
	Exempt Standing = "exempt" // it has none, and is declared safe without
	Hidden Standing = "hidden" // its calls cannot be held to the values
)

// An Account is what a rule means for one item. It is safe for concurrent use.
//
// Its paths are dotted and pass through lists, as in "files.owner". A "*" stands
// for every key of a map.
type Account struct {
	Standing Standing
	// Bound holds the paths of the confined arguments, and Exempt those that the
	// rule would bind, or take for look-alikes, if it did not exempt them.
	Bound, Exempt []string
	// Obstacles holds every reason for which the item is hidden.
	Obstacles []Obstacle

	item  string
	rule  Rule
	names names
	root  *place
	// hasNamed is set if the rule names an argument and does not exempt it, bound or not.
	hasNamed bool
}

// An Obstacle is one reason to hide an item, with what would remove it.
type Obstacle struct {
	// Path is that of an argument which an exemption would clear, or else is empty.
	Path          string
	Cause, Remedy string
}

// FlatSchema returns the schema for a prompt's arguments or a URI's variables.
// It gives them no type, since a decoder may turn each string into any.
func FlatSchema(arguments []string) string {
	properties := make([]schema.Member, len(arguments))
	for i, name := range arguments {
		properties[i] = schema.Member{Name: name, Value: schema.Object()}
	}
	return schema.Object(
		schema.Member{Name: "type", Value: schema.String("object")},
		schema.Member{Name: "properties", Value: schema.Object(properties...)},
	).JSON()
}

// TemplateSchema returns the [FlatSchema] of a URI template's variables. One that cannot be read has none.
func TemplateSchema(uriTemplate string) string {
	var names []string
	if pattern, err := uripattern.Parse(uriTemplate); err == nil {
		for _, variable := range pattern.Variables {
			names = append(names, variable.Name)
		}
	}
	return FlatSchema(names)
}

// Account applies the rule to an item and its input schema. A schema that cannot be read hides the item.
func (r Rule) Account(item, inputSchema string) *Account {
	a, _ := r.account(item, inputSchema, false)
	return a
}

// account also returns the parsed schema. With keepsSources, the places point into that.
func (r Rule) account(item, inputSchema string, keepsSources bool) (*Account, *schema.Node) {
	a := &Account{item: item, rule: r, names: newNames(r.Arguments)}
	root, err := schema.Parse([]byte(inputSchema))
	if err == nil {
		a.root, err = readPlaces(root, a.names, keepsSources)
	}
	if err == nil {
		a.settle(a.root, "")
	} else {
		a.obstruct("", "its schema "+err.Error(), "simplify the schema")
	}
	if err == nil && !a.hasNamed && !slices.Contains(r.Exempt, item) {
		a.obstruct("", "it has no argument named "+strings.Join(r.Arguments, " or "), "if it is safe without one, add //inv:exempt "+item)
	}
	switch {
	case a.Obstacles != nil:
		a.Standing = Hidden
	case a.Bound != nil:
		a.Standing = Bound
	default:
		a.Standing = Exempt
	}
	return a, root
}

// String returns the standing with its grounds, as in "bound by owner, body.org".
func (a *Account) String() string {
	var grounds []string
	if a.Standing == Hidden {
		for _, obstacle := range a.Obstacles {
			grounds = append(grounds, obstacle.Cause)
		}
		return "hidden: " + strings.Join(grounds, "; ")
	}
	text := string(a.Standing)
	if a.Standing == Bound {
		text += " by " + strings.Join(a.Bound, ", ")
	}
	if a.Exempt != nil {
		text += ", with " + strings.Join(a.Exempt, ", ") + " unchecked"
	}
	return text
}

// Exemptible returns the paths of the arguments for which a further exemption would change something.
func (a *Account) Exemptible() []string {
	paths := slices.Clone(a.Bound)
	for _, obstacle := range a.Obstacles {
		if obstacle.Path != "" {
			paths = append(paths, obstacle.Path)
		}
	}
	return paths
}

func (a *Account) obstruct(path, cause, remedy string) {
	a.Obstacles = append(a.Obstacles, Obstacle{Path: path, Cause: cause, Remedy: remedy})
}

// settle decides what a call must have at a place and below it.
func (a *Account) settle(p *place, path string) {
	p.path = path
	p.flatten()
	for _, member := range p.members {
		a.settle(member, join(path, member.name))
		a.judgeName(member)
		if member.needed {
			p.needs = append(p.needs, member)
		}
	}
	if p.others != nil {
		if p.members != nil {
			p.others.makeUncertain() // it is then not for every key
		}
		a.settle(p.others, join(path, "*"))
		for _, member := range p.members {
			if member.uncertain {
				member.takes |= p.others.takes // in another branch it is one of the others
			}
		}
		if p.others.needed {
			p.needs = append(p.needs, p.others)
		}
	}
	p.needed = p.needs != nil
	slices.SortFunc(p.members, func(a, b *place) int { return strings.Compare(a.name, b.name) })
	// The default of what must be given is never used.
	if p.defaultHasName && !p.needed {
		a.obstruct("", fmt.Sprintf("the default of %q holds what may be a confined value", path), "take that out of the default")
	}
}

// judgeName binds a member of an object, if its name says so and it can be bound.
func (a *Account) judgeName(p *place) {
	named := a.names.has([]byte(p.name))
	if !named && !a.names.resemble([]byte(p.name)) && !a.names.resemble([]byte(p.renamedFrom)) {
		return
	}
	exemption := a.item + "." + p.path
	if slices.Contains(a.rule.Exempt, exemption) {
		a.Exempt = append(a.Exempt, p.path)
		return
	}
	a.hasNamed = a.hasNamed || named
	switch exemptIt := "if it holds no such value, add //inv:exempt " + exemption; {
	case !named:
		a.obstruct(p.path, p.label()+" looks like a confined argument", "add "+p.name+" to //inv:confine, or "+exemptIt)
	case p.takes&(text|number) == 0 || p.needed:
		a.obstruct(p.path, fmt.Sprintf("%q is not a string, an integer or a list of those", p.path), "change its type, or "+exemptIt)
	case p.uncertain:
		a.obstruct(p.path, fmt.Sprintf("only some forms of its arguments have %q", p.path), "give it to every form, or "+exemptIt)
	default:
		p.bound, p.needed = true, true
		a.Bound = append(a.Bound, p.path)
	}
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}
