package rest

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// maxShownHeaderBytes bounds the headers in a result. One that does not fit is
// named but not cut, since half a cursor is a wrong one.
const maxShownHeaderBytes = 16 << 10

// usualHeader matches the names of totals, cursors, page counts and long-running
// operations, which most documents do not declare: X-Total-Count, X-Next-Page,
// X-WP-TotalPages, x-ms-continuation, X-HasMore, Operation-Location.
var usualHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|-)(` +
		`total-?(count|pages|items|results|records|entries|elements)?|(pages?|items?|results?|records?)-?count|(last|num)-?pages?|` +
		`has-?(more|next)(-?pages?)?|(next-?)?cursor|continuation(-?token)?|next(-?(page|offset|marker|link|url|range))?(-?token)?|` +
		`content-range|operation-location|asyncoperation|retry-after` +
		`)$|(?i)(^|-)(pagination|cursor)(-|$)`)
})

// headerLines returns the headers of a reply that the next call may need, one a line.
func (c *apiCall) headerLines(response *http.Response) []string {
	var lines []string
	room := maxShownHeaderBytes
	add := func(name, value string) {
		switch {
		case value == "" || room <= 0:
			return
		case len(value) > room:
			value = "(too long to show)"
		}
		lines = append(lines, name+": "+value)
		room -= len(name) + len(value)
	}
	if target := c.location(response); target != nil {
		add("Location", target.String())
	}
	for _, key := range slices.Sorted(maps.Keys(response.Header)) {
		if name := c.shownName(key); name != "" {
			add(name, strings.Join(response.Header[key], ", "))
		}
	}
	if next := c.link(response, "next"); next != nil {
		add("Next page", next.String()+c.howToGet(next))
		if last := c.link(response, "last"); last != nil {
			add("Last page", cmp.Or(c.argumentsFor(last), last.String()))
		}
	}
	return lines
}

// shownName returns a header's name as the document spells it, or "" if the header is not shown.
func (c *apiCall) shownName(key string) string {
	isKey := func(name string) bool { return strings.EqualFold(name, key) }
	// A server that renews a credential sends the new one back under the same name.
	isCredential := slices.ContainsFunc(c.credentials, func(s credential) bool { return !s.mayBeData && s.Occupies(Header, key) })
	if isCredential || c.op.asksForHeaders() {
		return ""
	}
	for _, names := range [][]string{c.op.ReplyHeaders, c.client.validators} {
		if i := slices.IndexFunc(names, isKey); i >= 0 {
			return names[i]
		}
	}
	// Every reply has these, and the pattern takes far longer to say no.
	if slices.Contains(transportHeaders, key) || key == "Date" {
		return ""
	}
	if usualHeader().MatchString(key) && !strings.Contains(strings.ToLower(key), "limit-") {
		return key
	}
	return ""
}

// allHeaders leaves out cookies, which may be credentials of their own.
func allHeaders(header http.Header) string {
	var lines strings.Builder
	_ = header.WriteSubset(&lines, map[string]bool{"Set-Cookie": true}) // a Builder takes everything
	return strings.ReplaceAll(lines.String(), "\r\n", "\n")
}

var (
	// webLink matches one link of RFC 8288: its target, and its parameters.
	webLink      = regexp.MustCompile(`<([^>]*)>((?:[^,"]|"(?:[^"\\]|\\.)*")*)`)
	linkProperty = regexp.MustCompile(`;\s*([^\s=;]+)\s*=\s*("(?:[^"\\]|\\.)*"|[^\s;]*)`)
)

// link returns the target of the reply's link that has a relation, or nil.
func (c *apiCall) link(response *http.Response, relation string) *url.URL {
	for _, match := range webLink.FindAllStringSubmatch(strings.Join(response.Header.Values("Link"), ","), -1) {
		for _, property := range linkProperty.FindAllStringSubmatch(strings.ToLower(match[2]), -1) {
			relations := strings.Fields(strings.Trim(property[2], `"`))
			if property[1] != "rel" || !slices.Contains(relations, relation) {
				continue
			}
			if target, err := c.address.Parse(match[1]); err == nil {
				return c.credentials.unsign(target)
			}
		}
	}
	return nil
}

// howToGet says which call fetches a page, since a model can call the tool but cannot fetch a URL.
func (c *apiCall) howToGet(page *url.URL) string {
	arguments := c.argumentsFor(page)
	if arguments == "" {
		return ""
	}
	return "\nTo get it, call " + c.op.Tool + " again with " + arguments + "."
}

// argumentsFor returns the arguments in which a page's URL differs from the request's, such as `page = "2"`.
func (c *apiCall) argumentsFor(page *url.URL) string {
	before, after := c.address.Query(), page.Query()
	var changed []string
	for _, p := range c.op.Parameters {
		if values := after[p.Name]; p.In == Query && len(values) == 1 && !slices.Equal(values, before[p.Name]) {
			changed = append(changed, p.argument()+" = "+strconv.Quote(values[0]))
		}
	}
	return strings.Join(changed, ", ")
}
