package main

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/invgen/invgen/inventory/mcphttp"
)

// newHandler returns the MCP endpoint, which gives each request its own view.
func newHandler(s httpSettings, client *http.Client, logger *slog.Logger) (*mcphttp.Handler, error) {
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
	if s.logRequests {
		opts.Observe = func(r *http.Request) (context.Context, func(mcphttp.Event)) {
			return r.Context(), func(e mcphttp.Event) { logRequest(logger, e) }
		}
	}
	return mcphttp.NewHandler(svc.inventory, svc.deps, opts)
}

// logRequest leaves out an error's text, which may quote private arguments.
func logRequest(logger *slog.Logger, e mcphttp.Event) {
	clip := func(sent string) string { return fmt.Sprintf("%.128s", sent) }
	logger.Info("request", "method", clip(e.Method), "name", clip(e.Name),
		"status", e.Status, "failed", e.Err != nil || e.Status >= http.StatusBadRequest, "duration", e.Duration)
}
