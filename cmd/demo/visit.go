package main

import (
	"context"
	"net/http"
	"net/http/httptest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/generated"
	"github.com/invgen/invgen/internal/testrig/fakegithub"
	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/githubauth"
	"github.com/invgen/invgen/inventory/mcphttp"
	"github.com/invgen/invgen/tooldefs"
)

type builder = inventory.Builder[generated.Deps]

// token is valid only at the stand-in.
const token = "ghp_demo"

// visit serves an offer, and connects to it with a token that has some scopes.
func visit(ctx context.Context, offer *builder, scopes []string, use func(*mcp.ClientSession) error) error {
	fake := fakegithub.New()
	fake.AddToken(token, scopes...)
	github := httptest.NewServer(fake)
	defer github.Close()

	handler, err := newHandler(offer, github.URL)
	if err != nil {
		return err
	}
	server := httptest.NewServer(handler)
	defer server.Close()

	client := mcp.NewClient(&mcp.Implementation{Name: "demo", Version: "1"}, nil)
	session, err := client.Connect(ctx, &mcp.StreamableClientTransport{
		Endpoint:   server.URL,
		HTTPClient: &http.Client{Transport: withToken{server.Client().Transport}},
	}, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	return use(session)
}

func newHandler(offer *builder, githubHost string) (http.Handler, error) {
	inv, err := offer.Build()
	if err != nil {
		return nil, err
	}
	auth, err := githubauth.New(githubauth.Options{Host: githubHost})
	if err != nil {
		return nil, err
	}
	gh, err := tooldefs.NewGitHub(auth.APIRoot(), nil)
	if err != nil {
		return nil, err
	}
	return mcphttp.NewHandler(inv, generated.Deps{GitHub: gh}, mcphttp.Options{Auth: auth})
}

// withToken sends the token with each request.
type withToken struct{ next http.RoundTripper }

func (t withToken) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+token)
	return t.next.RoundTrip(req)
}
