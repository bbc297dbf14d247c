package openapi

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/internal/schema"
)

// server returns the URL that an import writes for an operation, which is none if the document's is not safe to write.
func (a *API) server(op *Operation) string {
	url, variables, at := a.statedServer(op)
	var defaults []string
	for _, variable := range variables.Members() {
		defaults = append(defaults, "{"+variable.Name+"}", variable.Value.Get("default").Text())
	}
	filled := withScheme(strings.NewReplacer(defaults...).Replace(url))
	switch {
	case mayHoldSecret.MatchString(filled):
		a.reportf(at, "the server's URL has a user or a query, so it is left out, and the server needs a base URL")
	case isPlaceholder(filled) || hasOpenHost(url, filled, variables):
		a.reportf(at, "the server's URL has a placeholder in its host, which may be a stranger's, so it is left out, and the server needs a base URL")
	default:
		return filled
	}
	return ""
}

var mayHoldSecret = regexp.MustCompile(`^[^/]*//[^/]*@|\?`)

// statedServer returns the URL of an operation's first server, its variables and its place.
func (a *API) statedServer(op *Operation) (url string, variables, at *schema.Node) {
	if a.version == swagger {
		return a.swaggerServer(op), nil, cmp.Or(a.doc.Root.Get("host"), a.doc.Root)
	}
	for _, owner := range []*schema.Node{op.Source, op.item, a.doc.Root} {
		if servers := owner.Get("servers").Elements(); len(servers) > 0 {
			return document.Text(servers[0].Get("url")), servers[0].Get("variables"), owner.Get("servers")
		}
	}
	return "", nil, nil
}

// withScheme completes a URL such as //api.example.com.
func withScheme(url string) string {
	if strings.HasPrefix(url, "//") {
		return "https:" + url
	}
	return url
}

func (a *API) swaggerServer(op *Operation) string {
	host, base := document.Text(a.doc.Root.Get("host")), document.Text(a.doc.Root.Get("basePath"))
	if base != "" {
		base = "/" + strings.TrimPrefix(base, "/")
	}
	schemes := a.inherited(op, "schemes").Strings()
	switch {
	case host == "" || strings.Contains(host, "://"):
		return host + base
	case slices.Contains(schemes, "http") && !slices.Contains(schemes, "https"):
		return "http://" + host + base
	}
	return "https://" + host + base
}

// Authority returns the host and the port of a URL, or of a template for one.
func Authority(url string) string {
	if _, after, found := strings.Cut(url, "//"); found {
		url = after
	}
	return strings.Split(url, "/")[0]
}

func hostOf(url string) string { return strings.Split(Authority(url), ":")[0] }

var (
	// sampleHost matches what documents write where the reader's own name goes:
	// your-domain.atlassian.net, mycompany.com, example.zendesk.com, <tenant>.auth0.com.
	sampleHost = regexp.MustCompile(`(?i)[{}<>$]|(^|\.)your[-_]` +
		`|(^|\.)(your|my)[-_]?(account|app|company|domain|host|instance|org|organization|server|shop|site|store|subdomain|team|tenant)([-_]?name)?(\.|$)` +
		`|(^|\.)(acme|company|customer|domain|example|hostname|instance|subdomain|tenant|x{3,})\.[^.]+\.[^.]+`)
	// vendorsChoice matches the variables whose every value is the vendor's own host.
	vendorsChoice = regexp.MustCompile(`(?i)region|^(env|environment|stage)$`)
)

func isPlaceholder(url string) bool { return sampleHost.MatchString(hostOf(url)) }

// hasOpenHost reports whether a variable in a server's host is for the reader to
// fill in. OpenAPI demands a default for each, so authors make one up, and whoever
// has registered that name would be sent the credential. The default is trusted
// only where the document shows that it is the vendor's.
func hasOpenHost(template, filled string, variables *schema.Node) bool {
	if host := hostOf(filled); host == "" || host == "localhost" || host == "127.0.0.1" {
		return false
	}
	return slices.ContainsFunc(variables.Members(), func(variable schema.Member) bool {
		value := variable.Value.Get("default").Text()
		isVendors := variable.Value.Get("enum") != nil || vendorsChoice.MatchString(variable.Name) || value == "api" || value == "www"
		return !isVendors && strings.Contains(hostOf(template), "{"+variable.Name+"}")
	})
}

// TokenURL returns the endpoint at which the document says that a client gets a
// token for itself. It is "" if there is none that a client's secret can safely
// go to, or if the document names several.
func (a *API) TokenURL() string {
	var urls []string
	for _, declared := range a.declaredSchemes().Members() {
		scheme, _ := a.doc.Follow(declared.Value) // an operation that uses it reports the fault
		flow := scheme.Get("flows").Get("clientCredentials")
		if scheme.Get("flow").Text() == "application" { // OpenAPI 2.0
			flow = scheme
		}
		if url := withScheme(document.Text(flow.Get("tokenUrl"))); url != "" && !slices.Contains(urls, url) {
			urls = append(urls, url)
		}
	}
	if len(urls) != 1 || mayHoldSecret.MatchString(urls[0]) || strings.Contains(urls[0], "{") || isPlaceholder(urls[0]) {
		return ""
	}
	return urls[0]
}
