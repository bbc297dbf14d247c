package dispatch

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/decode"
)

// A dialogue is what the user has answered during one call. Between rounds the
// client holds it, as the request state, so that any replica can go on with it.
//
// It is not signed: every answer in it comes from the client in any case. Its
// fingerprint keeps an honest client from applying an answer to another call.
type dialogue struct {
	Fingerprint []byte                       `json:"call"`
	Expires     int64                        `json:"expires"`
	Answers     map[string]*mcp.ElicitResult `json:"answers,omitempty"`
	// Pending is the key of the question that is out, if Ask put it.
	Pending string `json:"pending,omitempty"`
	// State is the handler's own.
	State string `json:"state,omitempty"`

	// open is the question that the handler returned in this round, or nil.
	open *unanswered
}

const (
	dialoguePrefix = "invgen.1."
	// answerLifetime is how long the user has to answer, and how long that answer holds.
	answerLifetime = 15 * time.Minute
)

// Ask puts a question to the user, and returns the answer. The first time, it
// returns an error that the caller must return as it is: the call then starts
// again, and Ask has the answer. The key tells apart the questions of one call.
//
// An answer holds for this very call: the same caller, tool and arguments. If
// the client cannot be asked, the error says why.
func (c *Call) Ask(key string, question *mcp.ElicitParams) (*mcp.ElicitResult, error) {
	if c.scope == nil || key == "" || question == nil {
		return nil, errors.New("asking the user needs a call under way, a key and a question")
	}
	if key == confirmationKey {
		return nil, fmt.Errorf("the key %q is kept for confirmations", key)
	}
	return c.ask(key, question)
}

func (c *Call) ask(key string, question *mcp.ElicitParams) (*mcp.ElicitResult, error) {
	if c.scope.dialogue == nil {
		c.scope.dialogue = &dialogue{}
	}
	if answer := c.scope.dialogue.Answers[key]; answer != nil {
		return answer, nil
	}
	if err := c.scope.request.canElicit(question); err != nil {
		return nil, err
	}
	asked := *question
	if asked.URL == "" && asked.RequestedSchema == nil {
		asked.RequestedSchema = json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return nil, &unanswered{key, &asked}
}

// An unanswered is a question on its way out, as an error.
type unanswered struct {
	key      string
	question *mcp.ElicitParams
}

func (*unanswered) Error() string { return "the user has not answered yet" }

// asInputRequest turns the error of [Call.Ask] into the result that asks.
func asInputRequest(result *mcp.CallToolResult, err error) (*mcp.CallToolResult, error) {
	if err == nil {
		return result, nil
	}
	if pending, ok := errors.AsType[*unanswered](err); ok {
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{pending.key: pending.question}}, nil
	}
	return nil, err
}

// settle returns the outcome of the middleware. To that a question is a result like
// any other, so what it adds to one is dropped, and one that it loses is restored.
func (c *callContext) settle(result *mcp.CallToolResult, err error) (*mcp.CallToolResult, error) {
	if err != nil {
		return c.sendQuestion(err)
	}
	if result == nil {
		result = new(mcp.CallToolResult)
	}
	var open *unanswered
	if c.dialogue != nil {
		open = c.dialogue.open
	}
	_, _, asks := InputWanted(result)
	switch isFromView := strings.HasPrefix(result.RequestState, dialoguePrefix); {
	case open != nil && !asks && !result.IsError:
		return c.sendQuestion(open)
	case open != nil && result.InputRequests[open.key] != nil:
		c.dialogue.Pending = open.key
	case !isFromView:
		return result, nil
	}
	return &mcp.CallToolResult{Meta: result.Meta, InputRequests: result.InputRequests, RequestState: result.RequestState}, nil
}

// sendQuestion is [asInputRequest] for the question that goes out. Any other error stays one.
func (c *callContext) sendQuestion(err error) (*mcp.CallToolResult, error) {
	if sent, ok := errors.AsType[*unanswered](err); ok && c.dialogue != nil {
		c.dialogue.Pending = sent.key
	}
	return asInputRequest(nil, err)
}

func (r *Request) canElicit(question *mcp.ElicitParams) error {
	if err := r.canSendRequests(); err != nil {
		return err
	}
	if question.URL != "" && !r.Client.URLElicitation {
		return &refusal{StatusCannotAsk, errors.New("the user cannot be asked: the client does not support URL elicitation")}
	}
	if question.URL == "" && !r.Client.FormElicitation {
		return &refusal{StatusCannotAsk, errors.New("the user cannot be asked: the client does not support form elicitation")}
	}
	return nil
}

func (r *Request) canSendRequests() error {
	if r.Sessionless && r.Client.Protocol < protocol.Stateless {
		return &refusal{StatusCannotAsk, fmt.Errorf(
			"the client cannot be asked: this server is stateless, and on protocol %s a stateless server cannot send requests; connect with protocol %s",
			r.Client.Protocol, protocol.Stateless)}
	}
	return nil
}

// fingerprint identifies the call, however a client spaces and orders its arguments.
func (r *Request) fingerprint(tool string, expires int64) []byte {
	arguments := jsontext.Value(decode.OrEmpty(r.Arguments)).Clone()
	_ = arguments.Format(jsontext.ReorderRawObjects(true), jsontext.PreserveRawStrings(false)) // bad JSON stays as it is
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %d %s", r.caller.Subject(), tool, expires, arguments))
	return sum[:]
}

// resume takes up the dialogue in the request state, if that is this call's.
// Any other state is left for the handler, or for a call that it makes.
func (c *callContext) resume() {
	r := c.request
	text, ours := strings.CutPrefix(r.Input.State, dialoguePrefix)
	if !ours {
		return
	}
	var d dialogue
	encoded, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || json.Unmarshal(encoded, &d) != nil || time.Now().Unix() > d.Expires {
		return
	}
	if string(d.Fingerprint) != string(r.fingerprint(c.call.Tool.Name, d.Expires)) {
		return
	}
	inherited := r.outer != nil && c == &r.first
	if inherited && !r.ledger().spend(r.Input.State) { // one answer is for one call
		return
	}

	c.dialogue, c.call.RequestState = &d, d.State
	if d.Pending == "" {
		return
	}
	if answer, ok := r.Input.Responses[d.Pending].(*mcp.ElicitResult); ok {
		d.Answers = maps.Collect(maps.All(d.Answers))
		d.Answers[d.Pending] = answer
	}
	d.Pending, c.call.InputResponses = "", nil
}

// suspend puts the dialogue into a result that asks for another round.
func (c *callContext) suspend(result *mcp.CallToolResult) *mcp.CallToolResult {
	d := c.dialogue
	if d == nil {
		return result
	}
	if _, _, asks := InputWanted(result); !asks {
		return result
	}
	d.Expires = time.Now().Add(answerLifetime).Unix()
	d.Fingerprint = c.request.fingerprint(c.call.Tool.Name, d.Expires)
	d.State = result.RequestState
	encoded, _ := json.Marshal(d) // the answers came as JSON
	suspended := *result
	suspended.RequestState = dialoguePrefix + base64.RawURLEncoding.EncodeToString(encoded)
	return &suspended
}

// InputWanted returns what a result asks of the client, if it asks for another round.
func InputWanted(result mcp.Result) (questions mcp.InputRequestMap, state string, asks bool) {
	switch result := result.(type) {
	case *mcp.CallToolResult:
		questions, state = result.InputRequests, result.RequestState
	case *mcp.GetPromptResult:
		questions, state = result.InputRequests, result.RequestState
	case *mcp.ReadResourceResult:
		questions, state = result.InputRequests, result.RequestState
	}
	return questions, state, questions != nil || state != ""
}

// maxRounds is the SDK's own bound.
const maxRounds = 10

// askInSession sends an older client the requests that a result asks for.
func (r *Request) askInSession(ctx context.Context, round int, questions mcp.InputRequestMap, state string) (mcp.InputResponseMap, error) {
	switch {
	case len(questions) == 0 && state == "":
		return nil, errors.New("the server is busy; try again later")
	case round >= maxRounds:
		return nil, fmt.Errorf("the request still asked for input after %d rounds", maxRounds)
	case len(questions) == 0:
		return nil, nil
	}
	if err := r.canSendRequests(); err != nil {
		return nil, err
	}

	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	var (
		session   = r.Wire.Session()
		responses = mcp.InputResponseMap{}
		mu        sync.Mutex
		group     sync.WaitGroup
	)
	for key, question := range questions {
		group.Go(func() {
			response, err := send(ctx, session, question)
			if err != nil {
				giveUp(&refusal{StatusCannotAsk, fmt.Errorf("asking the client for %q: %w", key, err)})
				return
			}
			mu.Lock()
			defer mu.Unlock()
			responses[key] = response
		})
	}
	group.Wait()
	return responses, context.Cause(ctx)
}

//nolint:staticcheck // Sampling and roots are deprecated, but handlers may still ask for them.
func send(ctx context.Context, session *mcp.ServerSession, question mcp.InputRequest) (mcp.InputResponse, error) {
	switch question := question.(type) {
	case *mcp.ElicitParams:
		return session.Elicit(ctx, question)
	case *mcp.ListRootsParams:
		return session.ListRoots(ctx, question)
	case *mcp.CreateMessageWithToolsParams:
		return session.CreateMessageWithTools(ctx, question)
	case *mcp.CreateMessageParams:
		// On every revision the answer has the richer type, whose request has the same JSON.
		var richer mcp.CreateMessageWithToolsParams
		encoded, err := json.Marshal(question)
		if err = errors.Join(err, json.Unmarshal(encoded, &richer)); err != nil {
			return nil, err
		}
		return session.CreateMessageWithTools(ctx, &richer)
	}
	return nil, fmt.Errorf("a %T cannot be sent", question)
}
