// Package uripattern reads the variables of an RFC 6570 template back out of a URI.
//
// It matches with the regular expression that the SDK routes by, so the two
// cannot disagree, and in time linear in the URI.
package uripattern

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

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
}

// A Variable is one name in a template.
type Variable struct {
	Name string
	List bool // it is exploded, as in {/path*}
}

type expression struct {
	separator string
	named     bool // its values come as name=value
	variables []Variable
}

var expressionSyntax = regexp.MustCompile(`\{([+#./;?&]?)([^}]*)\}`)

var separators = map[string]string{"": ",", "+": ",", "#": ",", ".": ".", "/": "/", ";": ";", "?": "&", "&": "&"}

// Parse parses a template whose variables can be told apart in a URI.
func Parse(text string) (*Pattern, error) {
	template, err := uritemplate.New(text)
	if err != nil {
		return nil, err
	}
	p := &Pattern{template: template, Literal: len(text)}
	for _, match := range expressionSyntax.FindAllStringSubmatch(text, -1) {
		operator := match[1]
		e := expression{separator: separators[operator], named: operator == ";" || operator == "?" || operator == "&"}
		specs := strings.Split(match[2], ",")
		for i, spec := range specs {
			name, list := strings.CutSuffix(spec, "*")
			switch {
			case strings.Contains(name, ":"):
				return nil, fmt.Errorf("%s keeps only the start of a value, so the value cannot be read back", match[0])
			case list && !e.named && i < len(specs)-1:
				return nil, fmt.Errorf("in %s only the last variable can be a list", match[0])
			case slices.ContainsFunc(p.Variables, named(name)):
				return nil, fmt.Errorf("the variable %q appears twice", name)
			}
			e.variables = append(e.variables, Variable{name, list})
			p.Variables = append(p.Variables, Variable{name, list})
		}
		p.expressions = append(p.expressions, e)
		p.Literal -= len(match[0])
	}
	return p, nil
}

func named(name string) func(Variable) bool {
	return func(v Variable) bool { return v.Name == name }
}

// Matches reports whether the URI has the template's form.
func (p *Pattern) Matches(uri string) bool { return p.template.Regexp().MatchString(uri) }

// Values returns the unescaped values of each variable that a matching URI
// sets. A variable that is not a list has one.
func (p *Pattern) Values(uri string) (map[string][]string, error) {
	groups := p.template.Regexp().FindStringSubmatch(uri)
	if groups == nil {
		return nil, fmt.Errorf("the URI does not match %s", p.template.Raw())
	}
	values := map[string][]string{}
	for i, e := range p.expressions {
		if groups[i+1] == "" {
			continue
		}
		if err := e.read(groups[i+1], values); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (e *expression) read(text string, values map[string][]string) error {
	last, limit := len(e.variables)-1, len(e.variables)
	if e.named || e.variables[last].List {
		limit = -1
	}
	for i, part := range strings.SplitN(text, e.separator, limit) {
		variable := e.variables[min(i, last)]
		if e.named {
			name, value, _ := strings.Cut(part, "=")
			at := slices.IndexFunc(e.variables, named(name))
			if at < 0 {
				return fmt.Errorf("the URI has an unknown parameter %q", name)
			}
			variable, part = e.variables[at], value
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
