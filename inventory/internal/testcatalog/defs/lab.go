package defs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"runtime"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
)

// Shared is a result that every call returns, and nobody may change.
var Shared = &mcp.CallToolResult{Meta: mcp.Meta{"shared": true}, Content: []mcp.Content{&mcp.TextContent{Text: "shared"}}}

// Behaviour picks what [Store.Behave] does.
type Behaviour struct {
	As string `json:"as" enum:"panic,error,coded,wrapped,image,shared,nothing,nil_content,nan,structured,invalid_utf8,flagged,both,nil_text,nil_error,nan_meta,bad_data,exit,raw,pretty,state,unauthorized"`
}

// Behave ends in each way that a handler can.
//
//inv:tool behave
//inv:toolsets lab
//inv:access read
//inv:scopes none
func (s *Store) Behave(ctx context.Context, in Behaviour) (*mcp.CallToolResult, error) {
	s.record(in)
	coded := &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "coded", Data: []byte(`{"n":1}`)}
	switch in.As {
	case "panic":
		panic("the password is hunter2")
	case "error":
		return nil, errors.New("it failed")
	case "coded":
		return nil, coded
	case "wrapped":
		return nil, fmt.Errorf("upstream: %w", coded)
	case "image":
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.ImageContent{Data: []byte{1}, MIMEType: "image/png"}}}, nil
	case "shared":
		return Shared, nil
	case "nil_content":
		return &mcp.CallToolResult{Content: []mcp.Content{nil}}, nil
	case "nan":
		return &mcp.CallToolResult{StructuredContent: map[string]float64{"n": math.NaN()}}, nil
	case "structured":
		return &mcp.CallToolResult{StructuredContent: map[string]int64{"n": math.MaxInt64}}, nil
	case "invalid_utf8":
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "a\xff\xfeb\u2028"}, &mcp.TextContent{}}}, nil
	case "both":
		return &mcp.CallToolResult{}, coded
	case "nil_text":
		return &mcp.CallToolResult{Content: []mcp.Content{(*mcp.TextContent)(nil)}}, nil
	case "nil_error":
		return nil, (*jsonrpc.Error)(nil)
	case "nan_meta":
		return &mcp.CallToolResult{Meta: mcp.Meta{"score": math.NaN()}}, nil
	case "bad_data":
		return nil, &jsonrpc.Error{Code: 1, Message: "bad data", Data: []byte("{")}
	case "exit":
		runtime.Goexit()
	case "raw":
		return &mcp.CallToolResult{StructuredContent: json.RawMessage("{\"a\":\"\xff\"}")}, nil
	case "pretty":
		return &mcp.CallToolResult{StructuredContent: json.RawMessage("{\n\"a\": 1\n}")}, nil
	case "state":
		if inventory.CallFrom(ctx).RequestState == "" {
			return &mcp.CallToolResult{RequestState: "again"}, nil
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "second round"}}}, nil
	case "unauthorized":
		return nil, fmt.Errorf("upstream said hunter2: %w", inventory.ErrUnauthorized)
	case "flagged":
		return &mcp.CallToolResult{IsError: true}, nil
	}
	return nil, nil
}

// Wait runs until it is cancelled.
//
//inv:tool wait
//inv:toolsets lab
//inv:access read
//inv:scopes none
func (s *Store) Wait(ctx context.Context) (string, error) {
	s.Started <- struct{}{}
	<-ctx.Done()
	s.Cancelled <- struct{}{}
	return "", ctx.Err()
}

// Report tells of its progress, and answers with the name that it was called by.
//
//inv:tool report
//inv:alias old_report
//inv:toolsets lab
//inv:access read
//inv:scopes none
func Report(ctx context.Context, req *mcp.CallToolRequest) (string, error) {
	progress := &mcp.ProgressNotificationParams{ProgressToken: req.Params.GetProgressToken(), Message: "half way", Progress: 1, Total: 2}
	return req.Params.Name, req.Session.NotifyProgress(ctx, progress)
}

// Consult needs the client's model and roots.
//
//inv:tool consult
//inv:toolsets lab
//inv:access read
//inv:scopes none
//inv:requires sampling
//inv:requires roots
func Consult(context.Context) (string, error) { return "consulted", nil }

// Confirm asks the user before it answers.
//
//inv:tool confirm
//inv:toolsets lab
//inv:access write
//inv:scopes none
func Confirm(_ context.Context, req *mcp.CallToolRequest, in Text) (*mcp.CallToolResult, Text, error) {
	answer, ok := req.Params.InputResponses["sure"].(*mcp.ElicitResult)
	if !ok {
		question := &mcp.ElicitParams{Message: in.Text, RequestedSchema: map[string]any{"type": "object", "properties": map[string]any{}}}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"sure": question}}, Text{}, nil
	}
	return nil, Text{answer.Action}, nil
}
