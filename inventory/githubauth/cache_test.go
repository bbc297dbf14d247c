package githubauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// These tests run in synctest bubbles, so they also fail if a goroutine is left behind.

func TestAnswersExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, Options{TTL: time.Minute}, scopes("repo"))
		r.expect("ghp_a", "[repo]", 1)
		r.answer = scopes("gist")
		time.Sleep(time.Minute - time.Nanosecond)
		r.expect("ghp_a", "[repo]", 1)
		time.Sleep(time.Nanosecond)
		r.expect("ghp_a", "[gist]", 2)
	})
}

func TestLeastRecentlyUsedTokenGoesFirst(t *testing.T) {
	r := newRig(t, Options{MaxTokens: 2}, scopes("repo"))
	r.expect("ghp_a", "[repo]", 1)
	r.expect("ghp_b", "[repo]", 2)
	r.expect("ghp_a", "[repo]", 2)
	r.expect("ghp_c", "[repo]", 3)
	r.expect("ghp_a", "[repo]", 3)
	r.expect("ghp_b", "[repo]", 4)
}

func TestFailedLookups(t *testing.T) {
	quoting := func(req *http.Request) (*http.Response, error) {
		return nil, errors.New("cannot send " + req.Header.Get("Authorization"))
	}
	retryDate := func(req *http.Request) (*http.Response, error) {
		return status(429, "Retry-After", time.Now().Add(7*time.Minute).UTC().Format(http.TimeFormat))(req)
	}
	// GitHub's clock is far behind the test's, and its limit resets in ten minutes.
	limit := func(code int, remaining string) answer {
		return status(code, "Date", "Thu, 01 Jan 1970 00:00:00 GMT", "X-RateLimit-Reset", "600", "X-RateLimit-Remaining", remaining)
	}
	for name, tt := range map[string]struct {
		answer answer
		pause  time.Duration
	}{
		"network error":          {quoting, minPause},
		"time-out":               {hang, minPause},
		"server error":           {status(500, "X-OAuth-Scopes", ""), minPause},
		"not found":              {status(404), minPause},
		"limit with no time":     {status(429), time.Minute},
		"retry after seconds":    {status(403, "Retry-After", "120"), 2 * time.Minute},
		"retry after a date":     {retryDate, 7 * time.Minute},
		"retry after a moment":   {status(503, "Retry-After", "1"), minPause},
		"retry after nonsense":   {status(429, "Retry-After", "-5"), time.Minute},
		"retry after an age":     {status(429, "Retry-After", "99999999999999999999"), maxPause},
		"limit used up":          {limit(403, "0"), 10 * time.Minute},
		"reset time with plenty": {limit(502, "4999"), minPause},
	} {
		t.Run(name+"/new token", func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newRig(t, Options{}, tt.answer)
				r.expect("ghp_hidden", "unfiltered", 1)
				r.answer = scopes("gist")
				r.expect("ghp_other", "[gist]", 2)
				time.Sleep(tt.pause - time.Nanosecond)
				r.expect("ghp_hidden", "unfiltered", 2)
				time.Sleep(time.Nanosecond)
				r.expect("ghp_hidden", "[gist]", 3)
				if log := r.log.String(); strings.Count(log, "level=WARN") != 1 || strings.Contains(log, "hidden") {
					t.Errorf("want one warning without the token, got: %s", log)
				}
			})
		})
		t.Run(name+"/known token", func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newRig(t, Options{TTL: time.Minute}, scopes("repo"))
				r.expect("ghp_a", "[repo]", 1)
				time.Sleep(time.Minute)
				r.answer = tt.answer
				r.expect("ghp_a", "[repo]", 2)
				r.expect("ghp_a", "[repo]", 2)
			})
		})
	}
}

func TestLastKnownScopesAreForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, Options{TTL: time.Minute}, scopes("repo"))
		r.expect("ghp_a", "[repo]", 1)
		r.answer = status(http.StatusBadGateway)
		time.Sleep(time.Minute + maxStale - time.Nanosecond)
		r.expect("ghp_a", "[repo]", 2)
		time.Sleep(time.Nanosecond)
		r.expect("ghp_a", "unfiltered", 2)
	})
}

func TestRefusalIsRemembered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, Options{TTL: time.Minute}, scopes("repo"))
		r.expect("ghp_a", "[repo]", 1)
		time.Sleep(time.Minute)
		r.answer = status(http.StatusUnauthorized)
		r.expect("ghp_a", "401", 2)
		r.answer = scopes("gist")
		r.expect("ghp_b", "[gist]", 3)
		time.Sleep(minPause - time.Nanosecond)
		r.expect("ghp_a", "401", 3)
		time.Sleep(time.Nanosecond)
		r.expect("ghp_a", "[gist]", 4)
	})
}

func TestCrowdSharesALookupThatOutlivesItsStarter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		r := newRig(t, Options{}, gated(gate, scopes("repo")))
		ctx, cancel := context.WithCancel(t.Context())
		starter := make(chan string)
		go func() { starter <- view(serve(ctx, r.Middleware, "ghp_a")) }()
		synctest.Wait()

		var crowd sync.WaitGroup
		for range 100 {
			crowd.Go(func() { r.expect("ghp_a", "[repo]", 1) })
		}
		synctest.Wait()
		cancel()
		if got := <-starter; got != "503" {
			t.Errorf("the cancelled caller got %s, want 503", got)
		}
		close(gate)
		crowd.Wait()
	})
}

func TestEndedRequestStartsNoLookup(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, Options{}, scopes("repo"))
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := r.Authenticate(ctx, "ghp_a")
		synctest.Wait()
		if !errors.Is(err, context.Canceled) || r.lookups.Load() != 0 {
			t.Errorf("got %v after %d lookups, want cancellation after none", err, r.lookups.Load())
		}
	})
}

func TestLookupsTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		r := newRig(t, Options{MaxLookups: 3}, gated(gate, func(req *http.Request) (*http.Response, error) {
			return scopes(strings.TrimPrefix(req.Header.Get("Authorization"), "Bearer ghp_"))(req)
		}))
		var crowd sync.WaitGroup
		for i := range 50 {
			crowd.Go(func() {
				if got, want := r.view(fmt.Sprint("ghp_", i)), fmt.Sprintf("[%d]", i); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
			})
		}
		synctest.Wait()
		if got := r.lookups.Load(); got != 3 {
			t.Errorf("%d lookups in flight, want 3", got)
		}
		close(gate)
		crowd.Wait()
	})
}

func TestOneDeadlineCoversTheWaitAndTheLookup(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, Options{MaxLookups: 1, Timeout: time.Second}, hang)
		start := time.Now()
		var crowd sync.WaitGroup
		for i := range 5 {
			crowd.Go(func() {
				if got := r.view(fmt.Sprint("ghp_", i)); got != "unfiltered" || time.Since(start) != time.Second {
					t.Errorf("got %s after %v, want unfiltered after 1s", got, time.Since(start))
				}
			})
		}
		crowd.Wait()
	})
}
