package uripattern

import (
	"regexp"
	"strings"
)

// Outline returns an expression for the URIs that have the template's fixed
// parts in their places, whether or not their variables are escaped as the
// template would escape them.
func (p *Pattern) Outline() *regexp.Regexp {
	text, done := p.template.Raw(), 0
	var b strings.Builder
	for _, at := range expressionSyntax.FindAllStringSubmatchIndex(text, -1) {
		b.WriteString(regexp.QuoteMeta(text[done:at[0]]))
		switch operator := text[at[2]:at[3]]; operator {
		case "":
			b.WriteString(`[^/]*`)
		case "+":
			b.WriteString(`.*`)
		default:
			b.WriteString(`(` + regexp.QuoteMeta(operator) + `.*)?`)
		}
		done = at[1]
	}
	return regexp.MustCompile(`(?s)^` + b.String() + regexp.QuoteMeta(text[done:]) + `$`)
}

var expressionSyntax = regexp.MustCompile(`\{([+#./;?&]?)([^}]*)\}`)

// Matches reports whether the URI has the template's form.
func (p *Pattern) Matches(uri string) bool { return p.template.Regexp().MatchString(uri) }

// Values is Read, by name.
func (p *Pattern) Values(uri string) (map[string][]string, error) {
	values, err := p.Read(uri)
	byName := map[string][]string{}
	for i, list := range values {
		byName[p.Variables[i].Name] = list
	}
	return byName, err
}
