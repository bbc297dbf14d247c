package onsdk

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/catalog"
	"github.com/invgen/invgen/inventory/internal/dispatch"
)

func (a *adapter) newRequest(ctx context.Context, method string, req mcp.Request) *dispatch.Request {
	r := &dispatch.Request{View: a.dispatcher.View(), Method: method}
	r.Wire = wire{req}
	r.Client, r.ClientInfo = ClientOf(req)
	r.Name, r.Arguments = subjectOf(req)
	if extra := req.GetExtra(); extra != nil {
		r.Verified, r.Header = extra.TokenInfo, extra.Header
	}
	if r.Header != nil {
		r.Transport, r.Sessionless = "http", req.GetSession().ID() == ""
	}

	switch req := req.(type) {
	case *mcp.CallToolRequest:
		r.Input = dispatch.Input{Responses: req.Params.InputResponses, State: req.Params.RequestState}
		r.Through, _ = ctx.Value(throughKey{a}).(*catalog.Tool)
	case *mcp.GetPromptRequest:
		r.Input = dispatch.Input{Responses: req.Params.InputResponses, State: req.Params.RequestState}
		r.PromptArguments = req.Params.Arguments
	case *mcp.ReadResourceRequest:
		r.Input = dispatch.Input{Responses: req.Params.InputResponses, State: req.Params.RequestState}
	case *mcp.CompleteRequest:
		if ref := req.Params.Ref; ref != nil && req.Params.Argument.Name != "" { // the SDK refuses any other
			r.Completion, r.Name = req, ref.Name+ref.URI
		}
	}
	return r
}

// throughKey is the context key of the caller of search mode that a call was taken out of.
type throughKey struct{ adapter *adapter }

// unwrapped returns the call that was inside a caller, for middleware and the SDK to judge by its own name.
func (a *adapter) unwrapped(ctx context.Context, req *mcp.CallToolRequest, caller *catalog.Tool, name string, arguments []byte) (context.Context, mcp.Request) {
	inner := edited(req, func(params *mcp.CallToolParamsRaw) { params.Name, params.Arguments = name, arguments })
	return context.WithValue(ctx, throughKey{a}, caller), inner
}

// subjectOf returns the name or URI that a request is about, and a tool's arguments.
func subjectOf(req mcp.Request) (name string, arguments []byte) {
	switch req := req.(type) {
	case *mcp.CallToolRequest:
		return req.Params.Name, req.Params.Arguments
	case *mcp.GetPromptRequest:
		return req.Params.Name, nil
	case *mcp.ReadResourceRequest:
		return req.Params.URI, nil
	case *mcp.SubscribeRequest:
		return req.Params.URI, nil
	case *mcp.UnsubscribeRequest:
		return req.Params.URI, nil
	}
	return "", nil
}

// ClientOf describes the sender of a request.
func ClientOf(req mcp.Request) (catalog.Client, *mcp.Implementation) {
	described, ok := req.(interface {
		ProtocolVersion() string
		ClientCapabilities() *mcp.ClientCapabilities
		ClientInfo() *mcp.Implementation
	})
	if !ok {
		return catalog.Client{}, nil
	}
	// The SDK reports the revision that a handshake asked for, not the one that it got.
	revision := described.ProtocolVersion()
	_, stated := wire{req}.Meta()[mcp.MetaKeyProtocolVersion].(string)
	onlyAskedFor := !stated && revision >= protocol.Stateless
	if onlyAskedFor || !slices.Contains(mcp.SupportedProtocolVersions(), revision) {
		revision = protocol.LastHandshake
	}
	return NewClient(revision, described.ClientCapabilities()), described.ClientInfo()
}

// NewClient describes a client from what it sent. Capabilities may be nil.
func NewClient(revision string, capabilities *mcp.ClientCapabilities) catalog.Client {
	client := catalog.Client{Protocol: revision}
	if capabilities == nil {
		return client
	}
	//nolint:staticcheck // Both are deprecated, but handlers may still use them.
	client.Sampling, client.Roots = capabilities.Sampling != nil, capabilities.RootsV2 != nil
	if modes := capabilities.Elicitation; modes != nil {
		client.URLElicitation = modes.URL != nil
		client.FormElicitation = modes.Form != nil || modes.URL == nil // {} predates the modes
	}
	return client
}

// A wire is a message that the SDK has read.
type wire struct{ req mcp.Request }

func (w wire) Session() *mcp.ServerSession {
	session, _ := w.req.GetSession().(*mcp.ServerSession)
	return session
}

func (w wire) Extra() *mcp.RequestExtra { return w.req.GetExtra() }

func (w wire) ID() jsonrpc.ID { return w.req.GetID() }

func (w wire) Meta() mcp.Meta {
	if !mcp.HasParams(w.req) {
		return nil
	}
	return w.req.GetParams().GetMeta()
}

func (w wire) MetaMember(key string) json.RawMessage {
	value, present := w.Meta()[key]
	if !present {
		return nil
	}
	encoded, _ := json.Marshal(value) // it came as JSON
	return encoded
}

// Unserved returns, for its observers, a request that never reached the dispatcher.
func Unserved(sent *jsonrpc.Request) *dispatch.Request {
	var params struct {
		Meta      mcp.Meta `json:"_meta"`
		Name, URI string
	}
	_ = json.Unmarshal(sent.Params, &params) // what cannot be read is left out
	r := &dispatch.Request{Method: sent.Method, Name: cmp.Or(params.Name, params.URI)}
	r.Wire = wire{&mcp.CallToolRequest{ID: sent.ID, Params: &mcp.CallToolParamsRaw{Meta: params.Meta}}}
	return r
}
