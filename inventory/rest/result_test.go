package rest_test

import (
	"errors"
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/rest"
)

func TestContent(t *testing.T) {
	const (
		png  = "\x89PNG\r\n\x1a\n\x00"
		data = "{ \"id\": 9007199254740993,\n\"x\": 1.10 }"
	)
	for _, c := range []struct {
		handler http.HandlerFunc
		want    mcp.Content
	}{
		{answer(200, data, "Content-Type", "application/json"), &mcp.TextContent{Text: data}},
		{answer(200, "caf\xe9", "Content-Type", "text/csv; charset=ISO-8859-1"), &mcp.TextContent{Text: "café"}},
		{answer(200, "café", "Content-Type", "text/csv; charset=ISO-8859-1"), &mcp.TextContent{Text: "café"}},
		{answer(200, "\xff\xfe[\x00]\x00", "Content-Type", "application/json; charset=utf-16"), &mcp.TextContent{Text: "[]"}},
		{answer(200, png, "Content-Type", "image/png; charset=ISO-8859-1"), &mcp.ImageContent{MIMEType: "image/png", Data: []byte(png)}},
		{answer(204, ""), &mcp.TextContent{Text: "204 No Content"}},
		{answer(200, png, "Content-Type", "image/png; x=y"), &mcp.ImageContent{MIMEType: "image/png", Data: []byte(png)}},
		{answer(200, png, "Content-Type", "application/octet-stream"), &mcp.ImageContent{MIMEType: "image/png", Data: []byte(png)}},
		{answer(200, "\xff", "Content-Type", "audio/mpeg"), &mcp.AudioContent{MIMEType: "audio/mpeg", Data: []byte("\xff")}},
	} {
		result, err := newAPI(t, c.handler).call(rest.Options{}, get, `{}`)
		if diff := cmp.Diff(&mcp.CallToolResult{Content: []mcp.Content{c.want}}, result, cmpopts.IgnoreUnexported(mcp.CallToolResult{})); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}

	a := newAPI(t, answer(200, "PK\xff", "Content-Type", "application/zip"))
	result, _ := a.call(rest.Options{}, get, `{}`)
	want := &mcp.ResourceContents{URI: a.URL + "/it", MIMEType: "application/zip", Blob: []byte("PK\xff")}
	if diff := cmp.Diff(want, result.Content[0].(*mcp.EmbeddedResource).Resource); diff != "" {
		t.Error(diff)
	}
}

func TestWhatTheModelIsTold(t *testing.T) {
	const date = "Mon, 01 Jan 2024 00:00:00 GMT"
	paged := with(get, rest.Parameter{Name: "page[after]", Argument: "page_after", In: rest.Query}, rest.Parameter{Name: "q", In: rest.Query})
	for _, c := range []struct {
		op      rest.Operation
		handler http.HandlerFunc
		want    string
	}{
		{get, answer(404, `{"message":"no such pet"}`), "the API answered 404 Not Found\n{\"message\":\"no such pet\"}"},
		{get, answer(400, "d\xe9j\xe0", "Content-Type", "text/plain; charset=latin1"), "déjà"},
		{get, answer(500, strings.Repeat("x", 100_000)), "x\n[the rest is cut]"},
		{get, answer(429, "", "Retry-After", "17"), "wait 17 seconds"},
		{get, answer(503, "", "Date", date, "Retry-After", "Mon, 01 Jan 2024 00:02:00 GMT"), "wait 120 seconds"},
		{get, answer(403, "", "Date", date, "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "1704067230"), "wait 30 seconds"},
		{get, answer(429, "", "X-RateLimit-Reset-After", "1.5"), "wait 2 seconds"},
		{get, answer(429, "", "Retry-After", "NaN"), "wait a minute"},
		{get, answer(302, "", "Location", "/it"), "redirected more than 10 times"},
		{post, answer(201, "", "Location", "/it/7"), "/it/7"},
		{rest.Operation{Method: "HEAD", Path: "/"}, answer(200, "", "Etag", "v1"), "Etag: v1"},
		{
			paged, answer(200, "[]", "Link", `</1>; title="a, <b>; rel=next"; rel=prev`, "Link", `</it?q=x&page%5Bafter%5D=a,b>; REL="last next"`),
			"/it?q=x&page%5Bafter%5D=a,b\nTo get it, call get_it again with page_after = \"a,b\".",
		},
	} {
		if got := shown(newAPI(t, c.handler).call(rest.Options{}, c.op, `{"q":"x"}`)); !strings.Contains(got, c.want) {
			t.Errorf("got %.300q, want %q", got, c.want)
		}
	}
}

// A replier is a transport that answers every request alike.
type replier http.Response

func (r replier) RoundTrip(*http.Request) (*http.Response, error) {
	r.Body = http.NoBody
	return (*http.Response)(&r), nil
}

// FuzzReplyHeaders checks that no header makes a wait negative, or brings the credential into an outcome.
func FuzzReplyHeaders(f *testing.F) {
	for _, header := range []string{`</a?key=s3cret&page=2>; rel="next"`, "/a?key=s3cret", "1704067230", "1e18", "Mon, 01 Jan 2024 00:02:00 GMT"} {
		f.Add(header)
	}
	f.Fuzz(func(t *testing.T, text string) {
		header := http.Header{"Link": {text}, "Location": {text}, "Retry-After": {text}, "Content-Type": {text}}
		for _, status := range []int{200, 302, 429} {
			client, _ := rest.NewClient(rest.Options{BaseURL: "https://api.example.test", Token: "s3cret", Transport: replier{StatusCode: status, Header: header}})
			op := secured(get, rest.Requirement{queryKey})
			result, err := client.Call(t.Context(), &op, nil)
			if refusal, ok := errors.AsType[*rest.StatusError](err); ok && refusal.RetryAfter < 0 {
				t.Errorf("the wait is %s", refusal.RetryAfter)
			}
			if got := shown(result, err); strings.Contains(got, "s3cret") {
				t.Error(got)
			}
		}
	})
}

func TestRedirectToPlainHTTPIsRefused(t *testing.T) {
	api := replier{StatusCode: http.StatusFound, Header: http.Header{"Location": {"http://api.example.test/it"}}}
	client, _ := rest.NewClient(rest.Options{BaseURL: "https://api.example.test", Transport: api})
	if got := shown(client.Call(t.Context(), &get, nil)); !strings.Contains(got, "not as safe a protocol") {
		t.Error(got)
	}
}

func TestStatusError(t *testing.T) {
	_, err := newAPI(t, answer(429, "slow down", "Retry-After", "3")).call(rest.Options{}, get, `{}`)
	got, _ := errors.AsType[*rest.StatusError](err)
	if diff := cmp.Diff(&rest.StatusError{StatusCode: 429, Body: "slow down", RetryAfter: 3 * time.Second}, got); diff != "" {
		t.Error(diff)
	}
}

func TestBounds(t *testing.T) {
	endless := newAPI(t, func(w http.ResponseWriter, _ *http.Request) {
		for chunk := make([]byte, 1024); ; {
			if _, err := w.Write(chunk); err != nil {
				return
			}
		}
	})
	got := shown(endless.call(rest.Options{MaxReplyBytes: 5000}, post, `{}`))
	if !strings.Contains(got, "limit of 5000 bytes") || !strings.Contains(got, "do not repeat") {
		t.Errorf("got %q", got)
	}
	if got := shown(endless.call(rest.Options{}, get, `{}`)); !strings.Contains(got, "limit of 8388608 bytes") {
		t.Errorf("by default, got %.100q", got)
	}
	if got := shown(newAPI(t, answer(200, "all")).call(rest.Options{MaxReplyBytes: math.MaxInt64}, get, `{}`)); got != "all" {
		t.Errorf("under the largest limit, got %q", got)
	}
	silent := newAPI(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	got = shown(silent.call(rest.Options{Timeout: time.Millisecond}, post, `{}`))
	if !strings.Contains(got, "did not answer within 1ms") || !strings.Contains(got, "may have carried") {
		t.Errorf("got %q", got)
	}
}

func TestNoWriteIsRepeated(t *testing.T) {
	op := with(post, rest.Parameter{Name: "Idempotency-Key", In: rest.Header})
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	for _, handler := range []http.HandlerFunc{hangUp, answer(503, "", "Retry-After", "0"), answer(307, "", "Location", "/it"), answer(302, "", "Location", "/it")} {
		a := newAPI(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				handler(w, r)
			}
		})
		a.send(rest.Options{}, get, `{}`) // net/http retries only on a connection that it has used before
		if _, err := a.call(rest.Options{}, op, `{"Idempotency-Key":"1"}`); err == nil || len(a.seen()) != 2 {
			t.Errorf("got %v after %d writes", err, len(a.seen())-1)
		}
	}
}

func TestWriteFollowsSeeOther(t *testing.T) {
	a := newAPI(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/it" {
			http.Redirect(w, r, "/outcome", http.StatusSeeOther)
		}
	})
	if _, err := a.call(rest.Options{}, post, `{}`); err != nil || a.seen()[1].Method != http.MethodGet {
		t.Errorf("got %v, and %v", err, a.seen())
	}
}

func TestFailureAfterSeeOtherIsNotTheWrites(t *testing.T) {
	a := newAPI(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/it" {
			http.Redirect(w, r, "/outcome", http.StatusSeeOther)
		} else {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	_, err := a.call(rest.Options{Credential: callers("mine")}, secured(post, rest.Requirement{bearer}), `{}`)
	if got := shown(nil, err); errors.Is(err, inventory.ErrUnauthorized) || !strings.Contains(got, "check before you repeat it") {
		t.Errorf("got %q", got)
	}
}

func TestNoGetThatWritesIsRepeated(t *testing.T) {
	op := rest.Operation{Method: "GET", Path: "/send", Writes: true}
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	for want, handler := range map[string]http.HandlerFunc{"may have carried": hangUp, "not sent again": answer(307, "", "Location", "/send")} {
		a := newAPI(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/send" {
				handler(w, r)
			}
		})
		a.send(rest.Options{}, get, `{}`) // net/http retries only on a connection that it has used before
		got := shown(a.call(rest.Options{}, op, `{}`))
		if !strings.Contains(got, want) || len(a.seen()) != 2 || a.seen()[1].ContentLength != 0 {
			t.Errorf("got %q after %d writes", got, len(a.seen())-1)
		}
	}
}
