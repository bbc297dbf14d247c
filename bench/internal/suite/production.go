package suite

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/oidcauth"
	"github.com/invgen/invgen/inventory/otelmcp"
)

// inProduction adds limits that no request reaches, metrics, and a sampled span for each message.
func inProduction[D any](b *testing.B, builder *inventory.Builder[D], timeout time.Duration) *inventory.Builder[D] {
	var exporter spanCounter
	tracers := sdktrace.NewTracerProvider(sdktrace.WithSampler(sdktrace.AlwaysSample()), sdktrace.WithBatcher(&exporter))
	meters := sdkmetric.NewMeterProvider(sdkmetric.WithReader(sdkmetric.NewManualReader()))
	b.Cleanup(func() {
		check(b, tracers.Shutdown(context.Background()))
		if exporter.spans.Load() == 0 {
			b.Error("no span was recorded")
		}
	})
	observer := otelmcp.New(otelmcp.Options{TracerProvider: tracers, MeterProvider: meters})
	return builder.WithObserver(observer).WithLimits(inventory.Limits{Timeout: timeout, Rate: 1e9, MaxResultBytes: 1 << 20})
}

// A spanCounter is an exporter that sends nothing.
type spanCounter struct{ spans atomic.Int64 }

func (c *spanCounter) ExportSpans(_ context.Context, spans []sdktrace.ReadOnlySpan) error {
	c.spans.Add(int64(len(spans)))
	return nil
}

func (*spanCounter) Shutdown(context.Context) error { return nil }

// resource only names the server in tokens. Nothing dials it.
const resource = "http://localhost"

var signingKey = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) })

// oidcLogin starts an issuer on loopback, which signs one token as most do, with RS256.
func oidcLogin(b *testing.B, scopes []string) login {
	private, err := signingKey()
	check(b, err)
	key := jose.JSONWebKey{KeyID: "only", Key: private}

	mux := http.NewServeMux()
	issuer := httptest.NewServer(mux)
	b.Cleanup(issuer.Close)
	for path, document := range map[string]any{
		"/.well-known/openid-configuration": map[string]string{"issuer": issuer.URL, "jwks_uri": issuer.URL + "/keys"},
		"/keys":                             jose.JSONWebKeySet{Keys: []jose.JSONWebKey{key.Public()}},
	} {
		encoded, err := json.Marshal(document)
		check(b, err)
		mux.Handle(path, constant(encoded))
	}
	auth, err := oidcauth.New(b.Context(), oidcauth.Options{Issuer: issuer.URL, Resource: resource})
	check(b, err)

	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: key}, new(jose.SignerOptions).WithType("at+jwt"))
	check(b, err)
	token, err := jwt.Signed(signer).Claims(map[string]any{
		"iss": issuer.URL, "aud": resource, "sub": "caller", "exp": time.Now().Add(time.Hour).Unix(), "scope": strings.Join(scopes, " "),
	}).Serialize()
	check(b, err)
	return login{auth, "Bearer " + token}
}
