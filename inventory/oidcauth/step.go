package oidcauth

import (
	"context"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
)

// A step is the middleware's handler. It is an mcphttp.Admitter.
type step struct {
	// Handler is the SDK's check of a bearer token, with next behind it.
	http.Handler
	auth *Auth
	next http.Handler
}

func (s step) Next() http.Handler { return s.next }

// Admit lets in a token that has been verified before, if it is good for every route.
func (s step) Admit(r *http.Request) (_ context.Context, admitted bool) {
	text, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !isBearer {
		return nil, false
	}
	token, _ := s.auth.remembered(r.Context(), digestOf(text))
	if token == nil || !s.auth.isForEveryRoute(token) {
		return nil, false
	}
	return context.WithValue(r.Context(), tokenInfoKey, token.info()), true
}

// tokenInfoKey is the context key of the SDK's TokenInfo. The SDK has a function
// to get that, but none to set it, so the key is taken from the one that gets it.
var tokenInfoKey = func() any {
	var asked keyRecorder
	auth.TokenInfoFromContext(&asked)
	return asked.key
}()

// A keyRecorder is a context that has no values, and notes which one it is asked for.
type keyRecorder struct {
	context.Context
	key any
}

func (r *keyRecorder) Value(key any) any {
	r.key = key
	return nil
}
