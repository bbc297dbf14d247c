package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/invgen/invgen/generated"
	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/githubauth"
	"github.com/invgen/invgen/inventory/mcphttp"
	"github.com/invgen/invgen/inventory/serve"
	"github.com/invgen/invgen/tooldefs"
)

const (
	tokenVariable = "GITHUB_PERSONAL_ACCESS_TOKEN"
	// githubTimeout bounds one request to GitHub.
	githubTimeout = 30 * time.Second
)

// A server is what both commands share. It holds no token: handlers find their
// caller's in the context.
type server struct {
	*serve.Server[generated.Deps]
	github *http.Client
	auth   *githubauth.Auth // set once the flags are parsed
}

func newServer(command string, p serve.Process) *server {
	s := &server{Server: serve.New("ghserver", "GITHUB", generated.NewBuilder()), github: newGitHubClient()}
	s.Implementation.Title = "GitHub"
	s.Logger = slog.New(slog.NewTextHandler(p.Stderr, nil))
	s.Limits.Rate = 100       // on stdio too, since GitHub bans a runaway
	s.Config.ResultBudget = 0 // its handlers choose what to send

	s.Flags = flag.NewFlagSet("ghserver "+command, flag.ContinueOnError)
	host := s.Flags.String("gh-host", "", "the GitHub `host`, or GITHUB_HOST: github.com (the default), NAME.ghe.com or an Enterprise Server")

	s.OnStart(func(context.Context) (err error) {
		if !s.Audit {
			s.Builder.WithObserver(onlyWrites(inventory.AuditLog(s.Logger)))
		}
		s.auth, err = githubauth.New(githubauth.Options{Host: cmp.Or(*host, p.Getenv("GITHUB_HOST")), HTTPClient: s.github, Logger: s.Logger})
		if err != nil {
			return err
		}
		s.Deps.GitHub, err = tooldefs.NewGitHub(s.auth.APIRoot(), s.github)
		return err
	})
	s.OnStop(func(context.Context) error {
		s.github.CloseIdleConnections()
		return nil
	})
	return s
}

// newStdioServer returns a server for one caller, whose token is in the environment.
func newStdioServer(p serve.Process) *server {
	s := newServer("stdio", p)
	s.AddrFlag = ""

	s.StdioLogin = func(ctx context.Context, inv *inventory.Inventory[generated.Deps]) (context.Context, error) {
		token, err := p.Secret(tokenVariable)
		if err != nil {
			return nil, serve.UsageError(err)
		}
		if _, err := githubauth.ParseToken(token); err != nil {
			return nil, serve.UsageError(fmt.Errorf("%s: %w", tokenVariable, err))
		}
		caller, err := s.auth.Authenticate(ctx, token)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", tokenVariable, err)
		}
		// This answers the question of a user who misses a tool.
		hidden, scopes, err := inv.MissingScopes(caller)
		if len(hidden) > 0 {
			s.Logger.Info("the token's scopes hide tools", "count", len(hidden), "missing_scopes", strings.Join(scopes, ","))
		}
		s.Logger.Info("serving on stdio", "github", s.auth.APIRoot())
		return caller, err
	}
	return s
}

// newHTTPServer returns a server for many callers, each of whom sends a token.
func newHTTPServer(p serve.Process) *server {
	s := newServer("http", p)
	s.AddrFlag, s.Addr, s.Path = "addr", "127.0.0.1:8080", "/"

	s.OnStart(func(context.Context) error {
		// As on GitHub's own server, a request may choose among all toolsets unless the operator has chosen.
		if chosen := &s.Config; len(chosen.Toolsets)+len(chosen.Tools)+len(chosen.OptionalToolsets) == 0 {
			chosen.OptionalToolsets = []string{generated.ToolsetAll.Name}
		}
		return nil
	})
	s.HTTPLogin = func(publicURL string, opts *mcphttp.Options) error {
		opts.Auth = s.auth
		if publicURL != "" {
			opts.Metadata = &oauthex.ProtectedResourceMetadata{
				Resource:               publicURL,
				AuthorizationServers:   []string{s.auth.AuthorizationServer()},
				BearerMethodsSupported: []string{"header"},
			}
		}
		return nil
	}
	return s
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
