package inventory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/internal/uripattern"
	"github.com/invgen/invgen/inventory/decode"
)

// maxURILength is far above any real URI, and keeps matching quick.
const maxURILength = 16 << 10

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

// canonicalURI undoes the escapes that a template's variable would lose anyway.
func canonicalURI(uri string) string {
	return percentEscape.ReplaceAllStringFunc(uri, func(escape string) string {
		c, _ := strconv.ParseUint(escape[1:], 16, 8)
		if c <= ' ' || c > '~' || strings.ContainsRune("%\"<>\\^`{|}", rune(c)) {
			return strings.ToUpper(escape)
		}
		return string(rune(c))
	})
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
	canonical := canonicalURI(uri)
	if variants, ok := r.resources[canonical]; ok {
		item, err := p.resolveAny(KindResource, variants)
		return target{item: item}, err
	}

	// A broader template would hand its handler the very name that a narrower
	// item serves, however the URI spells it. So those items must be open too.
	bare := canonical[:strings.IndexAny(canonical+"?", "?#")]
	if variants, ok := r.resources[bare]; ok {
		if _, err := p.resolveAny(KindResource, variants); err != nil {
			return target{}, err
		}
	}
	for _, t := range r.templates {
		if !strings.HasPrefix(uri, t.prefix) && !strings.HasPrefix(canonical, t.prefix) {
			continue
		}
		matches := t.pattern.Matches(uri)
		if !matches && !t.outline().MatchString(canonical) && !t.outline().MatchString(bare) {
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

// A routing is the outcome of route, kept so that users' checks run once a request.
type routing struct {
	uri    string
	target target
	err    error
}

type routingKey struct{ *router }

// guard refuses a URI whose owner is hidden, whichever handler the SDK would
// pick for it: a handwritten template may match it too.
func (r *router) guard(p *pass, uri string) (routing, error) {
	if len(uri) > maxURILength {
		return routing{}, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("the URI is longer than %d bytes", maxURILength)}
	}
	target, err := r.route(p, uri)
	switch {
	case errors.Is(err, errHidden):
		return routing{}, mcp.ResourceNotFoundError(uri)
	case err != nil && !errors.Is(err, errUnowned):
		return routing{}, err
	}
	return routing{uri, target, err}, nil
}

// handleRead is the SDK's handler for every resource and template.
func (r *router) handleRead(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	uri := req.Params.URI
	routed, ok := ctx.Value(routingKey{r}).(routing)
	if !ok || routed.uri != uri { // middleware changed the request after the guard saw it
		p := r.begin(ctx, req)
		routed.target, routed.err = r.route(&p, uri)
	}
	i := routed.target.item
	if routed.err != nil || !r.reachable.Has(i) {
		return nil, mcp.ResourceNotFoundError(uri)
	}
	result, err := contain(ctx, r.dispatcher, r.catalog.item(i).Name, func() (*mcp.ReadResourceResult, error) {
		variables, err := routed.target.variables(uri)
		if err != nil {
			return nil, &decode.Error{Problems: []decode.Problem{{Message: err.Error()}}}
		}
		return r.handlers.readResource(ctx, i-r.catalog.all(KindResource).start, req, variables)
	})
	if err != nil {
		return nil, err
	}
	r.fill(result, i, uri)
	return result, nil
}

// variables returns the URI's variables as a JSON object.
func (t target) variables(uri string) ([]byte, error) {
	if t.pattern == nil {
		return nil, nil
	}
	values, err := t.pattern.Values(uri)
	if err != nil {
		return nil, err
	}
	object := map[string]any{}
	for _, variable := range t.pattern.Variables {
		if list := values[variable.Name]; list != nil && variable.List {
			object[variable.Name] = list
		} else if list != nil {
			object[variable.Name] = list[0]
		}
	}
	return jsonv2.Marshal(object, jsonv2.Deterministic(true))
}

// fill completes a result that is ours to change, though its contents are still the handler's.
func (r *router) fill(result *mcp.ReadResourceResult, item int, uri string) {
	mimeType, _ := r.catalog.readable(item)
	result.Meta = maps.Clone(result.Meta)
	result.CacheScope = cmp.Or(result.CacheScope, protocol.PrivateCache)
	if result.InputRequests != nil {
		return
	}
	contents := make([]*mcp.ResourceContents, 0, len(result.Contents))
	for _, original := range result.Contents {
		if original != nil {
			c := *original
			c.URI, c.MIMEType = cmp.Or(c.URI, uri), cmp.Or(c.MIMEType, mimeType)
			// The protocol wants text or a blob, and the SDK leaves out empty text.
			if c.Text == "" && c.Blob == nil {
				c.Blob = []byte{}
			}
			contents = append(contents, &c)
		}
	}
	result.Contents = contents
}
