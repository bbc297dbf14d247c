package githubauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/invgen/invgen/inventory"
)

const maxRedirects = 3

// A prober asks GitHub for the scopes of tokens.
type prober struct {
	root    string
	client  *http.Client
	timeout time.Duration
	// turns keeps a flood of made-up tokens from opening a connection each.
	turns *semaphore.Weighted
}

// probe returns the token's scopes, or nil if GitHub does not state them.
func (p prober) probe(ctx context.Context, token Token) (*inventory.Grant, error) {
	ctx, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	if err := p.turns.Acquire(ctx, 1); err != nil {
		return nil, fmt.Errorf("waiting behind other lookups: %w", err)
	}
	defer p.turns.Release(1)

	req, err := http.NewRequestWithContext(ctx, http.MethodHead, p.root, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+token.Secret())
	req.Header.Set("Accept", "application/vnd.github+json")
	req.Header.Set("User-Agent", "invgen")
	resp, err := p.client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()

	if resp.StatusCode == http.StatusUnauthorized {
		return nil, ErrRefusedToken
	}
	if resp.StatusCode/100 != 2 {
		return nil, &statusError{code: resp.StatusCode, wait: requestedWait(resp)}
	}
	lines := resp.Header.Values("X-OAuth-Scopes")
	if len(lines) == 0 {
		return nil, nil
	}
	return &inventory.Grant{
		Scopes:     strings.Fields(strings.ReplaceAll(strings.Join(lines, " "), ",", " ")),
		Upgradable: kindOf(token.Secret()) == oauth,
	}, nil
}

// stayOnOrigin is stricter than net/http, which sends the Authorization header
// on to subdomains, other ports and plain http.
func stayOnOrigin(req *http.Request, via []*http.Request) error {
	if from := via[0].URL; req.URL.Scheme != from.Scheme || !strings.EqualFold(req.URL.Host, from.Host) {
		return errors.New("refused a redirect to another origin")
	}
	if len(via) > maxRedirects {
		return errors.New("too many redirects")
	}
	return nil
}

// A statusError is an answer that says nothing of the token's scopes.
type statusError struct {
	code int
	wait time.Duration // how long GitHub asks to be left alone
}

func (e *statusError) Error() string {
	return fmt.Sprintf("GitHub answered %d %s", e.code, http.StatusText(e.code))
}

// requestedWait returns the longest wait that the response asks for.
func requestedWait(resp *http.Response) time.Duration {
	// GitHub's times are read on GitHub's clock, which may differ from ours.
	now, err := http.ParseTime(resp.Header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	var wait time.Duration
	after := resp.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(after, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		wait = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(after); err == nil {
		wait = date.Sub(now)
	}
	// Every response has a reset time, but it binds only when nothing is left.
	if resp.Header.Get("X-RateLimit-Remaining") == "0" {
		if reset, err := strconv.ParseInt(resp.Header.Get("X-RateLimit-Reset"), 10, 64); err == nil {
			wait = max(wait, time.Unix(reset, 0).Sub(now))
		}
	}
	isLimit := resp.StatusCode == http.StatusForbidden || resp.StatusCode == http.StatusTooManyRequests
	if isLimit && wait <= 0 {
		return time.Minute // GitHub's rule for a limit that names no time
	}
	return wait
}
