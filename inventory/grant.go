package inventory

import "context"

// A Grant is the known scopes of the token behind one request. It hides items
// that the token cannot use, as a convenience: the API behind the server is
// expected to enforce the scopes itself. Scopes that are a security boundary
// come from the SDK's auth.TokenInfo instead.
type Grant struct {
	Scopes []string
	// Upgradable is set if the client can get a token with more scopes when it
	// is challenged, as with OAuth.
	Upgradable bool
}

type grantKey struct{}

// ContextWithGrant returns a context in which selection follows the grant.
// Without one the scopes are unknown, and hide nothing.
func ContextWithGrant(ctx context.Context, grant *Grant) context.Context {
	return context.WithValue(ctx, grantKey{}, grant)
}

// GrantFrom returns the context's grant, or nil if the scopes are unknown.
// The caller must not change it.
func GrantFrom(ctx context.Context) *Grant {
	grant, _ := ctx.Value(grantKey{}).(*Grant)
	return grant
}
