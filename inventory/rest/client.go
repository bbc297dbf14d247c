package rest

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Client calls one API. It is safe for concurrent use, and is meant to last as
// long as the server, since it holds the open connections and the tokens.
type Client struct {
	options Options
	// tokens is nil unless the client gets its tokens from an issuer.
	tokens     *tokenCache
	companions companions
	// validators are the headers of a reply that some operation takes back as a condition.
	validators []string
	// bodySchemas holds the *schema.Node of a tool's body, by the text of its input schema.
	bodySchemas sync.Map
}

// NewClient is like [API.NewClient], for operations that are written by hand.
// It cannot tell whether any of them takes the credentials that the options set.
func NewClient(options Options) (*Client, error) {
	return cmp.Or(options.api, &API{Title: "the API"}).NewClient(options)
}

// NewClient returns a client that follows the options. It is an error if they
// contradict one another, or set a credential that no operation would send.
func (a *API) NewClient(options Options) (*Client, error) {
	options.api = a
	options.BaseURL = strings.TrimSpace(options.BaseURL)
	options.Token = strings.TrimSpace(options.Token)
	if err := cmp.Or(options.check(), options.checkAllAreSent()); err != nil {
		return nil, err
	}
	options.MaxReplyBytes = cmp.Or(options.MaxReplyBytes, DefaultMaxReplyBytes)
	if options.Transport == nil {
		options.Transport = newTransport()
	}
	c := &Client{options: options, companions: options.findCompanions()}
	if options.ClientID != "" {
		c.tokens = newTokenCache(&c.options)
	}
	if a.takesHeader("If-Match") {
		c.validators = append(c.validators, "ETag")
	}
	if a.takesHeader("If-Unmodified-Since") {
		c.validators = append(c.validators, "Last-Modified")
	}
	return c, nil
}

// maxIdleConnections is as many calls as a server runs at once by default.
const maxIdleConnections = 1024

// newTransport raises net/http's limit of two idle connections to a host. With
// that, nearly every call of a burst opens a connection of its own, and closes it.
func newTransport() http.RoundTripper {
	usual, ok := http.DefaultTransport.(*http.Transport)
	if !ok { // the program has put its own there
		return http.DefaultTransport
	}
	transport := usual.Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = maxIdleConnections, maxIdleConnections
	return transport
}

// Call sends an operation's request, and returns the reply as a tool's result.
// The first content is the body alone. A second, if there is one, is text with
// the headers that the next call may need. A reply whose status is not a
// success is a [*StatusError].
//
// The arguments are a value that encoding/json writes as an object. While the
// operation's own tool is being called, the request also gets what Go values
// cannot hold: exact numbers, the caller's order of members, and each null in a body.
// Those are matched by name, and in a list by position.
func (c *Client) Call(ctx context.Context, op *Operation, arguments any) (*mcp.CallToolResult, error) {
	ctx, cancel := c.withTimeout(ctx)
	defer cancel()

	server := cmp.Or(c.options.BaseURL, op.Server)
	if _, err := parseEndpoint(server); err != nil {
		return nil, fmt.Errorf("the API's document gives no full URL for its server; this MCP server must be started with a base URL (--%s)",
			c.options.api.Flag("base-url"))
	}
	values, err := c.readArguments(ctx, op, arguments)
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
	call := apiCall{client: c, op: op, credentials: credentials, cancel: cancel}
	return call.run(request)
}

func (c *Client) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, hasDeadline := ctx.Deadline(); hasDeadline && c.options.Timeout == 0 {
		return context.WithCancel(ctx)
	}
	timeout := cmp.Or(c.options.Timeout, DefaultTimeout)
	return context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the API did not answer within %s", timeout))
}
