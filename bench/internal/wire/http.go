package wire

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
)

// endpoint only fills the request line and the Host header. Nothing dials it.
const endpoint = "http://localhost/"

// A Client prepares requests for one server, so that sending them costs little.
type Client func(Request) Exchange

func (r Request) post() *http.Request {
	req := httptest.NewRequest(http.MethodPost, endpoint, bytes.NewReader(r.Body))
	req.RequestURI, req.Header = "/", r.Header
	return req
}

// InProcess returns a client that calls ServeHTTP.
func InProcess(_ testing.TB, handler http.Handler) Client {
	w := &responseWriter{header: http.Header{}}
	return func(r Request) Exchange {
		var body bytes.Reader
		template := r.post()
		template.Body = io.NopCloser(&body)
		var req http.Request
		return func() ([]byte, error) {
			req = *template // a handler may replace the body
			body.Reset(r.Body)
			w.reset()
			handler.ServeHTTP(w, &req)
			return answer(w.status, w.body.Bytes())
		}
	}
}

// A responseWriter copies the body, as a connection would, into memory that it reuses.
type responseWriter struct {
	header http.Header
	status int
	body   bytes.Buffer
}

func (w *responseWriter) Header() http.Header         { return w.header }
func (w *responseWriter) WriteHeader(status int)      { w.status = status }
func (w *responseWriter) Write(p []byte) (int, error) { return w.body.Write(p) }
func (*responseWriter) Flush()                        {}

func (w *responseWriter) reset() {
	clear(w.header)
	w.status = http.StatusOK
	w.body.Reset()
}

// Loopback serves a handler with net/http, and returns a client with one
// connection to it. An [http.Client] would add its goroutines' cost to every
// server's time, and bring the ratios nearer to 1.
func Loopback(tb testing.TB, handler http.Handler) Client {
	tb.Helper()
	server := httptest.NewServer(handler)
	tb.Cleanup(server.Close)
	conn, err := net.Dial("tcp", server.Listener.Addr().String())
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { conn.Close() })

	responses := bufio.NewReaderSize(conn, readBuffer)
	var body bytes.Buffer
	return func(r Request) Exchange {
		var encoded bytes.Buffer
		if err := r.post().Write(&encoded); err != nil {
			tb.Fatal(err)
		}
		return func() ([]byte, error) {
			if _, err := conn.Write(encoded.Bytes()); err != nil {
				return nil, err
			}
			response, err := http.ReadResponse(responses, nil)
			if err != nil {
				return nil, err
			}
			defer response.Body.Close()
			body.Reset()
			if _, err := body.ReadFrom(response.Body); err != nil {
				return nil, err
			}
			return answer(response.StatusCode, body.Bytes())
		}
	}
}

func answer(status int, body []byte) ([]byte, error) {
	if status != http.StatusOK {
		return nil, fmt.Errorf("status %d: %.300s", status, body)
	}
	return body, nil
}
