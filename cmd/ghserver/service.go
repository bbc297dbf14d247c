package main

import (
	"context"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/generated"
	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/githubauth"
	"github.com/invgen/invgen/tooldefs"
)

// githubTimeout bounds one request to GitHub.
const githubTimeout = 30 * time.Second

// A service is what either transport serves. It holds no token: handlers find
// their caller's in the context.
type service struct {
	inventory *inventory.Inventory[generated.Deps]
	deps      generated.Deps
	auth      *githubauth.Auth
}

// newService sends no request, so it fails only on account of the settings.
func newService(s settings, client *http.Client, logger *slog.Logger) (*service, error) {
	audit := inventory.AuditLog(logger)
	if !s.logRequests {
		audit = onlyWrites(audit)
	}
	inv, err := generated.NewBuilder().WithConfig(s.selection).WithLimits(s.limits).WithObserver(audit).WithLogger(logger).Build()
	if err != nil {
		return nil, err
	}
	if unknown := inv.UnrecognizedToolsets(); len(unknown) > 0 {
		logger.Warn("ignoring unknown toolsets", "toolsets", strings.Join(unknown, ","))
	}
	auth, err := githubauth.New(githubauth.Options{Host: s.host, HTTPClient: client, Logger: logger})
	if err != nil {
		return nil, err
	}
	gh, err := tooldefs.NewGitHub(auth.APIRoot(), client)
	if err != nil {
		return nil, err
	}
	return &service{inventory: inv, deps: generated.Deps{GitHub: gh}, auth: auth}, nil
}

// onlyWrites shows an observer the calls of tools that do more than read, whether or not they run.
func onlyWrites(observer inventory.Observer) inventory.Observer {
	return func(ctx context.Context, m *inventory.Message) (context.Context, func(inventory.Outcome)) {
		if m.Item == nil || m.Item.Access == inventory.Read {
			return ctx, nil
		}
		return observer(ctx, m)
	}
}

func newGitHubClient() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	// Every request goes to one host, for which the default keeps only two connections.
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	return &http.Client{Transport: transport, Timeout: githubTimeout}
}

func implementation() *mcp.Implementation {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	return &mcp.Implementation{Name: "ghserver", Title: "GitHub", Version: version}
}
