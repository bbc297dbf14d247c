package githubauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"github.com/invgen/invgen/inventory"
)

// Options configures an [Auth]. The zero value serves github.com.
type Options struct {
	// Host is github.com (the default), NAME.ghe.com or the address of a GitHub
	// Enterprise Server. The scheme defaults to https; http is for loopback only.
	Host string
	// HTTPClient makes the lookups, without its cookie jar and its redirect
	// policy. The default is [http.DefaultClient].
	HTTPClient *http.Client
	// Logger is warned of each failed lookup. The default is [slog.Default].
	Logger *slog.Logger
	// Timeout bounds a lookup, with its wait for a turn. The default is 3 seconds.
	Timeout time.Duration
	// TTL is how long GitHub's answer is used. The default is 5 minutes.
	TTL time.Duration
	// MaxTokens is how many tokens are remembered; the least recently used goes
	// first. The default is 10,000.
	MaxTokens int
	// MaxLookups is how many lookups are at GitHub at once. The default is 64.
	MaxLookups int
}

// An Auth puts callers' tokens and their scopes into contexts. It is safe for
// concurrent use, and has nothing to close.
type Auth struct {
	root   string
	scopes *scopeCache
}

// New returns an Auth for one GitHub host. It sends no request.
func New(opts Options) (*Auth, error) {
	root, err := apiRoot(opts.Host)
	if err != nil {
		return nil, fmt.Errorf("invalid GitHub host: %w", err)
	}
	if opts.Timeout < 0 || opts.TTL < 0 || opts.MaxTokens < 0 || opts.MaxLookups < 0 {
		return nil, errors.New("githubauth: Timeout, TTL, MaxTokens and MaxLookups must not be negative")
	}
	entries, err := lru.New[digest, entry](cmp.Or(opts.MaxTokens, 10_000))
	if err != nil {
		return nil, fmt.Errorf("githubauth: %w", err)
	}
	client := *cmp.Or(opts.HTTPClient, http.DefaultClient)
	client.Jar = nil // it would carry one caller's cookies to the next
	client.CheckRedirect = stayOnOrigin
	return &Auth{root: root, scopes: &scopeCache{
		github: prober{
			root:    root,
			client:  &client,
			timeout: cmp.Or(opts.Timeout, 3*time.Second),
			turns:   semaphore.NewWeighted(int64(cmp.Or(opts.MaxLookups, 64))),
		},
		logger:   cmp.Or(opts.Logger, slog.Default()),
		ttl:      cmp.Or(opts.TTL, 5*time.Minute),
		entries:  entries,
		refusals: newRefusals(),
	}}, nil
}

// APIRoot returns the URL of the host's REST API, with a trailing slash.
func (a *Auth) APIRoot() string { return a.root }

// AuthorizationServer returns the issuer of the host's OAuth tokens, for a
// server to name in its protected resource metadata.
func (a *Auth) AuthorizationServer() string { return siteOf(a.root) + "/login/oauth" }

// Authenticate returns a context that holds the token and its grant, as
// [Auth.Middleware] does. It is for a server with one caller, as on stdio. It
// fails with [ErrNoToken], [ErrUnknownToken], [ErrRefusedToken] or the
// context's error, but not because GitHub is out of reach.
func (a *Auth) Authenticate(ctx context.Context, text string) (context.Context, error) {
	token, err := ParseToken(text)
	if err != nil {
		return nil, err
	}
	return a.admit(ctx, newCaller(token, ""), false)
}

// Middleware puts the token of each request's Authorization header into its
// context, with an [inventory.Grant] that has its scopes or says that they are
// unknown. The grant's Subject is the start of the token's hash. The scheme may
// be Bearer, token or absent. A request whose token is missing, of no known
// form or refused by GitHub gets a 401.
//
// The handler behind it must be stateless, as that of package mcphttp is. A
// stateful session keeps the context of its first request, and so that token.
func (a *Auth) Middleware(next http.Handler) http.Handler {
	return step{auth: a, next: next}
}

// ChallengeMiddleware is like [Auth.Middleware], but also looks up the tokens
// of OAuth apps, and marks their grants as upgradable. It is for a server that
// answers an under-scoped call with a challenge for more scopes.
func (a *Auth) ChallengeMiddleware(next http.Handler) http.Handler {
	return step{auth: a, challenge: true, next: next}
}

// A step is the middleware's handler. It is an mcphttp.Admitter.
type step struct {
	auth      *Auth
	challenge bool
	next      http.Handler
}

func (s step) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, err := s.identify(r)
	if err != nil {
		refuse(w, err)
		return
	}
	s.next.ServeHTTP(w, r.WithContext(ctx))
}

func (s step) Next() http.Handler { return s.next }

// Admit leaves a bad token to ServeHTTP, which finds GitHub's refusal in the cache.
func (s step) Admit(r *http.Request) (_ context.Context, admitted bool) {
	ctx, err := s.identify(r)
	return ctx, err == nil
}

func (s step) identify(r *http.Request) (context.Context, error) {
	token, err := parseAuthorization(r.Header["Authorization"])
	if err != nil {
		return nil, err
	}
	return s.auth.admit(r.Context(), newCaller(token, r.RemoteAddr), s.challenge)
}

// admit returns a context with the caller's token and its grant.
func (a *Auth) admit(ctx context.Context, c caller, challenge bool) (context.Context, error) {
	var known entry
	if kind := kindOf(c.token.Secret()); kind == classic || kind == oauth && challenge {
		var err error
		if known, err = a.scopes.lookUp(ctx, c); err != nil {
			return nil, err
		}
	}
	// Not knowing the scopes must not undo those that an earlier step has set.
	grant := cmp.Or(known.grant, inventory.GrantFrom(ctx))
	if grant == nil {
		grant = &inventory.Grant{Unknown: true, Subject: c.digest.subject()}
		grant.Verify = func(ctx context.Context) bool {
			known, err := a.scopes.lookUp(ctx, c)
			return err == nil && known.accepted
		}
	}
	return ContextWithToken(inventory.ContextWithGrant(ctx, grant), c.token), nil
}

func refuse(w http.ResponseWriter, err error) {
	challenge := `Bearer realm="GitHub"`
	switch {
	case errors.Is(err, ErrNoToken):
		// RFC 6750 gives no error code to a request that has not tried yet.
	case errors.Is(err, ErrUnknownToken), errors.Is(err, ErrRefusedToken):
		challenge += `, error="invalid_token", error_description="` + err.Error() + `"`
	default:
		// The request ended first, which says nothing against its token.
		http.Error(w, "the token could not be looked up in time", http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("WWW-Authenticate", challenge)
	http.Error(w, err.Error(), http.StatusUnauthorized)
}
