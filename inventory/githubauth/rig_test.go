package githubauth

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/invgen/invgen/inventory"
)

// An answer plays GitHub in memory, where synctest's clock can reach it.
type answer func(*http.Request) (*http.Response, error)

func (a answer) RoundTrip(req *http.Request) (*http.Response, error) { return a(req) }

// status answers with a code, and headers given as pairs of name and value.
func status(code int, pairs ...string) answer {
	return func(*http.Request) (*http.Response, error) {
		header := http.Header{}
		for i := 0; i < len(pairs); i += 2 {
			header.Add(pairs[i], pairs[i+1])
		}
		return &http.Response{StatusCode: code, Header: header, Body: http.NoBody}, nil
	}
}

func scopes(list string) answer { return status(http.StatusOK, "X-OAuth-Scopes", list) }

func hang(req *http.Request) (*http.Response, error) {
	<-req.Context().Done()
	return nil, req.Context().Err()
}

// gated holds an answer back until the gate closes.
func gated(gate <-chan struct{}, then answer) answer {
	return func(req *http.Request) (*http.Response, error) {
		select {
		case <-gate:
			return then(req)
		case <-req.Context().Done():
			return nil, req.Context().Err()
		}
	}
}

// A rig is an Auth whose GitHub gives whatever answer the test last set.
type rig struct {
	*Auth
	t       *testing.T
	answer  answer
	lookups atomic.Int64
	log     bytes.Buffer
}

func newRig(t *testing.T, opts Options, first answer) *rig {
	t.Helper()
	r := &rig{t: t, answer: first}
	opts.Host = "git.example.com"
	opts.Logger = slog.New(slog.NewTextHandler(&r.log, nil))
	opts.HTTPClient = &http.Client{Transport: answer(func(req *http.Request) (*http.Response, error) {
		r.lookups.Add(1)
		return r.answer(req)
	})}
	var err error
	if r.Auth, err = New(opts); err != nil {
		t.Fatal(err)
	}
	return r
}

// serve sends a request through a middleware, to a handler that describes its grant.
func serve(ctx context.Context, middleware func(http.Handler) http.Handler, authorization ...string) *httptest.ResponseRecorder {
	req := httptest.NewRequestWithContext(ctx, http.MethodPost, "/", nil)
	req.Header["Authorization"] = authorization
	rec := httptest.NewRecorder()
	middleware(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch grant := inventory.GrantFrom(r.Context()); {
		case grant == nil:
			fmt.Fprint(w, "unfiltered")
		case grant.Upgradable:
			fmt.Fprint(w, grant.Scopes, " upgradable")
		default:
			fmt.Fprint(w, grant.Scopes)
		}
	})).ServeHTTP(rec, req)
	return rec
}

// view returns what the handler saw, or the status if it was not reached.
func view(rec *httptest.ResponseRecorder) string {
	if rec.Code != http.StatusOK {
		return fmt.Sprint(rec.Code)
	}
	return rec.Body.String()
}

func (r *rig) view(token string) string {
	return view(serve(r.t.Context(), r.Middleware, "Bearer "+token))
}

// expect checks a token's view, and the number of lookups made so far.
func (r *rig) expect(token, want string, lookups int64) {
	r.t.Helper()
	if got := r.view(token); got != want || r.lookups.Load() != lookups {
		r.t.Errorf("%s: got %s after %d lookups, want %s after %d", token, got, r.lookups.Load(), want, lookups)
	}
}
