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
type digest = [sha256.Size]byte

func digestOf(token string) digest {
	text := append(make([]byte, 0, 2<<10), token...) // a token of usual length leaves no copy on the heap
	return sha256.Sum256(text)
}

// A verifiedToken is an access token that the issuer signed. It never changes.
type verifiedToken struct {
	keys      *keyring // those that the issuer had then
	subject   string
	audiences []string
	scopes    []string
	expiry    time.Time
	claims    claims
	// marksAccess is set if it has something that only access tokens do.
	marksAccess bool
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
	name := digestOf(text)
	token, keys := a.remembered(ctx, name)
	if token != nil {
		return token, nil
	}
	token, err := a.verify(ctx, text, keys)
	if err != nil {
		return nil, err
	}
	a.verified.Add(name, token)
	return token, nil
}

// remembered returns the issuer's keys, and the token if they have verified it and it has not expired.
func (a *Auth) remembered(ctx context.Context, name digest) (*verifiedToken, *keyring) {
	now := time.Now()
	keys := a.keys.current(ctx, now)
	token, known := a.verified.Get(name)
	if !known || token.keys != keys || !now.Before(token.expiry) {
		return nil, keys
	}
	return token, keys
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
	mediaType = strings.TrimPrefix(strings.ToLower(mediaType), "application/")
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
		keys:        signer.keys,
		subject:     subject,
		audiences:   jwt.Audience,
		scopes:      c.scopes(a.scopePrefix, a.scopesByClaim),
		expiry:      jwt.Expiry,
		claims:      c,
		marksAccess: c.marksAccess(mediaType),
	}, nil
}
