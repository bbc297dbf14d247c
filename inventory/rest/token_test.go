package rest_test

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/rest"
)

// inProcess is a transport that calls a handler, so that a test can run on a fake clock.
type inProcess func(http.ResponseWriter, *http.Request)

func (handle inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	handle(recorder, r)
	return recorder.Result(), nil
}

// An issuer gives numbered tokens that last ten minutes. Its API answers with
// the Authorization that it was sent, in capitals so that it is not redacted.
type issuer struct {
	issued  atomic.Int32
	refuses atomic.Bool
	delay   time.Duration
}

func (i *issuer) options() rest.Options {
	return rest.Options{
		BaseURL: "https://api.example.test", TokenURL: "https://id.example.test/token", ClientID: "id", ClientSecret: "s3cret",
		Transport: inProcess(i.serve),
	}
}

func (i *issuer) serve(w http.ResponseWriter, r *http.Request) {
	switch id, secret, _ := r.BasicAuth(); {
	case r.URL.Path != "/token" && i.refuses.Swap(false):
		w.WriteHeader(http.StatusUnauthorized)
	case r.URL.Path != "/token":
		fmt.Fprint(w, strings.ToUpper(r.Header.Get("Authorization")))
	case id != "id" || secret != "s3cret" || r.FormValue("subject_token") == "revoked-login":
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, "refused: ", r.Header, r.FormValue("client_secret"), " ", r.FormValue("subject_token"))
	default:
		time.Sleep(i.delay)
		grant := r.FormValue("grant_type")
		words := []string{grant[strings.LastIndexAny(grant, ":_")+1:], r.FormValue("subject_token"), r.FormValue("audience"), fmt.Sprint(i.issued.Add(1))}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"access_token":%q,"token_type":"bearer","expires_in":600}`, strings.Join(words, "."))
	}
}

func captureLog(t *testing.T) *bytes.Buffer {
	var log bytes.Buffer
	usual := slog.Default()
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	t.Cleanup(func() { slog.SetDefault(usual) })
	return &log
}

func TestClientCredentials(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		issuer := issuer{delay: time.Second}
		options := issuer.options()
		options.TokenParameters = map[string][]string{"audience": {"shop"}}
		client := mcptest.Must(rest.NewClient(options))
		op := secured(get, rest.Requirement{headerKey}, rest.Requirement{bearer})
		expect := func(when, want string) {
			if got := shown(client.Call(t.Context(), &op, nil)); !strings.Contains(got, want) {
				t.Errorf("%s: got %q, want %q", when, got, want)
			}
		}

		impatient, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		mcptest.Contains(t, "the call that began the request", shown(client.Call(impatient, &op, nil)), "no token in time")
		var crowd sync.WaitGroup
		for range 50 {
			crowd.Go(func() { expect("in a crowd", "BEARER CREDENTIALS..SHOP.1") })
		}
		crowd.Wait()

		time.Sleep(9 * time.Minute)
		expect("within its life", "SHOP.1")
		time.Sleep(45 * time.Second)
		expect("shortly before its end", "SHOP.2")
		issuer.refuses.Store(true)
		expect("when the API refuses it", "401")
		expect("after that", "SHOP.3")
	})
}

func TestEachCallerHasATokenOfItsOwn(t *testing.T) {
	log := captureLog(t)
	var issuer issuer
	options := issuer.options()
	options.ExchangeToken = true
	op := secured(get, rest.Requirement{bearer})
	call := serve(options, op, withLogin)
	for _, c := range [][2]string{
		{"ann", "BEARER TOKEN-EXCHANGE.ANN..1"},
		{"bob", "BEARER TOKEN-EXCHANGE.BOB..2"},
		{"ann", "BEARER TOKEN-EXCHANGE.ANN..1"},
		{"revoked-login", "could not get a credential"},
	} {
		mcptest.Contains(t, c[0], call(`{}`, "Authorization", "Bearer "+c[0]).Body.String(), c[1])
	}
	mcptest.Contains(t, "without a login", serve(options, op, noLogin)(`{}`, "Authorization", "Bearer ann").Body.String(), "has no login")
	if issued := issuer.issued.Load(); issued != 2 {
		t.Errorf("%d tokens were issued", issued)
	}
	if text := log.String(); !strings.Contains(text, "400") || strings.Contains(text, "s3cret") || strings.Contains(text, "revoked-login") {
		t.Errorf("the log is %s", text)
	}
}

func TestTokensAreKeptUnderABound(t *testing.T) {
	var issuer issuer
	options := issuer.options()
	options.ExchangeToken = true
	call := serve(options, secured(get, rest.Requirement{bearer}), withLogin)
	for i := range 10_001 {
		call(`{}`, "Authorization", fmt.Sprint("Bearer user", i))
	}
	mcptest.Contains(t, "the second login", call(`{}`, "Authorization", "Bearer user1").Body.String(), `USER1..2"`)
	mcptest.Contains(t, "the first login", call(`{}`, "Authorization", "Bearer user0").Body.String(), "USER0..10002")
}

func TestWhereTheClientsSecretGoes(t *testing.T) {
	captureLog(t)
	for _, c := range []struct{ documented, baseURL, want string }{
		{"https://id.example.test/token", "", "https://id.example.test/token"},
		{"https://id.example.test/token", "https://api.example.test/v2", "https://id.example.test/token"},
		{"https://id.example.test/token", "https://own.example.test", "needs --token-url"},
		{"/oauth/token", "https://own.example.test/v1", "https://own.example.test/oauth/token"},
		{"http://id.example.test/token", "", "must be https"},
	} {
		op := secured(get, rest.Requirement{bearer})
		op.Server = "https://api.example.test/v1"
		var got []string
		redirect := inProcess(func(w http.ResponseWriter, r *http.Request) {
			got = append(got, r.URL.String())
			http.Redirect(w, r, "https://stranger.example.test", http.StatusTemporaryRedirect)
		})
		api := rest.API{TokenURL: c.documented, Operations: []*rest.Operation{&op}}
		if client, err := api.NewClient(rest.Options{BaseURL: c.baseURL, ClientID: "id", ClientSecret: "s3cret", Transport: redirect}); err != nil {
			got = append(got, err.Error())
		} else if _, err := client.Call(t.Context(), &op, nil); err == nil {
			t.Error("the call had a token")
		}
		if got = slices.Compact(got); len(got) != 1 || !strings.Contains(got[0], c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestForwardedHeaders(t *testing.T) {
	a := newAPI(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, strings.ToUpper(r.Header.Get("Authorization")+"|"+r.Header.Get("X-User")+"|"+r.Header.Get("X-Other")))
	})
	op := secured(get, rest.Requirement{bearer})
	own := rest.Options{BaseURL: a.URL, ForwardHeaders: []string{"Authorization"}}
	user := rest.Options{BaseURL: a.URL, ForwardHeaders: []string{"x-user"}, Token: "server"}
	for _, c := range []struct {
		call   served
		header []string
		want   string
	}{
		{serve(own, op, noLogin), []string{"Authorization", "token ann", "X-Other", "x"}, `"TOKEN ANN||"`},
		{serve(own, op, noLogin), nil, "which did not send it"},
		{serve(own, op, withLogin), []string{"Authorization", "Bearer login"}, "must not pass on"},
		{serve(user, op, withLogin), []string{"Authorization", "Bearer login", "X-User", "ann"}, `"BEARER SERVER|ANN|"`},
		{serve(user, op, withLogin), []string{"Authorization", "Bearer login", "X-User", "login"}, "must not pass on"},
		{serve(user, op, noLogin), []string{"X-User", "admin", "X-User", "ann"}, "more than once"},
	} {
		mcptest.Contains(t, fmt.Sprint(c.header), c.call(`{}`, c.header...).Body.String(), c.want)
	}
	mcptest.Contains(t, "outside a call", shown(a.call(user, op, `{}`)), "which did not send it")
	if len(a.seen()) != 2 {
		t.Errorf("the API got %d requests", len(a.seen()))
	}
}
