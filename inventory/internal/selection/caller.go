package selection

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"github.com/invgen/invgen/inventory/catalog"
)

// A Grant is what is known, but not verified, of the token behind a request.
type Grant struct {
	Scopes []string
	// Unknown is set if nobody can tell the scopes. They then hide nothing.
	Unknown bool
	// Upgradable is set if the client can get a token with more scopes when it
	// is challenged, as with OAuth.
	Upgradable bool
	// Subject, if not empty, identifies the caller in the audit log and for its rate.
	Subject string
	// Expiration, if not zero, is when the caller's listen streams end.
	Expiration time.Time
}

// GrantKey is the context key of a *Grant.
type GrantKey struct{}

// A Caller is who sent a request.
type Caller struct {
	Client   catalog.Client
	Grant    *Grant          // nil if there is none
	Verified *auth.TokenInfo // nil if there is none
}

// CallerIn returns the caller whose tokens are in a context. Its client is not known.
func CallerIn(ctx context.Context) Caller {
	grant, _ := ctx.Value(GrantKey{}).(*Grant)
	return Caller{Grant: grant, Verified: auth.TokenInfoFromContext(ctx)}
}

// Subject returns who the caller is, or nothing if no token says.
func (c *Caller) Subject() string {
	if c.Verified != nil && c.Verified.UserID != "" {
		return c.Verified.UserID
	}
	if c.Grant != nil {
		return c.Grant.Subject
	}
	return ""
}

// Expiration returns when the first of the caller's tokens expires, or zero if none does.
func (c *Caller) Expiration() (first time.Time) {
	if c.Verified != nil {
		first = c.Verified.Expiration
	}
	if c.Grant == nil || c.Grant.Expiration.IsZero() {
		return first
	}
	if first.IsZero() || c.Grant.Expiration.Before(first) {
		return c.Grant.Expiration
	}
	return first
}

func (c *Caller) tokens() (tokens [2]token) {
	if grant := c.Grant; grant != nil {
		tokens[0] = token{known: !grant.Unknown, upgradable: grant.Upgradable, names: grant.Scopes}
	}
	if c.Verified != nil {
		tokens[1] = token{known: true, boundary: true, upgradable: true, names: c.Verified.Scopes}
	}
	return tokens
}
