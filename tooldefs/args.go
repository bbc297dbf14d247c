package tooldefs

import (
	"net/url"
	"strings"
)

// RepoRef names a repository.
type RepoRef struct {
	// The user or organization that owns the repository.
	Owner string `json:"owner" pattern:"^[A-Za-z0-9_-]+$" maxLength:"100"`
	// The repository's name, without its owner.
	Repo string `json:"repo" pattern:"^[.]*[A-Za-z0-9_-][A-Za-z0-9._-]*$" maxLength:"100"`
}

// segments returns the owner and the name, escaped for a URL's path.
func (r RepoRef) segments() (owner, repo string) {
	return segment(r.Owner), segment(r.Repo)
}

// StateFilter chooses issues or pull requests by state.
//
//inv:enum
type StateFilter string

// The states to choose by.
const (
	StateOpen   StateFilter = "open"
	StateClosed StateFilter = "closed"
	StateAll    StateFilter = "all"
)

// segment escapes text as one segment of a URL's path.
func segment(text string) string {
	if text == "." {
		// Left as it is, it would vanish from the URL before callerTransport could refuse it.
		return "%2E"
	}
	return url.PathEscape(text)
}

// escapePath escapes a file's path for a URL, keeping the slashes within it.
func escapePath(path string) string {
	return strings.Join(convert(strings.Split(strings.Trim(path, "/"), "/"), segment), "/")
}

// optional returns nil for the zero value, which leaves it out of a request.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
