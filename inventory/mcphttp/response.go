package mcphttp

import (
	"net/http"
	"strconv"
)

// A response is the outermost ResponseWriter of a request. It stands in front of
// the Auth step, which is a program's own middleware and knows nothing of the
// metadata. So when that writes a bare 401, this adds the challenge by which
// the client finds the login. It also notes the status, for the observers.
type response struct {
	http.ResponseWriter
	exchange *exchange
	status   int // zero until the header is written
	// authUnavailable turns the Auth step's refusal into a 503. See [ErrAuthUnavailable].
	authUnavailable bool
}

func (w *response) WriteHeader(status int) {
	if w.status != 0 {
		return
	}
	switch {
	case w.authUnavailable:
		status = http.StatusServiceUnavailable
		w.Header().Set("Retry-After", "5")
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		w.exchange.completeChallenge(w.Header(), status)
	}
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *response) Write(data []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.ResponseWriter.Write(data)
}

// FlushError is what an [http.ResponseController] looks for.
func (w *response) FlushError() error {
	w.WriteHeader(http.StatusOK)
	return http.NewResponseController(w.ResponseWriter).Flush()
}

// Flush is for the wrappers of an Auth step, which look for an [http.Flusher].
func (w *response) Flush() { _ = w.FlushError() }

// Unwrap lets an [http.ResponseController] set deadlines.
func (w *response) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// jsonContentType is shared by all answers. It has no room to grow, so adding to a header copies it.
var jsonContentType = []string{"application/json"}

// shortBody is well within the size up to which net/http states a body's length by itself.
const shortBody = 1 << 10

// writeJSON states the length, or net/http would cut a long list into chunks.
// The answer to a POST is not cached, so it needs no Cache-Control.
func writeJSON(w http.ResponseWriter, status int, body []byte) {
	header := w.Header()
	header["Content-Type"] = jsonContentType
	if len(body) > shortBody {
		header.Set("Content-Length", strconv.Itoa(len(body)))
	}
	w.WriteHeader(status)
	_, _ = w.Write(body) // an error means that the caller has gone
}
