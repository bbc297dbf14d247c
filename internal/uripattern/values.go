package uripattern

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"
)

// Values holds the unescaped values of each of a pattern's Variables. One that
// is not a list has at most one value, and no value is empty.
type Values [][]string

// ErrMismatch is the error for a URI that does not have the template's form.
var ErrMismatch = errors.New("the URI does not match the template")

// Read returns the values that a URI gives. Any error but [ErrMismatch] is
// about a URI that has the template's form.
func (p *Pattern) Read(uri string) (Values, error) { return p.read(uri, false) }

// ReadLeniently is [Pattern.Read] for a URI that a person wrote, who may have
// left characters such as @ and é unescaped.
func (p *Pattern) ReadLeniently(uri string) (Values, error) { return p.read(uri, true) }

func (p *Pattern) read(uri string, lenient bool) (Values, error) {
	m := matcher{steps: p.steps(), uri: uri, lenient: lenient, spans: make([]span, len(p.Parts))}
	if !m.match(0, 0) {
		return nil, ErrMismatch
	}
	values := make(Values, len(p.Variables))
	first := 0
	for i, part := range p.Parts {
		text := uri[m.spans[i].start:m.spans[i].end]
		if err := p.readExpression(part, first, text, values); err != nil {
			return nil, err
		}
		first += len(part.Variables)
	}
	return values, nil
}

// readExpression adds the values in the text of an expression, whose variables begin at first.
func (p *Pattern) readExpression(part Part, first int, text string, values Values) error {
	last := first + len(part.Variables) - 1
	for next := first; text != ""; next++ {
		i := min(next, last)
		value, rest, _ := strings.Cut(text, part.separator())
		switch {
		case part.Named():
			var name string
			name, value, _ = strings.Cut(value, "=")
			if i = p.Index(name); i < 0 || !p.Variables[i].Parameter {
				return fmt.Errorf("the URI has an unknown parameter %q", name)
			}
		case i == last && !p.Variables[i].List:
			value, rest = text, ""
		}
		if err := values.add(i, p.Variables[i], value); err != nil {
			return err
		}
		text = rest
	}
	return nil
}

func (v Values) add(i int, variable Variable, escaped string) error {
	if !variable.List && v[i] != nil {
		return fmt.Errorf("the URI gives %q more than once", variable.Name)
	}
	value, err := escaped, error(nil)
	if strings.Contains(escaped, "%") {
		value, err = url.PathUnescape(escaped)
	}
	switch {
	case err != nil:
		return err
	case !utf8.ValidString(value):
		return fmt.Errorf("the URI's %q is not valid UTF-8", variable.Name)
	case value != "":
		v[i] = append(v[i], value)
	}
	return nil
}

// Expand returns a URI that gives the values.
func (p *Pattern) Expand(values Values) string {
	var uri strings.Builder
	for _, part := range p.Parts {
		uri.WriteString(part.Text)
		pending := part.Prefix()
		for i, variable := range part.Variables {
			for _, value := range values[i] {
				uri.WriteString(pending)
				if variable.Parameter {
					uri.WriteString(variable.Name + "=")
				}
				uri.WriteString(escape(value, part.Reserved()))
				pending = part.separator()
			}
			if values[i] == nil && !variable.Parameter {
				pending += part.separator() // the values after it keep their places
			}
		}
		values = values[len(part.Variables):]
	}
	return uri.String()
}

func escape(value string, keepSlashes bool) string {
	escaped := strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
	if keepSlashes {
		return strings.ReplaceAll(escaped, "%2F", "/")
	}
	return escaped
}
