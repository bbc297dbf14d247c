package mcphttp

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

const wellKnownPath = "/.well-known/oauth-protected-resource"

// metadata serves RFC 9728's description of the server. A client checks that it
// describes the very URL that it connected to, so each route has its own.
type metadata struct {
	document oauthex.ProtectedResourceMetadata
	resource *url.URL
	prefix   string // the resource's path, without a final slash
}

func newMetadata(document *oauthex.ProtectedResourceMetadata, scopes []string) (*metadata, error) {
	if document == nil {
		return nil, nil
	}
	resource, err := url.Parse(document.Resource)
	if err != nil || resource.Host == "" || resource.Scheme != "https" && resource.Scheme != "http" || resource.Fragment != "" {
		return nil, fmt.Errorf("the metadata's Resource %q is not the handler's URL, such as https://mcp.example/mcp", document.Resource)
	}
	m := &metadata{document: *document, resource: resource, prefix: strings.TrimSuffix(resource.Path, "/")}
	if m.document.ScopesSupported == nil {
		m.document.ScopesSupported = scopes
	}
	return m, nil
}

// serve answers a request for the metadata, and returns true.
func (m *metadata) serve(w http.ResponseWriter, r *http.Request) bool {
	if m == nil {
		return false
	}
	below, ok := strings.CutPrefix(r.URL.Path, wellKnownPath)
	if !ok {
		return false
	}
	// Clients that get no challenge fall back on the bare well-known path.
	path, ours := strings.CutPrefix(below, m.prefix)
	route, found := parseRoute(path)
	if below != "" && (!ours || !found || path != "" && path[0] != '/') {
		return false
	}
	document := m.document
	if suffix := route.suffix(); suffix != "" {
		document.Resource = m.url(m.prefix + suffix)
	}
	auth.ProtectedResourceMetadataHandler(&document).ServeHTTP(w, r)
	return true
}

// advertise adds the metadata's address to a Bearer challenge.
func (m *metadata) advertise(header http.Header, route route) {
	challenge := header.Get(authenticateHeader)
	if m == nil || !strings.HasPrefix(challenge, "Bearer") || strings.Contains(challenge, "resource_metadata=") {
		return
	}
	if challenge != "Bearer" {
		challenge += ","
	}
	header.Set(authenticateHeader, challenge+" resource_metadata="+quote(m.url(wellKnownPath+m.prefix+route.suffix())))
}

func (m *metadata) url(path string) string {
	return (&url.URL{Scheme: m.resource.Scheme, Host: m.resource.Host, Path: path}).String()
}

// suffix returns the route's path to append to a prefix.
func (r route) suffix() string {
	if path := strings.Trim(r.path, "/"); path != "" {
		return "/" + path
	}
	return ""
}
