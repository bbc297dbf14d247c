package mcphttp

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/invgen/invgen/inventory"
)

// Options configures a [Handler]. The zero value suits a catalog without scopes.
type Options struct {
	// Auth identifies callers. A catalog with scopes needs one; [NoAuth] opts out.
	Auth Auth
	// ScopeChallenge lists the items that a token lacks the scopes for, if its
	// client can get more, so that using one starts a step-up authorization.
	ScopeChallenge bool
	// Metadata is served at /.well-known/oauth-protected-resource and named in
	// challenges. Its Resource is the handler's public URL. If it names no
	// scopes, they are those that the inventory's items ask for.
	Metadata *oauthex.ProtectedResourceMetadata

	// AllowInsiders lets a request turn insiders mode on.
	AllowInsiders bool
	// AllowedOrigins lists the web origins, such as "https://app.example", whose
	// pages may call the handler. "*" allows all.
	AllowedOrigins []string
	// AllowedHosts lists the names that the handler answers to, beside the
	// loopback ones. If it is empty, a loopback listener answers to no others
	// and any other listener to all.
	AllowedHosts []string
	// MaxBodyBytes limits a request's body. The default is 4 MiB.
	MaxBodyBytes int64

	// Implementation is how the server introduces itself.
	Implementation *mcp.Implementation
	// Server is passed to the SDK, as by [inventory.Inventory.NewServer].
	Server *mcp.ServerOptions
	// ToolMiddleware wraps every tool call.
	ToolMiddleware []inventory.ToolMiddleware
	// SDKMiddleware receives every message. So that it can, every request goes
	// through the SDK, which is several times slower.
	SDKMiddleware []mcp.Middleware

	// Logger receives panics and errors. The default is the inventory's.
	Logger *slog.Logger
	// Observe is the hook for metrics and traces. It is called as each request
	// arrives. The request goes on in the context that it returns, and the
	// function is called when the answer has been written.
	Observe func(*http.Request) (context.Context, func(Event))
}

// An Event describes a request that has been answered.
type Event struct {
	// Method and Name are as the caller sent them, and empty if the request was
	// refused before it was read. Name is a tool's or a prompt's, or a URI. For
	// a batch they are those of the message that finished last.
	Method, Name string
	Status       int
	// Err is the protocol error or the tool's error, if there was one.
	Err error
	// Direct is set if the answer was written without the SDK.
	Direct   bool
	Duration time.Duration
}

// Auth is the step that identifies callers. Its middleware refuses a request,
// or passes it on with the token's scopes in the context: as the SDK's
// auth.TokenInfo if they are verified, or else as an [inventory.Grant].
type Auth interface {
	Middleware(next http.Handler) http.Handler
}

// A ChallengeAuth is an [Auth] that has more to do when [Options.ScopeChallenge] is set.
type ChallengeAuth interface {
	Auth
	ChallengeMiddleware(next http.Handler) http.Handler
}

// AuthFunc makes an [Auth] of ordinary middleware.
type AuthFunc func(next http.Handler) http.Handler

// Middleware calls f.
func (f AuthFunc) Middleware(next http.Handler) http.Handler { return f(next) }

// NoAuth lets everyone in, and hides nothing on account of scopes.
var NoAuth Auth = AuthFunc(func(next http.Handler) http.Handler { return next })

// Bearer accepts the OAuth tokens that a verifier vouches for. Their scopes are
// a boundary: an item is refused unless they satisfy it. opts may be nil.
func Bearer(verifier auth.TokenVerifier, opts *auth.RequireBearerTokenOptions) Auth {
	return AuthFunc(auth.RequireBearerToken(verifier, opts))
}
