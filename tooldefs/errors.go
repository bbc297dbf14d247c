package tooldefs

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/invgen/invgen/inventory"
)

// explain rewrites an error of go-github's as what went wrong and what a model
// can do about it, without the URLs and Go values of the original.
func explain(err error) error {
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok {
		return fmt.Errorf("GitHub's rate limit is used up; do not retry before %s", limit.Rate.Reset.UTC().Format(time.RFC3339))
	}
	if limit, ok := errors.AsType[*github.AbuseRateLimitError](err); ok {
		wait := max(limit.GetRetryAfter().Round(time.Second), time.Minute)
		return fmt.Errorf("GitHub is getting requests too fast; do not retry for %s", wait)
	}
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok {
		if refusal.Response.StatusCode == http.StatusUnauthorized {
			// Over HTTP this becomes a 401, on which the client renews its token.
			return fmt.Errorf("%w: %s", inventory.ErrUnauthorized, describeRefusal(refusal))
		}
		return errors.New(describeRefusal(refusal))
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fmt.Errorf("GitHub's answer is over %d MiB; ask for less", maxResponseBytes>>20)
	}
	if errors.Is(err, github.ErrPathForbidden) {
		return errors.New(`a name or path must not have "." or ".." as a part`)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("calling GitHub: %w", err)
}

func describeRefusal(refusal *github.ErrorResponse) string {
	code := refusal.Response.StatusCode
	text := fmt.Sprintf("GitHub answered %d %s", code, http.StatusText(code))
	if refusal.Message != "" && refusal.Message != http.StatusText(code) {
		text += ": " + refusal.Message
	}
	parts := []string{text}
	for _, detail := range refusal.Errors {
		if detail.Message != "" {
			parts = append(parts, detail.Message)
		} else {
			parts = append(parts, detail.Field+": "+detail.Code)
		}
	}
	switch after := refusal.Response.Header.Get("Retry-After"); {
	case code == http.StatusUnauthorized:
		parts = append(parts, "the user must supply a new token")
	case code == http.StatusNotFound:
		parts = append(parts, "it does not exist, or this token may not see it")
	case after != "":
		parts = append(parts, "do not retry for "+after+" seconds")
	}
	return strings.Join(parts, "; ")
}
