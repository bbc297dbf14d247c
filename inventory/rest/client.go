package rest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The limits of a [Client] whose options set none.
const (
	DefaultTimeout       = time.Minute
	DefaultMaxReplyBytes = 8 << 20
)

// Options configures a [Client]. The zero value calls the document's servers without a credential.
type Options struct {
	// BaseURL replaces every server URL of the document, path and all.
	BaseURL string
	// Token is the server's own credential: a bearer token, an API key, or
	// user:password for basic authentication.
	Token string
	// SchemeTokens holds the server's credentials for single security schemes,
	// by the document's names. Use it to choose among schemes, or where an
	// operation needs two at once. An empty value counts as absent.
	SchemeTokens map[string]string
	// Credential returns the credential of the caller behind a call. It takes the
	// place of Token, so the two cannot both be set. If it returns an error,
	// nothing is sent. If the API answers 401, the call's error wraps
	// inventory.ErrUnauthorized.
	Credential func(context.Context) (string, error)
	// Timeout bounds a call, with its redirects and the reading of its reply.
	Timeout time.Duration
	// MaxReplyBytes bounds a reply's body, after decompression.
	MaxReplyBytes int64
	// Transport sends the requests. If it is nil, [http.DefaultTransport] does.
	Transport http.RoundTripper
}

// A Client calls one API. It is safe for concurrent use.
type Client struct {
	options Options
	// bodySchemas holds the *schema.Node of a tool's body, by the text of its input schema.
	bodySchemas sync.Map
}

// NewClient checks the options, and returns a client that follows them.
func NewClient(options Options) (*Client, error) {
	options.BaseURL = strings.TrimSpace(options.BaseURL)
	if options.BaseURL != "" {
		if err := checkBaseURL(options.BaseURL); err != nil {
			return nil, err
		}
	}
	if options.Token != "" && options.Credential != nil {
		return nil, errors.New("set either Token or Credential: a caller with no credential must not borrow the server's")
	}
	if options.Timeout < 0 || options.MaxReplyBytes < 0 {
		return nil, errors.New("neither Timeout nor MaxReplyBytes can be negative")
	}
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	options.MaxReplyBytes = cmp.Or(options.MaxReplyBytes, DefaultMaxReplyBytes)
	if options.Transport == nil {
		options.Transport = http.DefaultTransport
	}
	return &Client{options: options}, nil
}

// checkBaseURL never quotes the URL, which may hold a credential.
func checkBaseURL(text string) error {
	address, err := url.Parse(text)
	switch {
	case err != nil || !isHTTP(address):
		return errors.New("the base URL must be like https://api.example.com/v1")
	case address.User != nil:
		return errors.New("the base URL cannot hold a user or a password; give them as the token")
	case strings.ContainsAny(text, "?#"):
		return errors.New("the base URL cannot have a query or a fragment")
	}
	return nil
}

func isHTTP(address *url.URL) bool {
	knownScheme := address.Scheme == "http" || address.Scheme == "https"
	return knownScheme && address.Host != ""
}

// Call sends an operation's request, and returns the reply as a tool's result.
// A reply whose status is not a success is a [*StatusError].
//
// The arguments are a value that encoding/json writes as an object. While the
// operation's own tool is being called, the request also gets what Go values
// cannot hold: exact numbers, the caller's order of members, and each null in a body.
func (c *Client) Call(ctx context.Context, op *Operation, arguments any) (*mcp.CallToolResult, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.options.Timeout, fmt.Errorf("the API did not answer within %s", c.options.Timeout))
	defer cancel()

	server := cmp.Or(c.options.BaseURL, op.Server)
	if checkBaseURL(server) != nil {
		return nil, errors.New("the API's document gives no full URL for its server; this MCP server must be started with a base URL")
	}
	values, err := c.argumentValues(ctx, op, arguments)
	if err != nil {
		return nil, err
	}
	request, err := newRequest(ctx, server, op, values)
	if err != nil {
		return nil, err
	}
	credentials, err := c.credentials(ctx, op.Security)
	if err != nil {
		return nil, err
	}
	exchange := exchange{options: &c.options, op: op, credentials: credentials}
	return exchange.run(request)
}
