// Package oidcauth verifies the access tokens of an OpenID Connect issuer.
//
// An [Auth] goes into [mcphttp.Options], and the handler then serves the
// resource's metadata too. A token must be a JWT that the issuer signed with a
// public key, for this resource, and that has not expired. Its scopes are a
// boundary: an item is refused unless they satisfy it.
//
// A handler finds the caller with [auth.TokenInfoFromContext]: UserID is the
// token's subject, and Extra holds its claims, whose values are shared between
// requests and must not be changed.
package oidcauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/internal/loopback"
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
	// for one that does not put URLs in "aud". Never list a client's ID.
	Audiences []string
	// ScopesByClaim gives scopes to the holders of roles or groups, beside those
	// in "scope" and "scp". It goes by the claim's name and then its value, as in
	// {"groups": {"sre": {"deploy"}}}. Dots lead into a nested claim, as in
	// "realm_access.roles".
	ScopesByClaim map[string]map[string][]string
	// HTTPClient fetches the issuer's configuration and keys, without its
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
	scopesByClaim map[string]map[string][]string
	keys          *keySource
	verified      *lru.Cache[digest, *verifiedToken]
}

const (
	// fetchTimeout bounds each request to the issuer.
	fetchTimeout = 5 * time.Second
	maxRedirects = 3
)

// New reads the issuer's configuration, and returns an Auth for its tokens. The
// context bounds only that reading.
func New(ctx context.Context, opts Options) (*Auth, error) {
	if err := opts.check(); err != nil {
		return nil, fmt.Errorf("oidcauth: %w", err)
	}
	verified, err := lru.New[digest, *verifiedToken](cmp.Or(opts.MaxTokens, 10_000))
	if err != nil {
		return nil, fmt.Errorf("oidcauth: MaxTokens: %w", err)
	}
	client := *cmp.Or(opts.HTTPClient, http.DefaultClient)
	client.Timeout = cmp.Or(client.Timeout, fetchTimeout)
	client.CheckRedirect = checkRedirect
	keysURL, err := discoverKeys(oidc.ClientContext(ctx, &client), opts.Issuer)
	if err != nil {
		return nil, fmt.Errorf("oidcauth: reading the configuration of %s: %w", opts.Issuer, err)
	}
	return &Auth{
		issuer:        opts.Issuer,
		resource:      opts.Resource,
		audiences:     slices.Clone(opts.Audiences),
		scopesByClaim: opts.ScopesByClaim,
		keys:          newKeySource(keysURL, &client, cmp.Or(opts.Logger, slog.Default())),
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
	return nil
}

// checkSecure refuses an address from which keys could be forged on the way.
func checkSecure(address string) error {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return fmt.Errorf("%q is not a URL such as https://login.example", address)
	}
	isLocal := u.Scheme == "http" && loopback.Is(u.Hostname())
	if u.Scheme == "https" || isLocal {
		return nil
	}
	return fmt.Errorf("%q must use https, unless it is on loopback", address)
}

func checkRedirect(req *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return errors.New("too many redirects")
	}
	return checkSecure(req.URL.String())
}

// discoverKeys returns the URL of the issuer's keys.
func discoverKeys(ctx context.Context, issuer string) (string, error) {
	provider, err := oidc.NewProvider(ctx, issuer)
	if err != nil {
		return "", err
	}
	var config oidc.ProviderConfig
	if err := provider.Claims(&config); err != nil {
		return "", err
	}
	if err := checkSecure(config.JWKSURL); err != nil {
		return "", fmt.Errorf("its jwks_uri %w", err)
	}
	return config.JWKSURL, nil
}

// Middleware passes on a request whose bearer token is good for its route, with
// an [auth.TokenInfo] in the context. Any other gets a 401, or a 503 if the
// token's key is not known and the issuer cannot be asked for it.
func (a *Auth) Middleware(next http.Handler) http.Handler {
	return mcphttp.Bearer(a.verifyRequest, nil).Middleware(next)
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
	for _, audience := range token.audiences {
		isListed := audience == a.resource || slices.Contains(a.audiences, audience)
		if isListed || mcphttp.AcceptsAudience(r, audience) {
			return nil
		}
	}
	return fmt.Errorf("its audience %q is neither %s nor this route", token.audiences, a.resource)
}
