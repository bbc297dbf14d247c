package main

import (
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
