package mcphttp

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/direct"
	"github.com/invgen/invgen/inventory/internal/wire"
)

const authenticateHeader = "WWW-Authenticate"

// A refusal is an answer that HTTP has a status of its own for.
type refusal struct {
	status    int
	challenge string
	id        jsonrpc.ID
	err       error
}

func (r *refusal) writeTo(w http.ResponseWriter) {
	if r.challenge != "" {
		w.Header().Set(authenticateHeader, r.challenge)
	}
	if r.status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	writeJSON(w, r.status, direct.AppendError(nil, r.id, r.err))
}

var errTokenRefused = &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "the token has expired or was revoked; get a new one"}

// refusalOf returns the refusal that a request's outcome calls for, or nil.
func (x *exchange) refusalOf(r *inventory.Request, err error) *refusal {
	if r.Status == inventory.StatusUnauthorized && x.handler.authenticates {
		return &refusal{http.StatusUnauthorized, `Bearer error="invalid_token"`, r.Wire.ID(), errTokenRefused}
	}
	if err == nil {
		return nil
	}
	if r.Method == protocol.Listen && errors.Is(err, wire.ErrBusy) {
		return &refusal{status: http.StatusServiceUnavailable, id: r.Wire.ID(), err: err}
	}
	//nolint:errorlint // Only the dispatcher's own error counts, not one that a handler has wrapped.
	if lacking, ok := err.(*inventory.ScopeError); ok && lacking.Challenge != nil {
		challenge := `Bearer error="insufficient_scope", scope=` + quote(strings.Join(x.handler.scopesToAsk(lacking.Challenge), " "))
		return &refusal{http.StatusForbidden, challenge, r.Wire.ID(), err}
	}
	if status := errorStatus(wire.Error(err).Code, r.Client.Protocol); status != http.StatusOK {
		return &refusal{status: status, id: r.Wire.ID(), err: err}
	}
	return nil
}

// errorStatus returns the HTTP status that the protocol gives an error.
func errorStatus(code int64, revision string) int {
	if code == mcp.CodeUnsupportedProtocolVersion {
		return http.StatusBadRequest
	}
	if revision < protocol.Stateless {
		return http.StatusOK
	}
	switch code {
	case jsonrpc.CodeMethodNotFound:
		return http.StatusNotFound
	case jsonrpc.CodeInvalidParams, mcp.CodeMissingRequiredClientCapabilities, mcp.CodeHeaderMismatch:
		return http.StatusBadRequest
	}
	return http.StatusOK
}

// completeChallenge makes a 401 or a 403 tell a client where to log in, and a 401 what to ask for.
func (x *exchange) completeChallenge(header http.Header, status int) {
	m := x.handler.metadata
	challenges := slices.Clone(header.Values(authenticateHeader))
	bearer := slices.IndexFunc(challenges, func(challenge string) bool {
		scheme, _, _ := strings.Cut(challenge, " ")
		return strings.EqualFold(scheme, "Bearer")
	})
	if bearer < 0 {
		// A 401 must have some challenge. Otherwise there is nothing to say without metadata.
		lacksOne := status == http.StatusUnauthorized && challenges == nil
		if m == nil && !lacksOne {
			return
		}
		bearer = len(challenges)
		challenges = append(challenges, "Bearer")
	}
	add := func(name, value string) {
		challenge := challenges[bearer]
		if value == "" || strings.Contains(challenge, " "+name+"=") {
			return
		}
		if strings.Contains(challenge, " ") {
			challenge += ","
		}
		challenges[bearer] = challenge + " " + name + "=" + quote(value)
	}
	if m != nil && status == http.StatusUnauthorized {
		// Nobody knows the caller yet, so names of tools do not count: they could be used to probe for hidden ones.
		var sent headers
		sent.read(x.request.Header)
		choice, _ := sent.choice(x.route, x.request.Header)
		scopes := m.scopesFor(x.selection, inventory.Choice{Within: choice.Within, Toolsets: choice.Toolsets, ReadOnly: choice.ReadOnly})
		add("scope", strings.Join(scopes, " "))
	}
	if m != nil {
		add("resource_metadata", m.url(wellKnownPath+m.prefix+x.route.suffix()))
	}
	header[http.CanonicalHeaderKey(authenticateHeader)] = challenges
}

// quote makes an HTTP quoted-string. It drops what the syntax of scopes and
// URLs forbids, and a client might take for the string's end.
func quote(text string) string {
	return `"` + strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' || r == '"' || r == '\\' {
			return -1
		}
		return r
	}, text) + `"`
}
