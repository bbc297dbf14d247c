package uris

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/jsontoken"
	"github.com/invgen/invgen/internal/uripattern"
)

// appendSameValues appends the addresses of other URIs for which a template's
// handler would get the values that it gets for this one, or as good as those.
// It spells the values as the handler gets them, puts them back in the template,
// and looks that up: issues://1.0 becomes issues://1, which may be hidden.
func (x *index) appendSameValues(found []*address, template *address, uri text, values uripattern.Values, variables []byte) []*address {
	if template.rank == 0 {
		return found
	}
	isPath := endsInPath(template.pattern, values)
	if isPath {
		found = x.appendFolders(found, uri)
	}
	respell := func(other uripattern.Values) {
		if slices.EqualFunc(values, other, slices.Equal) {
			return
		}
		respelt := unescape(template.pattern.Expand(other))
		found = x.appendAlike(found, respelt)
		if isPath {
			found = x.appendFolders(found, respelt)
		}
	}
	respell(resolveDots(values))

	for _, n := range template.normalizers {
		normal, ok := n.normalized(values, variables)
		if !ok {
			continue // the handler will not run
		}
		respell(normal)
		for _, r := range n.reservationsMet(normal, values) {
			if r.address.pattern == nil {
				found = append(found, r.address)
			} else {
				// A template may ask more of the other variables, so its outline decides.
				found = x.appendAlike(found, unescape(template.pattern.Expand(r.merged(normal))))
			}
		}
	}
	return found
}

// endsInPath reports whether the last variable before the parameters holds a
// path, which names the same folder with and without a final slash.
func endsInPath(pattern *uripattern.Pattern, values uripattern.Values) bool {
	last := len(values) - 1
	for _, part := range slices.Backward(pattern.Parts) {
		if !part.Named() && part.Operator != "#" {
			return part.SpansSegments() && values[last] != nil
		}
		last -= len(part.Variables)
	}
	return false
}

// climbsOut reports whether a value in a URI's path leads above its own place. A handler that
// joins the values of repo://acme/../rival/x would read rival's file, though the owner is acme.
func climbsOut(pattern *uripattern.Pattern, values uripattern.Values) bool {
	for _, part := range pattern.Parts {
		own := values[:len(part.Variables)]
		values = values[len(own):]
		if !part.Named() && slices.ContainsFunc(own, leadsUp) {
			return true
		}
	}
	return false
}

func leadsUp(segments []string) bool {
	if !slices.ContainsFunc(segments, hasDotSegment) {
		return false
	}
	clean := path.Join(append([]string{"."}, segments...)...)
	return clean == ".." || strings.HasPrefix(clean, "../")
}

// resolveDots returns the values as a handler sees them that keeps each path within its own root.
func resolveDots(values uripattern.Values) uripattern.Values {
	resolved := values
	for i, list := range values {
		if !slices.ContainsFunc(list, hasDotSegment) {
			continue
		}
		clean := path.Clean("/" + strings.Join(list, "/"))
		if !strings.HasPrefix(list[0], "/") {
			clean = clean[1:]
		}
		resolved = slices.Clone(resolved)
		resolved[i] = []string{clean}
		if len(list) > 1 {
			resolved[i] = strings.Split(clean, "/")
		}
	}
	return resolved
}

func hasDotSegment(value string) bool {
	return value == ".." || strings.Contains(value, "./") || strings.HasSuffix(value, "/..")
}

// encodeValues returns the values as a JSON object.
func encodeValues(pattern *uripattern.Pattern, values uripattern.Values) []byte {
	object := append(make([]byte, 0, 96), '{')
	for i, variable := range pattern.Variables {
		if values[i] == nil {
			continue
		}
		object = append(appendString(jsontoken.Separate(object), variable.Name), ':')
		if !variable.List {
			object = appendString(object, values[i][0])
			continue
		}
		object = append(object, '[')
		for _, value := range values[i] {
			object = appendString(jsontoken.Separate(object), value)
		}
		object = append(object, ']')
	}
	return append(object, '}')
}

func appendString(object []byte, s string) []byte {
	object, _ = jsontext.AppendQuote(object, s) // values are valid UTF-8
	return object
}

// A normalizer tells what the handler of one variant of a template gets.
type normalizer struct {
	template  *address
	normalize func(variables []byte) ([]byte, error)

	building     sync.Mutex
	reservations atomic.Pointer[[]reservationTable]
}

// normalized returns the values in the one spelling that the handler's types give
// them, and whether the handler takes them. Variables is their JSON.
func (n *normalizer) normalized(values uripattern.Values, variables []byte) (uripattern.Values, bool) {
	if n.normalize == nil {
		return values, true
	}
	object, err := n.normalize(variables)
	if err != nil {
		return nil, false
	}
	if bytes.Equal(object, variables) {
		return values, true
	}

	normal := make(uripattern.Values, len(values))
	in := jsonDecoders.Get().(*jsontext.Decoder)
	defer jsonDecoders.Put(in)
	in.Reset(bytes.NewBuffer(object))
	if open, _ := in.ReadToken(); open.Kind() != '{' {
		return values, true
	}
	for in.PeekKind() == '"' {
		name, _ := in.ReadToken()
		i := n.template.pattern.Index(name.String())
		switch {
		case i < 0:
			_ = in.SkipValue() // an error ends the loop
		case in.PeekKind() == '{':
			// A type that cannot write itself as text tells nothing of its value.
			normal[i] = values[i]
			_ = in.SkipValue()
		default:
			normal[i] = readScalars(in)
		}
	}
	return normal, true
}

var jsonDecoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// readScalars reads the next value, and returns the text of each scalar in it.
func readScalars(in *jsontext.Decoder) []string {
	var scalars []string
	for depth := in.StackDepth(); ; {
		token, err := in.ReadToken()
		switch token.Kind() {
		case '"', 't', 'f':
			if text := token.String(); text != "" {
				scalars = append(scalars, text)
			}
		case '0':
			scalars = append(scalars, plainNumber(token.String()))
		}
		if err != nil || in.StackDepth() == depth {
			return scalars
		}
	}
}

// plainNumber gives one spelling to 1.0 and 1, which a json.Number keeps
// apart, and to -0 and 0. Other integers stay exact.
func plainNumber(number string) string {
	if number != "-0" && !strings.ContainsAny(number, ".eE") {
		return number
	}
	value := jsontext.Value(number)
	_ = value.Canonicalize() // it came from a decoder
	return string(value)
}
