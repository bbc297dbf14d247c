// Package uripattern reads the variables of an RFC 6570 template back out of a URI.
//
// It matches with the regular expression that the SDK routes by, so the two
// cannot disagree, and in time linear in the URI.
package uripattern

import (
	"fmt"
	"net/url"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"github.com/yosida95/uritemplate/v3"
)

// A Pattern is a parsed URI template.
type Pattern struct {
	Variables []Variable
	// Literal counts the fixed characters. Of two patterns that match one URI,
	// that with more of them is the more specific.
	Literal int

	template    *uritemplate.Template
	expressions []expression
	parameters  []Variable // those that come as name=value, and so in any order
	reader      func() *regexp.Regexp
}

// A Variable is one name in a template.
type Variable struct {
	Name string
	List bool // it is exploded, as in {/path*}
}

type expression struct {
	separator string
	named     bool // its values come as name=value
	yields    bool // another follows at once, and gets all that it can match
	variables []Variable
}

var expressionSyntax = regexp.MustCompile(`\{([+#./;?&]?)([^}]*)\}`)

var separators = map[string]string{"": ",", "+": ",", "#": ",", ".": ".", "/": "/", ";": ";", "?": "&", "&": "&"}

// maxVariables keeps the regular expression within what package regexp compiles.
const maxVariables = 100

// Parse parses a template whose variables can be told apart in a URI.
func Parse(text string) (*Pattern, error) {
	template, err := uritemplate.New(text)
	if err != nil {
		return nil, err
	}
	p := &Pattern{template: template, Literal: len(text)}
	end := -1 // of the expression before
	for _, at := range expressionSyntax.FindAllStringSubmatchIndex(text, -1) {
		source, operator := text[at[0]:at[1]], text[at[2]:at[3]]
		if at[0] == end {
			if operator == "" {
				return nil, fmt.Errorf("nothing separates %s from the variable before it", source)
			}
			p.expressions[len(p.expressions)-1].yields = operator != "+"
		}
		if err := p.add(source, operator, strings.Split(text[at[4]:at[5]], ",")); err != nil {
			return nil, err
		}
		p.Literal -= len(source)
		end = at[1]
	}
	p.reader = sync.OnceValue(p.compileReader)
	return p, nil
}

func (p *Pattern) add(source, operator string, specs []string) error {
	e := expression{separator: separators[operator], named: operator == ";" || operator == "?" || operator == "&"}
	for i, spec := range specs {
		name, list := strings.CutSuffix(spec, "*")
		switch {
		case strings.Contains(name, ":"):
			return fmt.Errorf("%s keeps only the start of a value, so the value cannot be read back", source)
		case list && !e.named && i < len(specs)-1:
			return fmt.Errorf("in %s only the last variable can be a list", source)
		case slices.ContainsFunc(p.Variables, named(name)):
			return fmt.Errorf("the variable %q appears twice", name)
		case len(p.Variables) == maxVariables:
			return fmt.Errorf("it has more than %d variables", maxVariables)
		}
		e.variables = append(e.variables, Variable{name, list})
		p.Variables = append(p.Variables, Variable{name, list})
	}
	if e.named {
		p.parameters = append(p.parameters, e.variables...)
	}
	p.expressions = append(p.expressions, e)
	return nil
}

// compileReader returns the template's regular expression, changed so that in
// {+path}{?ref} the path leaves the query alone. It matches the same URIs.
func (p *Pattern) compileReader() *regexp.Regexp {
	tree, _ := syntax.Parse(p.Form(), syntax.Perl) // it has been compiled
	var visit func(node *syntax.Regexp, yields bool)
	visit = func(node *syntax.Regexp, yields bool) {
		switch {
		case node.Op == syntax.OpCapture:
			yields = p.expressions[node.Cap-1].yields
		case node.Op == syntax.OpStar && yields:
			node.Flags |= syntax.NonGreedy
		}
		for _, sub := range node.Sub {
			visit(sub, yields)
		}
	}
	visit(tree, false)
	return regexp.MustCompile(tree.String())
}

// Form returns a text that is equal for templates that differ only in their variables' names.
func (p *Pattern) Form() string { return p.template.Regexp().String() }

func named(name string) func(Variable) bool {
	return func(v Variable) bool { return v.Name == name }
}

// Matches reports whether the URI has the template's form.
func (p *Pattern) Matches(uri string) bool { return p.template.Regexp().MatchString(uri) }

// Values returns the unescaped values of each variable that a matching URI
// sets. A variable that is not a list has one.
func (p *Pattern) Values(uri string) (map[string][]string, error) {
	groups := p.reader().FindStringSubmatch(uri)
	if groups == nil {
		return nil, fmt.Errorf("the URI does not match %s", p.template.Raw())
	}
	values := map[string][]string{}
	for i, e := range p.expressions {
		if groups[i+1] == "" {
			continue
		}
		if err := e.read(groups[i+1], p.parameters, values); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (e *expression) read(text string, parameters []Variable, values map[string][]string) error {
	last, limit := len(e.variables)-1, len(e.variables)
	if e.named || e.variables[last].List {
		limit = -1
	}
	for i, part := range strings.SplitN(text, e.separator, limit) {
		variable := e.variables[min(i, last)]
		if e.named {
			name, value, _ := strings.Cut(part, "=")
			at := slices.IndexFunc(parameters, named(name))
			if at < 0 {
				return fmt.Errorf("the URI has an unknown parameter %q", name)
			}
			variable, part = parameters[at], value
		}
		if !variable.List && values[variable.Name] != nil {
			return fmt.Errorf("the URI gives %q more than once", variable.Name)
		}
		value, err := url.PathUnescape(part)
		if err != nil {
			return err
		}
		if part != "" {
			values[variable.Name] = append(values[variable.Name], value)
		}
	}
	return nil
}
