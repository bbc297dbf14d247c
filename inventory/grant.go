package inventory

import (
	"context"

	"github.com/invgen/invgen/inventory/internal/dispatch"
	"github.com/invgen/invgen/inventory/internal/selection"
)

// A Grant is what is known of the token behind one request. Its scopes hide
// items that the token cannot use, as a convenience: the API behind the server
// is expected to enforce them itself. Scopes that are a security boundary come
// from the SDK's auth.TokenInfo instead. Its fields are:
//
//	Scopes     []string
//	Unknown    bool      // nobody can tell the scopes, so they hide nothing
//	Upgradable bool      // the client can get more scopes when it is challenged
//	Subject    string    // who is calling, for the audit log and for rates
//	Expiration time.Time // when the caller's listen streams end, if not zero
type Grant = selection.Grant

// ContextWithGrant returns a context in which selection follows the grant.
func ContextWithGrant(ctx context.Context, grant *Grant) context.Context {
	return context.WithValue(ctx, selection.GrantKey{}, grant)
}

// GrantFrom returns the context's grant, or nil if the scopes are unknown.
// The caller must not change it.
func GrantFrom(ctx context.Context) *Grant {
	grant, _ := ctx.Value(selection.GrantKey{}).(*Grant)
	if grant == nil || grant.Unknown {
		return nil
	}
	return grant
}

// A ScopeError refuses an item that only the token's scopes hide. It has the
// item's Kind and Name, the Missing scopes, and those for a Challenge.
type ScopeError = selection.ScopeError

// ErrUnauthorized is what a handler's error wraps when the service behind it
// refuses the caller's own token. Package mcphttp then answers 401, so that the
// client gets a new token and calls again. Elsewhere it is an error like any other.
var ErrUnauthorized = dispatch.ErrUnauthorized
