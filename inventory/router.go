package inventory

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/invgen/invgen/internal/uripattern"
)

// A router finds the item that owns a URI. Hidden items own theirs too, so
// that a broader template cannot serve what they would.
type router struct {
	*dispatcher
	resources map[string][]int // by canonical URI
	templates []route          // the most specific first
}

type route struct {
	text     string
	prefix   string // the text before the first variable
	pattern  *uripattern.Pattern
	outline  func() *regexp.Regexp
	variants []int
}

func (t route) resembles(uri string) bool {
	return strings.HasPrefix(uri, t.prefix) && t.outline().MatchString(uri)
}

func newRouter(d *dispatcher) (*router, error) {
	c := d.catalog
	r := &router{dispatcher: d, resources: map[string][]int{}}
	for i, resource := range c.Resources {
		uri := canonicalURI(resource.URI)
		r.resources[uri] = append(r.resources[uri], c.all(KindResource).start+i)
	}
	byText := map[string][]int{}
	for i, template := range c.Templates {
		byText[template.URITemplate] = append(byText[template.URITemplate], c.all(KindTemplate).start+i)
	}
	for _, text := range slices.Sorted(maps.Keys(byText)) {
		pattern, err := uripattern.Parse(text)
		if err != nil {
			return nil, fmt.Errorf("template %s: %w", text, err)
		}
		prefix, _, _ := strings.Cut(text, "{")
		r.templates = append(r.templates, route{text, prefix, pattern, sync.OnceValue(pattern.Outline), byText[text]})
	}
	slices.SortStableFunc(r.templates, func(a, b route) int { return b.pattern.Literal - a.pattern.Literal })
	return r, nil
}

var percentEscape = regexp.MustCompile(`%[[:xdigit:]]{2}`)

// The characters, beside letters and digits, that a URI may hold unescaped.
const (
	unreserved = "-._~"
	delimiters = ":/?#[]@!$&'()*+,;="
)

// unescape undoes the escapes of letters, digits and some other characters.
func unescape(uri, others string) string {
	return percentEscape.ReplaceAllStringFunc(uri, func(escape string) string {
		code, _ := strconv.ParseUint(escape[1:], 16, 8)
		if c := rune(code); c <= unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune(others, c)) {
			return string(c)
		}
		return strings.ToUpper(escape)
	})
}

// canonicalURI undoes the escapes that a template's variable would lose anyway.
func canonicalURI(uri string) string { return unescape(uri, unreserved+delimiters) }

// spellings returns the URIs that a handler could take this one for: with
// escaped delimiters as data and as delimiters, and with and without a query.
func spellings(uri string) []string {
	var all []string
	for _, form := range slices.Compact([]string{unescape(uri, unreserved), canonicalURI(uri)}) {
		all = append(all, form)
		if query := strings.IndexAny(form, "?#"); query >= 0 {
			all = append(all, form[:query])
		}
	}
	return all
}

// A target is the item that serves a URI.
type target struct {
	item    int
	pattern *uripattern.Pattern // nil for a resource
}

// errUnowned is the answer for a URI that the catalog knows nothing of.
var errUnowned = errors.New("not in the catalog")

// route returns what serves a URI. Otherwise the error is errUnowned, or
// one of resolve's.
func (r *router) route(p *pass, uri string) (target, error) {
	defer p.logErrors()
	if variants, ok := r.resources[canonicalURI(uri)]; ok {
		item, err := p.resolveAny(KindResource, variants)
		return target{item: item}, err
	}

	// A broader template would hand its handler the very name that a narrower
	// item serves, however the URI spells it. So those items must be open too.
	forms := spellings(uri)
	for _, form := range forms {
		if variants, ok := r.resources[canonicalURI(form)]; ok {
			if _, err := p.resolveAny(KindResource, variants); err != nil {
				return target{}, err
			}
		}
	}
	for _, t := range r.templates {
		matches := strings.HasPrefix(uri, t.prefix) && t.pattern.Matches(uri)
		if !matches && !slices.ContainsFunc(forms, t.resembles) {
			continue
		}
		if item, err := p.resolveAny(KindTemplate, t.variants); err != nil || matches {
			return target{item, t.pattern}, err
		}
	}
	return target{}, errUnowned
}

// resolveAny is resolve for variants that share a URI, and so need not be neighbours.
func (p *pass) resolveAny(kind Kind, variants []int) (int, error) {
	for _, i := range variants {
		if item, err := p.resolve(kind, span{i, i + 1}); !errors.Is(err, errHidden) {
			return item, err
		}
	}
	return 0, errHidden
}
