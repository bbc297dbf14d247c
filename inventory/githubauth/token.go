package githubauth

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
)

// maxTokenBytes is several times the longest token that GitHub issues.
const maxTokenBytes = 4096

// The reasons for which a caller is turned away. None quotes the token.
var (
	ErrNoToken      = errors.New("no GitHub token was given")
	ErrUnknownToken = errors.New("the token is not a GitHub access token of any known form")
	ErrRefusedToken = errors.New("GitHub refused the token: it is wrong, expired or revoked")
)

// A Token is a GitHub access token. Printed, logged or marshalled, it shows
// only a placeholder.
type Token struct {
	// A pointer, because fmt calls no method on a Token in an unexported
	// field, and would print a string's text.
	secret *string
}

// ParseToken checks the form of a token, ignoring white space around it. It
// fails with [ErrNoToken] or [ErrUnknownToken], and does not ask GitHub.
func ParseToken(text string) (Token, error) {
	secret := strings.TrimSpace(text)
	switch {
	case secret == "":
		return Token{}, ErrNoToken
	case len(secret) > maxTokenBytes, kindOf(secret) == unknown, !tokenBytes.spells(secret):
		return Token{}, ErrUnknownToken
	}
	return Token{&secret}, nil
}

// parseAuthorization reads the lines of an Authorization header.
func parseAuthorization(lines []string) (Token, error) {
	if len(lines) == 0 {
		return Token{}, ErrNoToken
	}
	if len(lines) > 1 {
		// A proxy in front of us may have believed a different line.
		return Token{}, ErrUnknownToken
	}
	text := strings.TrimSpace(lines[0])
	for _, scheme := range [...]string{"bearer", "token"} {
		n := len(scheme)
		if len(text) < n || !strings.EqualFold(text[:n], scheme) {
			continue
		}
		if len(text) == n || text[n] == ' ' || text[n] == '\t' {
			return ParseToken(text[n:])
		}
	}
	return ParseToken(text)
}

// Secret returns the token's text, to be sent to GitHub and nowhere else.
func (t Token) Secret() string {
	if t.secret == nil {
		return ""
	}
	return *t.secret
}

const redacted = "[redacted]"

// String returns a placeholder.
func (Token) String() string { return redacted }

// Format writes a placeholder, whatever the verb.
func (Token) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, redacted) }

// LogValue returns a placeholder.
func (Token) LogValue() slog.Value { return slog.StringValue(redacted) }

// MarshalText returns a placeholder.
func (Token) MarshalText() ([]byte, error) { return []byte(redacted), nil }

type tokenKey struct{}

// ContextWithToken returns a context whose handlers act with the token. It
// looks up no scopes; [Auth.Authenticate] does both.
func ContextWithToken(ctx context.Context, token Token) context.Context {
	return context.WithValue(ctx, tokenKey{}, token)
}

// TokenFrom returns the caller's token, and whether the context has one.
func TokenFrom(ctx context.Context) (Token, bool) {
	token, _ := ctx.Value(tokenKey{}).(Token)
	return token, token.secret != nil
}

// A kind says how a token's permissions are expressed.
type kind int

const (
	unknown  kind = iota
	classic       // scopes that only its owner can change
	oauth         // scopes that a client can ask to extend
	unscoped      // permissions that no header reports
)

var prefixes = [...]struct {
	text string
	kind kind
}{
	{"ghp_", classic},
	{"gho_", oauth},
	{"github_pat_", unscoped},
	{"ghu_", unscoped},
	{"ghs_", unscoped},
}

func kindOf(secret string) kind {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(secret, prefix.text); ok && rest != "" {
			return prefix.kind
		}
	}
	if len(secret) == 40 && hexDigits.spells(secret) {
		return classic
	}
	return unknown
}

// An alphabet says which bytes some text may have.
type alphabet [256]bool

func alphabetOf(characters string) *alphabet {
	var a alphabet
	for _, c := range []byte(characters) {
		a[c] = true
	}
	return &a
}

func (a *alphabet) spells(text string) bool {
	for _, c := range []byte(text) {
		if !a[c] {
			return false
		}
	}
	return true
}

var (
	hexDigits = alphabetOf("0123456789abcdefABCDEF")
	// tokenBytes are those of RFC 6750, since GitHub promises nothing about the text after the prefix.
	tokenBytes = alphabetOf("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.~+/=")
)
