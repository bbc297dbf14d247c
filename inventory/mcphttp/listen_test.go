package mcphttp_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/generated"
	"github.com/invgen/invgen/inventory/mcphttp"
)

// A stream is an open listen stream whose acknowledgement has been read.
type stream struct {
	io.Closer
	lines *bufio.Scanner
	ack   string
}

func listenRequest(uris ...string) request {
	return rpc(newProtocol, "subscriptions/listen", "", `"notifications":{"resourceSubscriptions":["`+strings.Join(uris, `","`)+`"]}`)
}

func listen(t *testing.T, server *httptest.Server, uris ...string) *stream {
	answer, err := overLoopback(t.Context(), listenRequest(uris...).With("Authorization: Bearer admin"), server, http.MethodPost) //nolint:bodyclose // The stream has it.
	if err != nil {
		t.Fatal(err)
	}
	s := &stream{Closer: answer.Body, lines: bufio.NewScanner(answer.Body)}
	s.lines.Buffer(nil, 8<<20)
	s.ack = s.next()
	return s
}

func (s *stream) next() string {
	for s.lines.Scan() {
		if data, ok := strings.CutPrefix(s.lines.Text(), "data: "); ok {
			return data
		}
	}
	return "the stream ended"
}

const finalResult = `"id":1,"result":{`

func TestAStreamEndsWhenItsTokenExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opened := time.Now()
		shortLived := mcphttp.Bearer(func(context.Context, string, *http.Request) (*auth.TokenInfo, error) {
			return &auth.TokenInfo{Expiration: opened.Add(time.Minute)}, nil
		}, nil)
		events := listenRequest("docs://guide").With("Authorization: Bearer a").Send(newSite(inventory.Config{}, mcphttp.Options{Auth: shortLived}))
		mcptest.Contains(t, "the last event", events.Body.String(), finalResult)
		mcptest.Equal(t, "its time", time.Since(opened).String(), "1m0s")
	})
}

func TestAListenerThatStopsReadingHoldsUpNobody(t *testing.T) {
	handler := newSite(inventory.Config{}, mcphttp.Options{}).Handler.(*mcphttp.Handler)
	server := httptest.NewServer(handler)
	defer server.Close()
	server.Config.RegisterOnShutdown(handler.EndStreams)

	// Long URIs fill the stuck listener's socket soon.
	uri := "books://a/" + strings.Repeat("b", 16000)
	stuck, healthy := listen(t, server, uri), listen(t, server, uri, "docs://guide")
	defer stuck.Close()
	defer healthy.Close()
	for range 1000 {
		if err := handler.ResourceUpdated(t.Context(), uri); err != nil {
			t.Fatal(err)
		}
		mcptest.Contains(t, "an update", healthy.next(), "notifications/resources/updated")
	}

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := server.Config.Shutdown(ctx); err != nil {
		t.Errorf("shutting down: %v", err)
	}
	mcptest.Contains(t, "the healthy listener's last event", healthy.next(), finalResult)
	mcptest.Contains(t, "a later stream", listenRequest("docs://guide").Send(handler).Body.String(), finalResult)
}

func TestTheUpdatesThatWaitForAListenerAreMerged(t *testing.T) {
	handler := newSite(inventory.Config{}, mcphttp.Options{}).Handler.(*mcphttp.Handler)
	server := httptest.NewServer(handler)
	defer server.Close()
	uri := "books://a/" + strings.Repeat("b", 16000)
	s := listen(t, server, uri, "docs://guide")
	defer s.Close()
	const announced = 20_000
	for _, updated := range append(slices.Repeat([]string{uri}, announced), "docs://guide") {
		if err := handler.ResourceUpdated(t.Context(), updated); err != nil {
			t.Fatal(err)
		}
	}

	heard, event := 0, s.next()
	for ; strings.Contains(event, uri); event = s.next() {
		heard++
	}
	mcptest.Contains(t, "the update of another resource", event, "docs://guide")
	// Beside the backlog, the socket holds some hundreds.
	if heard == 0 || heard > announced/4 {
		t.Errorf("the listener heard %d of %d updates", heard, announced)
	}
}

func TestAStreamHearsNothingOfWhatIsHidden(t *testing.T) {
	var hideGuide atomic.Bool
	b := generated.NewBuilder().WithItemFilter(func(_ context.Context, item *inventory.Item) (bool, error) {
		return item.Name != "guide" || !hideGuide.Load(), nil
	})
	// With handlers of its own, a server takes a subscription to any URI, so it must seem to take a hidden one.
	handler := siteOf(b, mcphttp.Options{Server: &mcp.ServerOptions{
		SubscribeHandler:   func(context.Context, *mcp.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
	}}).Handler.(*mcphttp.Handler)
	server := httptest.NewServer(handler)
	defer server.Close()
	s := listen(t, server, "docs://secret", "nope://", "docs://guide")
	defer s.Close()
	mcptest.Contains(t, "the acknowledgement", s.ack, `["docs://secret","nope://","docs://guide"]`)

	hideGuide.Store(true)
	for _, uri := range []string{"docs://secret", "docs://guide", "nope://"} {
		if err := handler.ResourceUpdated(t.Context(), uri); err != nil {
			t.Fatal(err)
		}
	}
	mcptest.Contains(t, "the first update", s.next(), `"uri":"nope://"`)
}

func TestListenersAreBounded(t *testing.T) {
	handler := newSite(inventory.Config{}, mcphttp.Options{MaxListeners: 1})
	server := httptest.NewServer(handler)
	defer server.Close()
	defer listen(t, server, "docs://guide").Close()
	mcptest.Contains(t, "one more", fmt.Sprint(listenRequest("docs://guide").Send(handler).Code), "503")

	old := rpc(oldProtocol, "subscriptions/listen", "", `"notifications":{"resourceSubscriptions":["docs://guide"]}`)
	mcptest.Contains(t, "on an older revision", old.Send(handler).String(), "refused: method not found")
}

func TestOneCallerCannotTakeEveryListenPlace(t *testing.T) {
	server := httptest.NewServer(newSite(inventory.Config{}, mcphttp.Options{Auth: verified, MaxListeners: 8}))
	t.Cleanup(server.Close)
	var opened []int
	for _, token := range []string{"first", "second", "third", "fourth", "fifth"} {
		for n := 0; ; n++ {
			answer, err := overLoopback(t.Context(), listenRequest("docs://guide").With("Authorization: Bearer "+token), server, http.MethodPost)
			if err != nil {
				t.Fatal(err)
			}
			defer answer.Body.Close()
			if answer.StatusCode != http.StatusOK {
				mcptest.Equal(t, "the refusal", answer.Status+" "+answer.Header.Get("Retry-After"), "503 Service Unavailable 1")
				opened = append(opened, n)
				break
			}
		}
	}
	mcptest.Equal(t, "the streams of each", fmt.Sprint(opened), "[4 2 1 1 0]")
}

// A flushingWrapper is how middleware commonly wraps a ResponseWriter.
type flushingWrapper struct{ http.ResponseWriter }

func (w flushingWrapper) Flush() { w.ResponseWriter.(http.Flusher).Flush() }

func TestAStreamFlowsThroughTheAuthStepsWrapper(t *testing.T) {
	wraps := mcphttp.AuthFunc(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(flushingWrapper{w}, r) })
	})
	server := httptest.NewServer(newSite(inventory.Config{}, mcphttp.Options{Auth: wraps}))
	defer server.Close()
	s := listen(t, server, "docs://guide")
	defer s.Close()
	mcptest.Contains(t, "the first event", s.ack, "acknowledged")
}
