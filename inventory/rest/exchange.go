package rest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
)

const maxRedirects = 10

// An exchange is one call's requests and their last reply.
type exchange struct {
	options     *Options
	op          *Operation
	credentials credentials
	// away is set once a redirect has led to another origin. The way back is that origin's choice, so it stays set.
	away bool
	// redirected is set once a redirect has been followed. After a write, the requests from then on only fetch its outcome.
	redirected bool
	// address is that of the latest request, without a credential.
	address *url.URL
}

func (e *exchange) run(request *http.Request) (*mcp.CallToolResult, error) {
	response, err := e.follow(request)
	if err != nil {
		return nil, e.failure(request.Context(), err, "The API may have carried the request out; check before you repeat it.")
	}
	defer response.Body.Close()
	if !isSuccess(response.StatusCode) {
		return nil, e.refusal(response)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, e.options.MaxReplyBytes+1))
	if int64(len(body)) > e.options.MaxReplyBytes {
		err = fmt.Errorf("the reply is larger than the limit of %d bytes; ask for less", e.options.MaxReplyBytes)
	}
	if err != nil {
		return nil, e.failure(request.Context(), err, "The API answered "+statusLine(response.StatusCode)+", so do not repeat the request.")
	}
	return e.result(response, asUTF8(response.Header, body)), nil
}

func isSuccess(status int) bool { return status/100 == 2 || status == http.StatusNotModified }

// follow sends a request, and those that its redirects lead to. An http.Client
// would pass API keys on to any host, and put the whole URL in its errors.
func (e *exchange) follow(request *http.Request) (*http.Response, error) {
	for range maxRedirects + 1 {
		e.address = request.URL
		signed := request
		if !e.away {
			signed = e.credentials.sign(request)
		}
		response, err := e.options.Transport.RoundTrip(signed)
		if err != nil {
			return nil, err
		}
		target := e.location(response)
		if target == nil || !e.follows(response.StatusCode, request) {
			return response, nil
		}
		response.Body.Close()
		e.redirected = true
		if request, err = e.redirect(request, target); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("the API redirected more than %d times", maxRedirects)
}

// location returns where a reply's Location header points, or nil.
func (e *exchange) location(response *http.Response) *url.URL {
	header := response.Header.Get("Location")
	target, err := e.address.Parse(header)
	if header == "" || err != nil {
		return nil
	}
	return e.credentials.unsign(target)
}

// follows says no for a write, unless the redirect is to its outcome: any other would repeat it, or lose it.
// It says the same for a read with a body, which is not sent on, and without which the read would be another.
func (e *exchange) follows(status int, request *http.Request) bool {
	switch status {
	case http.StatusSeeOther:
		return true
	case http.StatusMovedPermanently, http.StatusFound, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		isPlainRead := !e.op.isWrite() && request.ContentLength == 0
		return isPlainRead || e.redirected
	}
	return false
}

func (e *exchange) redirect(from *http.Request, target *url.URL) (*http.Request, error) {
	downgrades := from.URL.Scheme == "https" && target.Scheme != "https"
	if downgrades || !isHTTP(target) {
		return nil, fmt.Errorf("the API redirected to %s, which is not as safe a protocol", target)
	}
	e.away = e.away || origin(target) != origin(from.URL)
	if e.away && e.credentials.redact(target.String()) != target.String() {
		return nil, fmt.Errorf("the API redirected to %s, which would take the credential to another origin", target)
	}
	method := from.Method
	if !readsOnly(method) {
		method = http.MethodGet
	}
	next, err := http.NewRequestWithContext(from.Context(), method, target.String(), nil)
	if err != nil {
		return nil, err
	}
	if !e.away {
		next.Header = from.Header.Clone()
		next.Header.Del("Content-Type")
	}
	return next, nil
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func origin(address *url.URL) string {
	port := cmp.Or(address.Port(), defaultPorts[address.Scheme])
	return address.Scheme + "://" + strings.ToLower(address.Hostname()) + ":" + port
}

// failure words an error that is not the API's answer. The advice is for a write.
// It wraps nothing but the context's error, since any other may quote the credential.
func (e *exchange) failure(ctx context.Context, err error, advice string) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	err = cmp.Or(context.Cause(ctx), err)
	message := fmt.Sprintf("%s %s: %v", e.op.Method, e.op.Path, err)
	if e.op.isWrite() {
		message += ". " + advice
	}
	return errors.New(e.credentials.redact(message))
}

// refusal returns the error for a reply that is not a success.
func (e *exchange) refusal(response *http.Response) error {
	err := e.statusError(response)
	if e.op.isWrite() && e.redirected {
		// The bare status would pass for the write's own, and after a 401 a client sends the call again.
		return fmt.Errorf("the API took the request and answered %s; check before you repeat it. When asked for the outcome, %w",
			statusLine(http.StatusSeeOther), err)
	}
	isCallers := e.options.Credential != nil && len(e.op.Security) > 0 && !e.away
	if isCallers && response.StatusCode == http.StatusUnauthorized {
		return fmt.Errorf("%w: %w", inventory.ErrUnauthorized, err)
	}
	return err
}
