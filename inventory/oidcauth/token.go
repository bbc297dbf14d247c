package oidcauth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-jose/go-jose/v4"
	"github.com/modelcontextprotocol/go-sdk/auth"
)

const (
	// maxTokenLength leaves room for a token that lists some hundreds of groups.
	maxTokenLength = 32 << 10
	// clockSkew is how far the issuer's clock may be ahead. No token outlives its expiry by it.
	clockSkew = time.Minute
)

// algorithms has no symmetric one, with which a public key would sign.
var algorithms = []jose.SignatureAlgorithm{
	jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512, jose.ES256, jose.ES384, jose.ES512, jose.EdDSA,
}

// A digest names a token without holding it.
type digest [sha256.Size]byte

func digestOf(token string) digest {
	var buffer [2 << 10]byte // keeps the copy of a token of usual length off the heap
	return sha256.Sum256(append(buffer[:0], token...))
}

// A verifiedToken is an access token that the issuer signed. It never changes.
type verifiedToken struct {
	keys      *keyring // those that the issuer had then
	subject   string
	audiences []string
	scopes    []string
	expiry    time.Time
	claims    claims
}

// info returns a copy, so that one request cannot change what the next is allowed.
func (t *verifiedToken) info() *auth.TokenInfo {
	return &auth.TokenInfo{UserID: t.subject, Scopes: slices.Clone(t.scopes), Expiration: t.expiry, Extra: maps.Clone(t.claims)}
}

// lookUp verifies a token, unless it has done so since the issuer's keys last changed.
func (a *Auth) lookUp(ctx context.Context, text string) (*verifiedToken, error) {
	if len(text) > maxTokenLength {
		return nil, fmt.Errorf("it is longer than %d bytes", maxTokenLength)
	}
	now, name := time.Now(), digestOf(text)
	keys := a.keys.current(ctx, now)
	if token, ok := a.verified.Get(name); ok && token.keys == keys && now.Before(token.expiry) {
		return token, nil
	}
	token, err := a.verify(ctx, text, keys)
	if err != nil {
		return nil, err
	}
	a.verified.Add(name, token)
	return token, nil
}

// verify checks all of a token but its audience, which depends on the route.
func (a *Auth) verify(ctx context.Context, text string, keys *keyring) (*verifiedToken, error) {
	signed, err := jose.ParseSignedCompact(text, algorithms)
	if err != nil {
		return nil, fmt.Errorf("it is not a JWT signed with a public key: %w", err)
	}
	header := signed.Signatures[0].Header
	signer := &signer{source: a.keys, keys: keys, keyID: header.KeyID}
	config := &oidc.Config{SupportedSigningAlgs: []string{header.Algorithm}, SkipClientIDCheck: true}
	jwt, err := oidc.NewVerifier(a.issuer, signer, config).Verify(ctx, text)
	if err != nil {
		return nil, cmp.Or(signer.outage, err)
	}

	var c claims
	if err := jwt.Claims(&c); err != nil {
		return nil, err
	}
	mediaType, _ := header.ExtraHeaders[jose.HeaderType].(string)
	if err := c.checkUse(mediaType); err != nil {
		return nil, err
	}
	if notBefore, ok := c["nbf"].(float64); ok && notBefore > float64(time.Now().Add(clockSkew).Unix()) {
		return nil, errors.New("it is not valid yet")
	}
	// With no user, as in the client credentials grant, the subject is the client (RFC 9068).
	subject := cmp.Or(jwt.Subject, c.text("client_id"))
	if subject == "" {
		return nil, errors.New("it has no subject")
	}
	return &verifiedToken{
		keys:      signer.keys,
		subject:   subject,
		audiences: jwt.Audience,
		scopes:    c.scopes(a.scopesByClaim),
		expiry:    jwt.Expiry,
		claims:    c,
	}, nil
}

// claims is a token's payload.
type claims map[string]any

// checkUse refuses what an issuer signs with the same keys but is no bearer's
// access token. Few issuers mark access tokens as RFC 9068 asks, so it goes by
// the marks of the others. The media type is the header's "typ".
func (c claims) checkUse(mediaType string) error {
	if c.has("cnf") {
		return errors.New("it is bound to a key, whose possession cannot be checked here")
	}
	switch strings.TrimPrefix(strings.ToLower(mediaType), "application/") {
	case "at+jwt":
		return nil
	case "", "jwt", "jose":
	default:
		return fmt.Errorf("its type is %q, not an access token's", mediaType)
	}

	hasScopes := c.has("scope") || c.has("scp")
	switch {
	case c.has("at_hash"), c.has("c_hash"), c.has("nonce") && !hasScopes:
	case c.has("events"): // a logout token
	case c.text("token_use") == "id": // Cognito
	case slices.Contains([]string{"ID", "Refresh", "Offline", "Logout"}, c.text("typ")): // Keycloak
	default:
		return nil
	}
	return errors.New("it is an ID token, or another that is not an access token")
}

// scopes returns the token's own scopes and those that its claims are given, sorted.
func (c claims) scopes(byClaim map[string]map[string][]string) []string {
	scopes := []string{}
	for _, value := range slices.Concat(c.texts("scope"), c.texts("scp")) {
		scopes = append(scopes, strings.Fields(value)...)
	}
	for name, byValue := range byClaim {
		for _, value := range c.texts(name) {
			scopes = append(scopes, byValue[value]...)
		}
	}
	slices.Sort(scopes)
	return slices.Compact(scopes)
}

func (c claims) has(name string) bool { return c[name] != nil }

func (c claims) text(name string) string {
	text, _ := c[name].(string)
	return text
}

// texts returns a claim that is a string, or the strings of one that is a list.
func (c claims) texts(name string) []string {
	switch value := c.find(name).(type) {
	case string:
		return []string{value}
	case []any:
		var texts []string
		for _, element := range value {
			if text, ok := element.(string); ok {
				texts = append(texts, text)
			}
		}
		return texts
	}
	return nil
}

// find returns a claim, which may be nested. A name can have dots of its own, as a URL does.
func (c claims) find(name string) any {
	if value, ok := c[name]; ok {
		return value
	}
	for i, r := range name {
		if nested, ok := c[name[:i]].(map[string]any); ok && r == '.' {
			return claims(nested).find(name[i+1:])
		}
	}
	return nil
}
