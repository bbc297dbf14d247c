package mcphttp

import (
	"context"
	"errors"
	"log/slog"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/invgen/invgen/inventory"
)

// Auth is the step that identifies callers. Its middleware refuses a request,
// or passes it on with the token's scopes in the context: as the SDK's
// auth.TokenInfo if they are verified, or else as an [inventory.Grant]. A caller
// with neither has no scopes.
//
// It runs before [Options.MaxRequests] applies, so a step that asks another
// service must bound its own requests to that.
type Auth interface {
	Middleware(next http.Handler) http.Handler
}

// A ChallengeAuth is an [Auth] that has more to do when [Options.ScopeChallenge] is set.
type ChallengeAuth interface {
	Auth
	ChallengeMiddleware(next http.Handler) http.Handler
}

// A MetadataAuth is an [Auth] that knows the resource's metadata.
type MetadataAuth interface {
	Auth
	Metadata() *oauthex.ProtectedResourceMetadata
}

// A ScopesAuth is an [Auth] whose issuer must be asked for something other than
// the catalog's scopes as they are, such as api://app/read for read.
type ScopesAuth interface {
	Auth
	// ScopesToAsk returns what the metadata and the challenges name in place of the needed scopes.
	ScopesToAsk(needed []string) []string
}

// An Admitter is a handler from [Auth.Middleware] that does nothing with a good
// request but add to its context. The [Handler] asks Admit before it calls
// ServeHTTP, and so need not copy the request twice, which is a tenth of a small call.
type Admitter interface {
	http.Handler
	// Admit returns the context that ServeHTTP would pass on, or false to leave the request to that.
	Admit(r *http.Request) (ctx context.Context, admitted bool)
	// Next returns the handler that was wrapped. If that is a program's own step, Admit is not used.
	Next() http.Handler
}

// AuthFunc makes an [Auth] of ordinary middleware.
type AuthFunc func(next http.Handler) http.Handler

// Middleware calls f.
func (f AuthFunc) Middleware(next http.Handler) http.Handler { return f(next) }

// NoAuth lets everyone in, and hides nothing on account of scopes.
var NoAuth Auth = noAuth{}

type noAuth struct{}

// Middleware is for an Auth that falls back on this one. A handler has no need of it.
func (noAuth) Middleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !inventory.HasGrant(r.Context()) {
			r = r.WithContext(inventory.ContextWithGrant(r.Context(), &inventory.Grant{Unknown: true}))
		}
		next.ServeHTTP(w, r)
	})
}

// ErrAuthUnavailable is what a verifier's error wraps when it cannot judge a
// token for now, as when its issuer is down. The caller gets a 503.
var ErrAuthUnavailable = errors.New("the token cannot be verified right now")

// Bearer accepts the OAuth tokens that a verifier vouches for. Their scopes are
// a boundary: an item is refused unless they satisfy it. opts may be nil.
//
// An error that wraps auth.ErrInvalidToken is a 401. The text of the verifier's
// error goes to the log, never to the caller.
func Bearer(verifier auth.TokenVerifier, opts *auth.RequireBearerTokenOptions) Auth {
	withoutDetails := func(ctx context.Context, token string, r *http.Request) (*auth.TokenInfo, error) {
		info, err := verifier(ctx, token, r)
		if err != nil {
			return nil, verifierFailed(ctx, err)
		}
		return info, nil
	}
	return AuthFunc(auth.RequireBearerToken(withoutDetails, opts))
}

var errVerifierFailed = errors.New("the token could not be verified")

// verifierFailed logs a verifier's error, and returns all that the caller may know of it.
func verifierFailed(ctx context.Context, cause error) error {
	x, logger := exchangeOf(ctx), slog.Default()
	if x != nil {
		logger = x.selection.Logger()
	}
	for _, callersFault := range []error{auth.ErrInvalidToken, auth.ErrOAuth} {
		if errors.Is(cause, callersFault) {
			logger.DebugContext(ctx, "token refused", "error", cause)
			return callersFault
		}
	}
	logger.ErrorContext(ctx, "the verifier failed", "error", cause)
	if x != nil && errors.Is(cause, ErrAuthUnavailable) {
		x.response.authUnavailable = true
		return ErrAuthUnavailable
	}
	return errVerifierFailed
}

// AcceptsAudience reports whether a token that was issued for an audience is
// good for a request. It is if that is the metadata's Resource, or the URL of
// the request's route or a wider one: a token for /mcp/readonly is good there and
// for /mcp/x/issues/readonly, but not for /mcp. Call it from a verifier.
func AcceptsAudience(r *http.Request, audience string) bool {
	x := exchangeOf(r.Context())
	if x == nil || x.handler.metadata == nil {
		return false
	}
	issuedFor, ours := x.handler.metadata.routeOf(audience)
	return ours && issuedFor.covers(x.route)
}

// requireGrant gives a caller no scopes, if the Auth step did not say what it has.
func (x *exchange) requireGrant() {
	ctx := x.ctx
	if inventory.HasGrant(ctx) || auth.TokenInfoFromContext(ctx) != nil {
		return
	}
	x.handler.grantlessOnce.Do(func() {
		x.selection.Logger().WarnContext(ctx, "Options.Auth passed on a request without a grant or a verified token, so its caller has no scopes; "+
			"call inventory.ContextWithGrant, with Grant{Unknown: true} if the scopes cannot be known")
	})
	x.ctx = inventory.ContextWithGrant(ctx, &inventory.Grant{})
}
