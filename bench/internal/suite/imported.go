package suite

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/invgen/invgen/bench/internal/label"
	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/rest"
)

const (
	apiToken = "stand-in-token"
	apiPath  = "/projects/harbor/records"
)

// Imported times a call in process of an imported API's tool, whose request goes
// to a stand-in on loopback. The stand-in sends the body back. The floor is the
// same request from an [http.Client].
func Imported[D any](b *testing.B, newBuilder func() *inventory.Builder[D], newDeps func(rest.Options) (D, error)) {
	for _, size := range label.Sizes {
		body := rows.probe(size).arguments
		name := func(impl string) string { return fmt.Sprintf("bytes=%d/impl=%s", size, impl) }
		b.Run(name(label.Invgen), func(b *testing.B) {
			deps, err := newDeps(rest.Options{BaseURL: startAPI(b), Token: apiToken})
			check(b, err)
			inv := build(b, newBuilder().WithConfig(inventory.Config{Toolsets: []string{"all"}}))
			call := callTool("store_records", `{"project":"harbor","body":`+body+`}`)
			measure(b, verify(b, serve(b, inv, deps, githubLogin(b, nil)).prepare(b, call), []string{body}))
		})
		b.Run(name(label.Floor), func(b *testing.B) {
			url, sent := startAPI(b)+apiPath, []byte(body)
			var reply bytes.Buffer
			post := func() ([]byte, error) {
				req, err := http.NewRequestWithContext(b.Context(), http.MethodPost, url, bytes.NewReader(sent))
				check(b, err)
				req.Header.Set("Authorization", "Bearer "+apiToken)
				response, err := http.DefaultClient.Do(req)
				check(b, err)
				defer response.Body.Close()
				reply.Reset()
				_, err = reply.ReadFrom(response.Body)
				return reply.Bytes(), err
			}
			measure(b, verifyWith(b, post, func(answer []byte) {
				if !bytes.Equal(answer, sent) {
					b.Fatalf("the stand-in sent %.300s", answer)
				}
			}))
		})
	}
}

// startAPI returns the URL of a new stand-in.
func startAPI(b *testing.B) string {
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+apiPath, func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil || r.Header.Get("Authorization") != "Bearer "+apiToken {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(body) // the client reports a broken connection
	})
	server := httptest.NewServer(mux)
	b.Cleanup(server.Close)
	return server.URL
}
