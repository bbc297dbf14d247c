package main

import (
	"fmt"
	"log/slog"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/invgen/invgen/generated"
	"github.com/invgen/invgen/inventory/mcphttp"
)

// newHandler returns the MCP endpoint, which gives each request its own view.
func newHandler(s httpSettings, client *http.Client, logger *slog.Logger) (*mcphttp.Handler, error) {
	// As on GitHub's own server, a request may choose among all toolsets unless the operator has chosen.
	if chosen := &s.selection; len(chosen.Toolsets)+len(chosen.Tools)+len(chosen.OptionalToolsets) == 0 {
		chosen.OptionalToolsets = []string{generated.ToolsetAll.Name}
	}
	svc, err := newService(s.settings, client, logger)
	if err != nil {
		return nil, err
	}
	opts := mcphttp.Options{
		Auth:           svc.auth,
		ScopeChallenge: s.scopeChallenge,
		AllowInsiders:  s.allowInsiders,
		AllowedHosts:   s.allowedHosts,
		AllowedOrigins: s.allowedOrigins,
		MaxRequests:    s.maxRequests,
		Implementation: implementation(),
	}
	if s.publicURL != "" {
		opts.Metadata = &oauthex.ProtectedResourceMetadata{
			Resource:               s.publicURL,
			AuthorizationServers:   []string{svc.auth.AuthorizationServer()},
			BearerMethodsSupported: []string{"header"},
		}
	}
	return mcphttp.NewHandler(svc.inventory, svc.deps, opts)
}

const healthPath = "/healthz"

// withHealth answers a supervisor's probe, whatever its Host and however busy
// the server is. It does not ask GitHub, whose outage no restart would mend.
func withHealth(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isRead := r.Method == http.MethodGet || r.Method == http.MethodHead
		if !isRead || r.URL.Path != healthPath {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprintln(w, "ok")
	})
}
