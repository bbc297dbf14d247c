package mcptest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Behaviours lists the ways in which the test catalog's tool "behave" can end, but for ending its goroutine.
var Behaviours = strings.Split("panic,error,coded,wrapped,image,shared,nothing,nil_content,nan,structured,invalid_utf8,flagged,both,"+
	"nil_text,nil_error,nan_meta,bad_data,raw,pretty,state,unauthorized", ",")

// PlainRequests returns a request to the test catalog for each method that is answered without the SDK.
func PlainRequests(version string) []Request {
	read := func(uri string) Request { return RPC(version, "resources/read", uri, `"uri":"`+uri+`"`) }
	return []Request{
		ListTools(version), RPC(version, "prompts/list", "", ""), RPC(version, "resources/list", "", ""), RPC(version, "resources/templates/list", "", ""),
		CallTool(version, "echo", `{"text":""}`), CallTool(version, "link", `{}`), CallTool(version, "consult", `{}`),
		CallTool(version, "confirm", `{"text":"Sure?"}`), CallTool(version, "report", `{}`),
		RPC(version, "prompts/get", "summarize", `"name":"summarize","arguments":{"topic":"Go"}`),
		read("docs://guide"), read("docs://secret"), read("docs://other?v=x"), read("ui://chart"), read("nope://"),
	}
}

// Edits turn a plain body into an odd one.
var Edits = [][2]string{
	{`"id":1`, `"id":"a\u0041"`}, {`"id":1`, `"id":-1`}, {`"id":1`, `"id":1.5`}, {`"id":1`, `"id":1e2`}, {`"id":1`, `"id":9007199254740993`},
	{`"id":1`, `"id":null`}, {`"id":1,`, ``}, {`"id":1`, `"id":1,"id":2`}, {`"id":1`, `"id":[]`}, {`"id":1`, `"ID":1`},
	{`"2.0"`, `"1.0"`}, {`{"jsonrpc"`, ` {"extra":1,"jsonrpc"`}, {`{"jsonrpc"`, "\uFEFF{\"jsonrpc\""}, {`"method"`, `"result":{},"method"`},
	{`tools/`, `tools\/`}, {`"params":{}`, `"params":null`}, {`,"params":{}`, ``}, {`"params":{`, `"params":{"cursor":"x",`},
	{`"params":{`, `"params":{"requestState":1,`}, {`"params":{"name"`, `"params":{"_meta":{"progressToken":1},"name"`},
	{`"params":{"name"`, `"params":{"_meta":{"io.modelcontextprotocol/clientCapabilities":{"elicitation":{"url":{}}}},"name"`},
	{`"_meta":{`, `"_meta":{"traceparent":"00","n":1e999,`}, {`"_meta":{`, `"_meta":{"io.modelcontextprotocol/logLevel":7,`},
	{`Capabilities":{}`, `Capabilities":null`}, {`Capabilities":{}`, `Capabilities":{"elicitation":{"url":{}},"roots":{"listChanged":true}}`},
	{`Capabilities":{}`, `Capabilities":{"sampling":{},"roots":{}}`}, {`Capabilities":{}`, `Capabilities":{"sampling":{},"roots":null}`},
	{`Capabilities":{}`, `Capabilities":{"elicitation":true}`}, {`Capabilities":{}`, `Capabilities":{"Elicitation":{"url":{}}}`},
	{`Capabilities":{}`, `Capabilities":{"elicitation":{"url":null},"tasks":{}}`},
	{`{"name":"test","version":"1"}`, `null`}, {`Info":{"name":"test","version":"1"}`, `\u0049nfo":null`}, {`"version":"1"`, `"version":1`},
	{`"2026-07-28"`, `"2025-11-25"`}, {`"2026-07-28"`, `null`}, {`"arguments":`, `"arguments":{},"arguments":`}, {`"arguments":`, `"Arguments":`},
	{`{"text"`, "{\"\xff\":1,\"text\""}, {`}}`, `}} {}`}, {`}}`, `}`},
	{`"uri":`, `"name":"x","uri":`}, {`"topic":"Go"`, `"topic":1`}, {`"topic":"Go"`, `"topic":null`}, {`"topic":"Go"`, `"topic":"a","topic":"\u00e9"`},
	{`docs://`, `docs:\/\/`}, {`"arguments":`, `"requestState":"again","arguments":`}, {`"arguments":`, `"inputResponses":{"sure":{"action":"accept"}},"arguments":`},
	{`"arguments":`, `"inputResponses":{"sure":1},"arguments":`}, {`"arguments":`, `"inputResponses":null,"requestState":null,"arguments":`},
	{`"version":"1"`, `"version":"1","new":{}`}, {`"name":"echo"`, `"name":"ech\u006f"`}, {`"name":"echo"`, `"name":""`}, {`"name":"echo",`, ``},
}

// Canonical returns JSON with its members sorted and no space. It panics on anything that is not JSON.
func Canonical(text []byte) string {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil || !json.Valid(text) || !utf8.Valid(text) {
		panic(fmt.Sprintf("the answer %q is not JSON", text))
	}
	return string(Must(json.Marshal(value)))
}
