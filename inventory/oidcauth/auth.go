// Package oidcauth lets in the callers whose access token an OAuth or OpenID
// Connect issuer signed for this server.
//
// An [Auth] goes into [mcphttp.Options], and the handler then serves the
// resource's metadata too. A token must be a JWT that the issuer signed with a
// public key, for this resource, and that has not expired. Its scopes are a
// boundary: an item is refused unless they satisfy it.
//
// A handler finds the caller with [auth.TokenInfoFromContext]: UserID is the
// token's subject, and Extra holds its claims, whose values are shared between
// requests and must not be changed. [Claim] reads one of them.
//
// # How a token is checked
//
// [New] reads the issuer's metadata, to learn where its keys are (issuer.go).
// A request's token is verified once against those keys, and then remembered by
// its hash (token.go). Its claims say what kind of token it is, and which scopes
// it has (claims.go). The keys are fetched again every five minutes, and when a
// token names a new one (keys.go).
//
// The issuer is never asked about a token, so one that it revokes works until
// it expires. While the issuer is down, the keys that are known go on working.
package oidcauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"unicode"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/mcphttp"
)

// Options configures an [Auth]. Issuer and Resource are required.
type Options struct {
	// Issuer is the issuer's URL, exactly as its tokens have it in "iss". It is
	// https, or http on loopback.
	Issuer string
	// Resource is the handler's public URL, such as https://mcp.example/mcp. A
	// token's audience must be that, or a route below it, such as
	// https://mcp.example/mcp/readonly, where the token is then good and
	// nowhere wider.
	Resource string
	// Audiences lists other names by which the issuer knows the whole resource,
	// for one that does not put URLs in "aud": api://notes, or the ID under which
	// this server is registered there. Never list the ID of another application,
	// whose tokens would then be good here.
	Audiences []string
	// ScopePrefix is what the issuer wants before the name of each of the
	// catalog's scopes. With "api://notes/", clients are told to ask for
	// api://notes/read, and a token may have either that or read.
	ScopePrefix string
	// LoginScopes are what every login asks for beside the catalog's scopes,
	// exactly as they are written here. They are for an issuer that puts the
	// audience or the roles in a token only on request. If there would be
	// nothing to ask for, it is "openid", unless the issuer lacks that scope.
	LoginScopes []string
	// ScopesByClaim gives scopes to the holders of roles or groups, beside those
	// in "scope" and "scp". It goes by the claim's name and then its value, as in
	// {"groups": {"sre": {"deploy"}}}. Dots lead into a nested claim, as in
	// "realm_access.roles". [Claim] says what a claim's values are.
	ScopesByClaim map[string]map[string][]string
	// HTTPClient fetches the issuer's metadata and keys, without its
	// redirect policy. The default is [http.DefaultClient].
	HTTPClient *http.Client
	// Logger is warned when the keys cannot be fetched. The default is
	// [slog.Default]. Why a token is refused goes to the handler's logger, at the
	// debug level.
	Logger *slog.Logger
	// MaxTokens is how many verified tokens are remembered; the least recently
	// used goes first. The default is 10,000.
	MaxTokens int
}

// An Auth is an [mcphttp.Auth] for one issuer and one resource. It is safe for
// concurrent use, and has nothing to close.
type Auth struct {
	issuer        string
	resource      string
	audiences     []string
	scopePrefix   string
	loginScopes   []string
	hasOpenID     bool // the issuer has the scope of that name
	scopesByClaim map[string]map[string][]string
	keys          *keySource
	verified      *lru.Cache[digest, *verifiedToken]
}

// New reads the issuer's metadata, by OpenID Connect Discovery or RFC 8414, and
// returns an Auth for its tokens. The context bounds only that reading.
func New(ctx context.Context, opts Options) (*Auth, error) {
	if err := opts.check(); err != nil {
		return nil, fmt.Errorf("oidcauth: %w", err)
	}
	verified, err := lru.New[digest, *verifiedToken](cmp.Or(opts.MaxTokens, 10_000))
	if err != nil {
		return nil, fmt.Errorf("oidcauth: MaxTokens: %w", err)
	}
	client := secureClient(opts.HTTPClient)
	issuer, err := discover(ctx, client, opts.Issuer)
	if err != nil {
		return nil, fmt.Errorf("oidcauth: reading the metadata of %s: %w", opts.Issuer, err)
	}
	return &Auth{
		issuer:        opts.Issuer,
		resource:      opts.Resource,
		audiences:     slices.Clone(opts.Audiences),
		scopePrefix:   opts.ScopePrefix,
		loginScopes:   slices.Clone(opts.LoginScopes),
		hasOpenID:     slices.Contains(issuer.Scopes, "openid"),
		scopesByClaim: opts.ScopesByClaim,
		keys:          newKeySource(issuer.KeysURL, client, cmp.Or(opts.Logger, slog.Default())),
		verified:      verified,
	}, nil
}

func (o Options) check() error {
	if err := checkSecure(o.Issuer); err != nil {
		return fmt.Errorf("the Issuer %w", err)
	}
	if _, err := protocol.ParseResource(o.Resource); err != nil {
		return fmt.Errorf("the Resource %w", err)
	}
	if slices.Contains(o.Audiences, "") {
		return errors.New("one of the Audiences is empty")
	}
	if strings.ContainsFunc(o.ScopePrefix, unicode.IsSpace) {
		return fmt.Errorf("the ScopePrefix %q has a space, which no scope can", o.ScopePrefix)
	}
	return nil
}

// Middleware passes on a request whose bearer token is good for its route, with
// an [auth.TokenInfo] in the context. Any other gets a 401, or a 503 if the
// token's key is not known and the issuer cannot be asked for it.
func (a *Auth) Middleware(next http.Handler) http.Handler {
	return step{Handler: mcphttp.Bearer(a.verifyRequest, nil).Middleware(next), auth: a, next: next}
}

// Metadata returns the resource's metadata, which names the issuer. To say
// more, change the result and set it as [mcphttp.Options.Metadata].
func (a *Auth) Metadata() *oauthex.ProtectedResourceMetadata {
	return &oauthex.ProtectedResourceMetadata{
		Resource:               a.resource,
		AuthorizationServers:   []string{a.issuer},
		BearerMethodsSupported: []string{"header"},
	}
}

// identityScopes are those of OpenID Connect, which no issuer wants a prefix for.
var identityScopes = []string{"openid", "profile", "email", "address", "phone", "offline_access"}

// ScopesToAsk returns what a client must ask the issuer for, to get a token with
// the needed scopes. It follows [Options.ScopePrefix] and [Options.LoginScopes].
func (a *Auth) ScopesToAsk(needed []string) []string {
	asked := slices.Clone(a.loginScopes)
	for _, scope := range needed {
		isWhole := slices.Contains(identityScopes, scope) || slices.Contains(a.loginScopes, scope)
		if !isWhole {
			scope = a.scopePrefix + strings.TrimPrefix(scope, a.scopePrefix)
		}
		if !slices.Contains(asked, scope) {
			asked = append(asked, scope)
		}
	}
	if len(asked) == 0 && a.hasOpenID {
		return []string{"openid"} // some issuers deny a login that asks for nothing
	}
	return asked
}

func (a *Auth) verifyRequest(ctx context.Context, text string, r *http.Request) (*auth.TokenInfo, error) {
	token, err := a.lookUp(ctx, text)
	if err == nil {
		err = a.checkAudience(token, r)
	}
	switch {
	case err == nil:
		return token.info(), nil
	case errors.Is(err, mcphttp.ErrAuthUnavailable):
		return nil, err
	}
	return nil, fmt.Errorf("%w: %w", auth.ErrInvalidToken, err)
}

func (a *Auth) checkAudience(token *verifiedToken, r *http.Request) error {
	isForRoute := func(audience string) bool { return mcphttp.AcceptsAudience(r, audience) }
	if a.isForEveryRoute(token) || slices.ContainsFunc(token.audiences, isForRoute) {
		return nil
	}
	return fmt.Errorf("it is not an access token for %s or this route: its audience is %q", a.resource, token.audiences)
}

// isForEveryRoute reports whether a token's audience is the whole resource.
func (a *Auth) isForEveryRoute(token *verifiedToken) bool {
	return slices.ContainsFunc(token.audiences, func(audience string) bool {
		// A name that is no URI may be a client's ID, and so the audience of that client's ID tokens too.
		isURI := strings.Contains(audience, ":")
		return audience == a.resource || slices.Contains(a.audiences, audience) && (isURI || token.marksAccess)
	})
}
