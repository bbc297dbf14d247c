package oidcauth_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/invgen/invgen/inventory/oidcauth"
)

func TestRotation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, oidcauth.Options{})
		old := sign(r.key, nil)
		equal(t, "the first key", r.status(old), http.StatusOK)

		second := newKey("second")
		r.publish(r.key, second)
		equal(t, "a new key", r.status(sign(second, nil)), http.StatusOK)
		equal(t, "the first key beside it", r.status(old), http.StatusOK)

		r.publish(second)
		time.Sleep(6 * time.Minute)
		equal(t, "a withdrawn key", r.status(old), http.StatusUnauthorized)

		replaced := newKey("second")
		r.publish(replaced)
		equal(t, "a new key with an old ID", r.status(sign(replaced, nil)), http.StatusOK)
	})
}

func TestOutage(t *testing.T) {
	for name, answer := range map[string]http.HandlerFunc{
		"an error":   func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) },
		"a web page": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") },
		"other JSON": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"error":"busy"}`) },
		"a huge one": func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, `{"keys":[]}`+strings.Repeat(" ", 1<<20))
		},
		"no answer":   func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"a downgrade": http.RedirectHandler("http://login.example/keys", http.StatusFound).ServeHTTP,
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newRig(t, oidcauth.Options{})
				r.fail(answer)
				equal(t, "before any key is known", r.status(sign(r.key, nil)), http.StatusServiceUnavailable)
				r.publish(r.key)
				equal(t, "once the issuer is up", r.status(sign(r.key, nil)), http.StatusOK)

				r.fail(answer)
				time.Sleep(24 * time.Hour)
				second := newKey("second")
				for range 5 {
					equal(t, "a known key", r.status(sign(r.key, nil)), http.StatusOK)
					equal(t, "an unknown key", r.status(sign(second, nil)), http.StatusServiceUnavailable)
					equal(t, "a forgery", r.status(sign(newKey("first"), nil)), http.StatusUnauthorized)
					equal(t, "no JWT", r.status("abc"), http.StatusUnauthorized)
				}

				r.publish(second)
				time.Sleep(2 * time.Second)
				equal(t, "after the outage", r.status(sign(second, nil)), http.StatusOK)
			})
		})
	}
}

func TestRedirectsAreFollowedOnlyThreeTimes(t *testing.T) {
	r := newRig(t, oidcauth.Options{})
	r.fail(http.RedirectHandler(issuerURL+"/keys", http.StatusFound).ServeHTTP)
	equal(t, "status", r.status(sign(r.key, nil)), http.StatusServiceUnavailable)
	equal(t, "requests", r.fetched(), 4)
}

func TestMadeUpKeysCannotFloodTheIssuer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, oidcauth.Options{})
		var callers sync.WaitGroup
		key := newKey("")
		for i := range 200 {
			key.KeyID = fmt.Sprint(i)
			token := sign(key, nil)
			callers.Go(func() { equal(t, "status", r.status(token), http.StatusUnauthorized) })
			time.Sleep(49 * time.Millisecond)
		}
		callers.Wait()
		if got := r.fetched(); got > 8 {
			t.Errorf("200 tokens in 10 seconds caused %d fetches", got)
		}
	})
}

func TestTokensOfARetiredKeyDoNotKeepOutANewOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, oidcauth.Options{})
		retired, next := newKey("retired"), newKey("next")
		for range 5 {
			equal(t, "a retired key", r.status(sign(retired, nil)), http.StatusUnauthorized)
		}
		r.publish(r.key, next)
		equal(t, "a new key", r.status(sign(next, nil)), http.StatusOK)
	})
}

func TestAKeyThatIsNewerThanTheFetchUnderWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, oidcauth.Options{})
		r.fail(func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(time.Second)
			_, _ = io.WriteString(w, `{"keys":[]}`)
		})
		go r.status(sign(newKey("retired"), nil))
		synctest.Wait()
		r.publish(r.key)
		equal(t, "status", r.status(sign(r.key, nil)), http.StatusOK)
	})
}

func TestRememberedTokenExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, oidcauth.Options{})
		token := sign(r.key, object{"exp": time.Now().Add(time.Minute).Unix()})
		for range 59 {
			time.Sleep(time.Second)
			equal(t, "before its expiry", r.status(token), http.StatusOK)
		}
		time.Sleep(time.Second + time.Millisecond)
		equal(t, "after it", r.status(token), http.StatusUnauthorized)
		equal(t, "fetches", r.fetched(), 1)
	})
}

// Requests share the nested values of a remembered token's claims, which shows whether it was read again.
func TestTokensAreRememberedUpToALimit(t *testing.T) {
	r := newRig(t, oidcauth.Options{MaxTokens: 2})
	token := sign(r.key, object{"groups": []string{"a"}})
	reading := func() *any {
		r.status(token)
		return &r.caller.Extra["groups"].([]any)[0]
	}
	first := reading()
	equal(t, "remembered", reading() == first, true)
	r.status(sign(r.key, nil))
	r.status(sign(r.key, nil))
	equal(t, "remembered after two others", reading() == first, false)
}
