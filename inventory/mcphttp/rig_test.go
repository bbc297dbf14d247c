package mcphttp_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/defs"
	"github.com/invgen/invgen/inventory/internal/testcatalog/generated"
	"github.com/invgen/invgen/inventory/mcphttp"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

const (
	oldProtocol  = mcptest.OldProtocol
	newProtocol  = mcptest.NewProtocol
	defaultTools = "browse echo read_note search write_note"
)

// A site is a handler with the store behind it.
type site struct {
	http.Handler
	store *defs.Store
}

func newSite(config inventory.Config, opts mcphttp.Options) *site {
	return siteOf(generated.NewBuilder().WithConfig(config), opts)
}

func siteOf(b *inventory.Builder[generated.Deps], opts mcphttp.Options) *site {
	if opts.Auth == nil {
		opts.Auth = mcphttp.NoAuth
	}
	store := &defs.Store{Started: make(chan struct{}), Cancelled: make(chan struct{})}
	inv := mcptest.Must(b.WithLogger(new(mcptest.Log).Logger()).Build())
	return &site{mcptest.Must(mcphttp.NewHandler(inv, generated.Deps{Store: store}, opts)), store}
}

// everyWay runs a test on both protocols, with the direct path on and off.
func everyWay(t *testing.T, opts mcphttp.Options, test func(t *testing.T, version string, opts mcphttp.Options)) {
	for _, version := range []string{oldProtocol, newProtocol} {
		for path, middleware := range map[string][]mcp.Middleware{"direct": nil, "sdk": mcptest.ThroughSDK} {
			opts.SDKMiddleware = middleware
			t.Run(version+"/"+path, func(t *testing.T) { test(t, version, opts) })
		}
	}
}

type (
	request  = mcptest.Request
	response = mcptest.Response
)

var rpc, list, call = mcptest.RPC, mcptest.ListTools, mcptest.CallTool

// verified accepts a token that is a comma-separated list of its own scopes.
var verified = mcphttp.Bearer(func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
	if token == "forged" {
		return nil, auth.ErrInvalidToken
	}
	return &auth.TokenInfo{Scopes: strings.Split(token, ","), Expiration: time.Now().Add(time.Hour)}, nil
}, nil)

// granted takes scopes that are no boundary from the header X-Scopes.
var granted = mcphttp.AuthFunc(func(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scopes, known := r.Header["X-Scopes"]
		next.ServeHTTP(w, r.WithContext(inventory.ContextWithGrant(r.Context(), &inventory.Grant{Scopes: scopes, Unknown: !known})))
	})
})
