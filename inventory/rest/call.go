package rest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/mediatype"
	"github.com/invgen/invgen/inventory"
)

// An apiCall is one call of an operation: its request, those that redirects
// lead to, and the last reply.
type apiCall struct {
	client      *Client
	op          *Operation
	credentials credentials
	// cancel ends the requests' context.
	cancel context.CancelFunc
	// leftOrigin is set once a redirect has led to another origin. The way back is that origin's choice, so it stays set.
	leftOrigin bool
	// redirected is set once a redirect has been followed. After a write, the requests from then on only fetch its outcome.
	redirected bool
	// address is that of the latest request, without a credential.
	address *url.URL
}

// mayHaveRun ends the error of a write whose outcome is unknown. A model that is told only of a failure tries again.
const mayHaveRun = "The API may have carried the request out; check before you repeat it."

func (c *apiCall) run(request *http.Request) (*mcp.CallToolResult, error) {
	ctx := request.Context()
	inventory.TraceHeaders(ctx, request.Header)
	response, err := c.follow(request)
	if err != nil {
		return nil, c.failure(ctx, err, mayHaveRun)
	}
	defer response.Body.Close()
	if !isSuccess(response.StatusCode) {
		return nil, c.refusal(ctx, response)
	}
	if c.endedAtLogin(response) {
		err := fmt.Errorf("the API redirected to %s, which looks like a login page and not like its answer", withoutQuery(c.address))
		return nil, c.failure(ctx, err, mayHaveRun)
	}
	buffer := replyBuffers.Get().(*bytes.Buffer)
	defer replyBuffers.Put(buffer)
	if mediatype.Essence(response.Header.Get("Content-Type")) == eventStream {
		return c.events(ctx, response, buffer)
	}
	body, err := c.readBody(response, buffer)
	if err != nil {
		return nil, c.failure(ctx, err, "The API answered "+statusLine(response.StatusCode)+", so do not repeat the request.")
	}
	return c.result(response, body), nil
}

func isSuccess(status int) bool { return status/100 == 2 || status == http.StatusNotModified }

// replyBuffers lends the space to read a reply in, since its result is a copy.
var replyBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// readBody returns what it has read even with an error.
func (c *apiCall) readBody(response *http.Response, buffer *bytes.Buffer) ([]byte, error) {
	limit := c.client.options.MaxReplyBytes
	buffer.Reset()
	_, err := buffer.ReadFrom(http.MaxBytesReader(nil, response.Body, limit))
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		err = fmt.Errorf("the reply is larger than the limit of %d bytes; ask for less", limit)
	}
	return buffer.Bytes(), err
}

// failure words an error that is not the API's answer. The advice is for a write.
// It wraps nothing but the context's error, since any other may quote the credential.
func (c *apiCall) failure(ctx context.Context, err error, advice string) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	err = cmp.Or(context.Cause(ctx), err)
	message := fmt.Sprintf("%s %s: %v", c.op.Method, c.op.Path, err)
	if c.op.isWrite() {
		message += ". " + advice
	}
	return errors.New(c.credentials.redact(message))
}

// refusal returns the error for a reply that is not a success.
func (c *apiCall) refusal(ctx context.Context, response *http.Response) error {
	err := c.statusError(response)
	switch {
	case c.op.isWrite() && c.redirected:
		// The bare status would pass for the write's own, and after a 401 a client sends the call again.
		return fmt.Errorf("the API answered %s. %s When asked for the outcome, %w", statusLine(http.StatusSeeOther), mayHaveRun, err)
	case c.op.isWrite() && leavesOutcomeOpen(response.StatusCode):
		return fmt.Errorf("%w\n%s", err, mayHaveRun)
	case response.StatusCode != http.StatusUnauthorized || len(c.op.Security) == 0 || c.leftOrigin:
	case c.client.tokens != nil:
		c.client.tokens.forget(ctx, c.credentials)
	case c.client.options.Credential != nil && callsTokenInvalid(response.Header):
		return fmt.Errorf("%w: %w", inventory.ErrUnauthorized, err)
	}
	return err
}

// leavesOutcomeOpen reports whether a write may have run in spite of a status.
// Many servers answer a form that they took with 302, and a gateway answers 502,
// 503 or 504 when it has lost the reply of the server behind it.
func leavesOutcomeOpen(status int) bool {
	switch status {
	case http.StatusTemporaryRedirect, http.StatusPermanentRedirect, http.StatusNotImplemented:
		return false
	}
	return status/100 == 3 || status/100 == 5
}

var invalidToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\berror\s*=\s*"?invalid_token\b`)
})

// callsTokenInvalid tells a token that has expired from one that is good, but
// not for this operation. Many APIs answer 401 to both, and a new login helps only the first.
func callsTokenInvalid(header http.Header) bool {
	return invalidToken().MatchString(strings.Join(header.Values("WWW-Authenticate"), ","))
}
