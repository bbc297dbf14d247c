package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"strings"

	"github.com/invgen/invgen/inventory/githubauth"
	"github.com/invgen/invgen/inventory/mcpstdio"
)

const tokenVariable = "GITHUB_PERSONAL_ACCESS_TOKEN"

// serveStdio serves one caller until standard input closes or ctx ends, and then drains.
func serveStdio(ctx context.Context, args []string, p process) error {
	var s settings
	if err := s.parse(flag.NewFlagSet("stdio", flag.ContinueOnError), args, p); err != nil {
		return err
	}
	logger := p.logger()
	svc, err := newService(s, newGitHubClient(), logger)
	if err != nil {
		return usageError{err}
	}
	server, err := mcpstdio.NewServer(svc.inventory, svc.deps, mcpstdio.Options{Implementation: implementation()})
	if err != nil {
		return err
	}

	// Each request inherits the values of this context: the token and its scopes.
	caller, err := svc.auth.Authenticate(ctx, p.getenv(tokenVariable))
	switch {
	case ctx.Err() != nil:
		return nil
	case errors.Is(err, githubauth.ErrRefusedToken):
		return fmt.Errorf("%s: %w", tokenVariable, err)
	case err != nil:
		return usageError{fmt.Errorf("%s: %w", tokenVariable, err)}
	}
	if err := svc.logHiddenTools(caller, logger); err != nil {
		return err
	}

	logger.Info("serving on stdio", "github", svc.auth.APIRoot())
	return server.Serve(caller)
}

// logHiddenTools answers the question of a user who misses a tool.
func (s *service) logHiddenTools(caller context.Context, logger *slog.Logger) error {
	hidden, scopes, err := s.inventory.MissingScopes(caller)
	if len(hidden) > 0 {
		logger.Info("the token's scopes hide tools", "count", len(hidden), "missing_scopes", strings.Join(scopes, ","))
	}
	return err
}
