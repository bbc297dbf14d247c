//go:build conformance

package conformance

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/conformance/fixtures"
	"github.com/invgen/invgen/conformance/generated"
	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/mcphttp"
)

const (
	currentRevision  = "2026-07-28"
	previousRevision = "2025-11-25"
)

func TestSuite(t *testing.T) {
	for _, revision := range []string{currentRevision, previousRevision} {
		t.Run(revision, func(t *testing.T) {
			var direct sync.Map // the methods that were answered without the SDK
			live, deps := newFixtures(t, func(ctx context.Context, m *inventory.Message) (context.Context, func(inventory.Outcome)) {
				if m.Direct {
					direct.Store(m.Method, true)
				}
				return ctx, nil
			})
			handler, err := mcphttp.NewHandler(live, deps, mcphttp.Options{})
			if err != nil {
				t.Fatal(err)
			}
			runSuite(t, serve(t, handler), revision).mustMatch(t, revision)
			for _, method := range []string{"tools/list", "tools/call"} {
				if _, ok := direct.Load(method); !ok {
					t.Errorf("no %s took the direct path, so the suite did not check it", method)
				}
			}
		})
	}
}

// With sessions, the fixtures pass the checks that a stateless server cannot.
func TestSuiteWithSessions(t *testing.T) {
	live, deps := newFixtures(t)
	server, err := live.NewServer(&mcp.Implementation{Name: "fixtures", Version: "1"}, nil, deps)
	if err != nil {
		t.Fatal(err)
	}
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{EventStore: mcp.NewMemoryEventStore(nil)})
	runSuite(t, serve(t, handler), previousRevision).mustMatch(t, previousRevision+"-sessions")
}

// A baseline may excuse only the failures of the SDK's own stateless server.
func TestExpectedFailuresAreTheSDKs(t *testing.T) {
	program := build(t, "github.com/modelcontextprotocol/go-sdk/conformance/everything-server")
	url := listen(t, program, "-stateless", "-http")
	for _, revision := range []string{currentRevision, previousRevision} {
		excused := slices.DeleteFunc(baseline(t, revision), func(line string) bool { return !strings.HasPrefix(line, "FAILURE ") })
		if diff := cmp.Diff(runSuite(t, url, revision).with("FAILURE"), excused, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("failures on %s (-SDK +baseline):\n%s", revision, diff)
		}
	}
}

// newFixtures returns the fixtures, whose own tools replace their inventory.
func newFixtures(t *testing.T, observers ...inventory.Observer) (*inventory.Live[generated.Deps], generated.Deps) {
	t.Helper()
	var mu sync.Mutex
	flags := map[string]bool{}
	build := func() (*inventory.Inventory[generated.Deps], error) {
		builder := generated.NewBuilder()
		for _, observer := range observers {
			builder.WithObserver(observer)
		}
		for name, on := range flags {
			if on {
				builder.WithFeatures(inventory.FeatureID[generated.Deps]{Name: name})
			}
		}
		return builder.Build()
	}
	first, err := build()
	if err != nil {
		t.Fatal(err)
	}
	live := inventory.NewLive(first)
	toggle := func(flag string) error {
		mu.Lock()
		defer mu.Unlock()
		flags[flag] = !flags[flag]
		next, err := build()
		if err != nil {
			return err
		}
		return live.Replace(next)
	}
	return live, generated.Deps{Interviewer: fixtures.NewInterviewer(), Switchboard: &fixtures.Switchboard{Toggle: toggle}}
}

// serve serves a handler on a free loopback port until the test ends, and returns its URL.
func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}
