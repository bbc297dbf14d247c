package rest_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/rest"
)

// asGoValues rounds numbers and loses the order of members, as a decoder does.
func asGoValues(sent json.RawMessage) any {
	var decoded any
	_ = json.Unmarshal(sent, &decoded) // the server has checked it
	return decoded
}

// namesInOrder returns those of a value's members, at any depth.
func namesInOrder(value *schema.Node) (names []string) {
	for _, member := range value.Members() {
		names = append(append(names, member.Name), namesInOrder(member.Value)...)
	}
	for _, element := range value.Elements() {
		names = append(names, namesInOrder(element)...)
	}
	return names
}

// FuzzBody checks that whatever Go values lose of a body, the API gets what was sent.
func FuzzBody(f *testing.F) {
	wide := `{"z":0`
	for i := range 20 {
		wide += fmt.Sprintf(`,"%d":%[1]d`, i)
	}
	for _, body := range []string{
		`{ "z" : [ 9007199254740993 , { } , [ ] ] , "a\u0022,}" : "\\" , "\u00e9" : null }`, `[1e2,0.10000000000000000001,-0,"[1]"]`, `"<\u2028"`, wide + "}",
	} {
		f.Add(body)
	}
	var received []byte
	op := post
	op.Body = &rest.Body{MediaType: "application/json", SendsNull: true}
	record := inProcess(func(_ http.ResponseWriter, r *http.Request) { received, _ = io.ReadAll(r.Body) })
	call := serveDecoded(rest.Options{BaseURL: "https://api.example.test", Transport: record}, op, noLogin, asGoValues)
	f.Fuzz(func(t *testing.T, body string) {
		sent, err := schema.Parse([]byte(body))
		if err != nil || json.Unmarshal([]byte(body), new(any)) != nil || sent.Depth() > 50 || len(body) > 500 {
			t.Skip("no decoder would take it")
		}
		received = nil
		answer := call(`{"body":` + body + `}`)
		got, err := schema.Parse(received)
		if err != nil || got.Key() != sent.Key() || fmt.Sprint(namesInOrder(got)) != fmt.Sprint(namesInOrder(sent)) {
			t.Errorf("the API got %s; the answer is %s", received, answer.Body)
		}
	})
}

func TestWhatTheAPIGetsOfABody(t *testing.T) {
	op := post
	op.Body = &rest.Body{MediaType: "application/json"}
	for _, c := range []struct{ name, sent, decoded, want string }{
		{"a number that the handler has changed", `{"most":5000,"step":1e30}`, `{"most":100,"step":1e+21}`, `{"most":100,"step":1e+21}`},
		{"a long integer that it has changed by one", `{"max_id":1234567890123456789}`, `{"max_id":1234567890123456788}`, `{"max_id":1234567890123456788}`},
		{"one that a float64 has changed", `[9007199254740993,"1E30",4.0]`, `[9007199254740992,1e+30,4]`, `[9007199254740993,1E30,4]`},
		{"what the handler has added", `{"b":[1]}`, `{"a":0,"b":[1,2]}`, `{"b":[1,2],"a":0}`},
		{"what it has removed", `{"a":"secret","b":[1,2]}`, `{"b":[1]}`, `{"b":[1]}`},
		{"what it has replaced", `{"a":["x",null]}`, `{"a":{"b":1}}`, `{"a":{"b":1}}`},
		{"a lone item", `{"due":null,"n":"2"}`, `[{"n":2}]`, `[{"due":null,"n":2}]`},
		{"JSON in strings", `"[\"{\\\"due\\\": \\\"null\\\"}\"]"`, `[{}]`, `[{"due":null}]`},
	} {
		a := newAPI(t, nil)
		decode := func(json.RawMessage) any { return json.RawMessage(`{"body":` + c.decoded + `}`) }
		serveDecoded(rest.Options{BaseURL: a.URL}, op, noLogin, decode)(`{ "body" : ` + c.sent + ` }`)
		mcptest.Equal(t, c.name, a.seen()[0].body, c.want)
	}
}

// BenchmarkLargeBody times what this package adds to a call with 1 MB of rows. It leaves out the decoder and the network.
func BenchmarkLargeBody(b *testing.B) {
	type row struct {
		Title string `json:"title"`
		Count int    `json:"count"`
	}
	rows := make([]row, 30_000)
	for i := range rows {
		rows[i] = row{"a crate of nails", 12}
	}
	op := post
	op.Body = &rest.Body{MediaType: "application/json"}
	options := rest.Options{BaseURL: "https://api.example.test", Transport: replier{StatusCode: http.StatusNoContent}}
	call := serveDecoded(options, op, noLogin, func(json.RawMessage) any { return map[string]any{"body": rows} })
	for name, sent := range map[string]string{
		"as decoded": `{"title":"a crate of nails","count":12}`,
		"reordered":  `{"count":12,"title":"a crate of nails"}`,
	} {
		arguments := `{"body":[` + strings.Repeat(sent+",", len(rows)-1) + sent + `]}`
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				call(arguments)
			}
		})
	}
}
