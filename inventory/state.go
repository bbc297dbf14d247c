package inventory

// A request that asks for input gives the client a state to send back with the
// answers. The protocol says that a server must not trust that state, so every
// one that leaves is signed, a handler's own too:
//
//	invgen.2.PAYLOAD.SIGNATURE
//
// The payload is tied to one request, so that the yes to "delete A" cannot be
// sent back with "delete B". It is not encrypted: the client can read it.

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/decode"
	"github.com/invgen/invgen/inventory/internal/wire"
)

const (
	statePrefix = "invgen.2."
	// stateLifetime is how long the user has to answer, and how long that answer holds.
	stateLifetime = 15 * time.Minute
	// minStateKeyBytes is the size of the hash, which RFC 2104 asks of a key.
	minStateKeyBytes = sha256.Size
)

// processKey signs for every inventory that has no key of its own, so that a
// question outlives a reload.
var processKey = sync.OnceValue(func() []byte { return []byte(rand.Text() + rand.Text()) })

// A statePayload is what one round leaves for the next.
type statePayload struct {
	// Request is the [Request.fingerprint] of the request that it belongs to.
	Request  []byte    `json:"request"`
	Expires  int64     `json:"expires"`
	Dialogue *dialogue `json:"dialogue,omitempty"`
	// Own is the handler's own state, which need not be UTF-8.
	Own []byte `json:"own,omitempty"`
}

// input is what a handler gets of a client's answers.
type input struct {
	responses mcp.InputResponseMap
	state     string
}

// resume takes up what the round before left in the request state. A state that
// has expired, or is another request's, is dropped with its answers, so the user
// is asked again. One that this server did not sign is an error.
func (c *round) resume() error {
	r := c.request
	if r.RequestState == "" {
		c.input.responses = r.InputResponses
		return nil
	}
	payload, err := r.Selection.openState(r.RequestState)
	if err != nil {
		return err
	}
	if time.Now().Unix() > payload.Expires || !bytes.Equal(payload.Request, r.fingerprint()) {
		return nil
	}
	c.input = input{r.InputResponses, string(payload.Own)}
	c.dialogue = payload.Dialogue
	if d := c.dialogue; d != nil && d.Pending != "" {
		d.record(r.InputResponses[d.Pending])
		c.input.responses = nil // they were for Ask, not for the handler
	}
	return nil
}

// record takes the response to the pending question, if that is an answer of the user's.
func (d *dialogue) record(response mcp.InputResponse) {
	if answer, ok := response.(*mcp.ElicitResult); ok {
		if d.Answers == nil {
			d.Answers = map[string]*mcp.ElicitResult{}
		}
		d.Answers[d.Pending] = answer
	}
	d.Pending = ""
}

// suspend puts the signed state into a sealed result that asks for another round.
func (c *round) suspend(result mcp.Result) error {
	r := c.request
	if !wire.Asks(result) {
		return nil
	}
	if r.outer != nil {
		return r.errAsksInsideView()
	}
	_, own := wire.Questions(result)
	if own == "" && c.dialogue == nil {
		return nil
	}
	state := r.Selection.signState(&statePayload{
		Request:  r.fingerprint(),
		Expires:  time.Now().Add(stateLifetime).Unix(),
		Dialogue: c.dialogue,
		Own:      []byte(own),
	})
	switch result := result.(type) {
	case *mcp.CallToolResult:
		result.RequestState = state
	case *mcp.GetPromptResult:
		result.RequestState = state
	case *mcp.ReadResourceResult:
		result.RequestState = state
	}
	return nil
}

// fingerprint identifies a request and its caller, however a client spaces and orders the arguments.
func (r *Request) fingerprint() []byte {
	name := r.item().Name
	if r.Method == protocol.ReadResource {
		name = r.Name
	}
	arguments := jsontext.Value(decode.OrEmpty(r.Arguments)).Clone()
	_ = arguments.Format(jsontext.ReorderRawObjects(true), jsontext.PreserveRawStrings(false)) // bad JSON stays as it is
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %s", r.caller.subject(), r.Method, name, r.PromptArguments, arguments))
	return sum[:]
}

func (s *settings) signState(payload *statePayload) string {
	encoded, _ := json.Marshal(payload) // the answers came as JSON
	signed := statePrefix + base64.RawURLEncoding.EncodeToString(encoded)
	return signed + "." + s.signature(signed)
}

func (s *settings) openState(state string) (*statePayload, error) {
	rest, hasPrefix := strings.CutPrefix(state, statePrefix)
	text, signature, _ := strings.Cut(rest, ".")
	if !hasPrefix || !hmac.Equal([]byte(signature), []byte(s.signature(statePrefix+text))) {
		return nil, s.errUnsignedState()
	}
	encoded, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil {
		return nil, err
	}
	var payload statePayload
	if err := json.Unmarshal(encoded, &payload); err != nil {
		return nil, err
	}
	return &payload, nil
}

func (s *settings) signature(text string) string {
	key := s.stateKey
	if key == nil {
		key = processKey()
	}
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(text))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

func (s *settings) errUnsignedState() error {
	reason := "it was changed, or the server's replicas have different state keys"
	if s.stateKey == nil {
		reason = "it was changed, the server has restarted, or the server has replicas, which must be given one state key to share"
	}
	message := "the requestState was not signed by this server, so nothing ran: " + reason + ". Send the request again without it"
	return &refusal{StatusInvalid, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: message}}
}
