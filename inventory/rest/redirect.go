package rest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/invgen/invgen/internal/mediatype"
	"github.com/invgen/invgen/inventory"
)

const (
	maxRedirects = 10
	// maxDrainedBytes is as much of a redirect's body as is read so that its connection can be used again.
	maxDrainedBytes = 2 << 10
)

// follow sends a request, and those that its redirects lead to. An http.Client
// would pass API keys on to any host, and put the whole URL in its errors.
func (c *apiCall) follow(request *http.Request) (*http.Response, error) {
	for range maxRedirects + 1 {
		c.address = request.URL
		signed := request
		if !c.leftOrigin {
			signed = c.credentials.sign(request)
		}
		response, err := c.client.options.Transport.RoundTrip(signed)
		if err != nil {
			return nil, err
		}
		inventory.ReportStatus(request.Context(), response.StatusCode)
		target := c.location(response)
		if target == nil || !c.follows(response.StatusCode, request) || c.leavesConfinement(response.StatusCode, request, target) {
			return response, nil
		}
		_, _ = io.CopyN(io.Discard, response.Body, maxDrainedBytes) // an error costs only the connection
		response.Body.Close()
		c.redirected = true
		if request, err = c.redirect(request, target); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("the API redirected more than %d times", maxRedirects)
}

// location returns where a reply's Location header points, or nil.
func (c *apiCall) location(response *http.Response) *url.URL {
	header := response.Header.Get("Location")
	if header == "" {
		return nil
	}
	target, err := c.address.Parse(header)
	if err != nil {
		return nil
	}
	return c.credentials.unsign(target)
}

// follows says no for a write, unless the redirect is to its outcome: any other would repeat it, or lose it.
// It says the same for a read with a body, which is not sent on, and without which the read would be another.
func (c *apiCall) follows(status int, request *http.Request) bool {
	switch status {
	case http.StatusSeeOther:
		return true
	case http.StatusMovedPermanently, http.StatusFound, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		isPlainRead := !c.op.isWrite() && request.ContentLength == 0
		return isPlainRead || c.redirected
	}
	return false
}

// leavesConfinement reports whether a redirect would take the credential away from a confined
// value. An API answers /repos/acme/app with /repos/rival/app once that has been transferred.
func (c *apiCall) leavesConfinement(status int, from *http.Request, target *url.URL) bool {
	isOutcome := status == http.StatusSeeOther && c.op.isWrite()
	if isOutcome || c.leftOrigin || origin(target) != origin(from.URL) {
		return false
	}
	for _, confined := range inventory.CallFrom(from.Context()).Confined() {
		if slices.ContainsFunc(confined.Values, func(value string) bool { return loses(from.URL, target, value) }) {
			return true
		}
	}
	return false
}

// loses reports whether a value is in one URL, and not in the same place of another.
func loses(from, to *url.URL, value string) bool {
	for name, sent := range from.Query() {
		if slices.Contains(sent, value) && !slices.Equal(sent, to.Query()[name]) {
			return true
		}
	}
	at := strings.LastIndex(from.Path, value)
	if at < 0 {
		return false
	}
	restOfSegment, _, _ := strings.Cut(from.Path[at+len(value):], "/")
	return !strings.HasPrefix(to.Path+"/", from.Path[:at]+value+restOfSegment+"/")
}

// redirect returns the request that fetches a redirect's target.
func (c *apiCall) redirect(from *http.Request, target *url.URL) (*http.Request, error) {
	downgrades := from.URL.Scheme == "https" && target.Scheme != "https"
	if downgrades || !isHTTP(target) {
		return nil, fmt.Errorf("the API redirected to %s, which is not as safe a protocol", target)
	}
	c.leftOrigin = c.leftOrigin || origin(target) != origin(from.URL)
	if c.leftOrigin && c.credentials.areIn(target.String()) {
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
	next.Header.Set("User-Agent", userAgent)
	if !c.leftOrigin {
		next.Header = from.Header.Clone()
		next.Header.Del("Content-Type")
	}
	return next, nil
}

var loginPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)/(log[-_]?[io]n|sign[-_]?in|sso|authorize)($|[/.;])`)
})

// endedAtLogin reports whether redirects have led to what is probably a login
// page. A gateway sends an expired session there, and the page comes with 200.
// A read may well lead to a web page, such as a stored file, so it takes more to doubt one.
func (c *apiCall) endedAtLogin(response *http.Response) bool {
	if !c.redirected {
		return false
	}
	isPage := strings.Contains(mediatype.Essence(response.Header.Get("Content-Type")), "html")
	isLogin := loginPath().MatchString(c.address.Path)
	if c.op.isWrite() {
		return isLogin || isPage && !strings.Contains(c.op.Accept, "html")
	}
	return isPage && (isLogin || mediatype.IsJSON(c.op.Accept))
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func origin(address *url.URL) string {
	port := cmp.Or(address.Port(), defaultPorts[address.Scheme])
	return address.Scheme + "://" + strings.ToLower(address.Hostname()) + ":" + port
}

// withoutQuery returns a URL that is fit to show, since the query of a download or a login is often a signature.
func withoutQuery(address *url.URL) string {
	bare := url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path, RawPath: address.RawPath}
	return bare.String()
}
