package rest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const eventStream = "text/event-stream"

// A read stops listening to an event stream after this long a pause, or this long in all.
const (
	maxEventPause = 3 * time.Second
	maxListening  = 15 * time.Second
)

// events returns the server-sent events of a reply. Such a stream may never
// end, so the call stops listening in time to answer, and gives the events that came.
//
// A read is taken to be a feed, and stops early. A write listens for as long as
// the call may last, since its events are its outcome, which may come only once.
func (c *apiCall) events(ctx context.Context, response *http.Response, buffer *bytes.Buffer) (*mcp.CallToolResult, error) {
	deadline, _ := ctx.Deadline() // every call has one
	listening := time.Until(deadline) / 10 * 9
	if !c.op.isWrite() {
		listening = min(listening, maxListening)
		pause := time.AfterFunc(maxEventPause, c.cancel)
		defer pause.Stop()
		response.Body = pauseReader{response.Body, pause}
	}
	end := time.AfterFunc(listening, c.cancel)
	defer end.Stop()

	body, err := c.readBody(response, buffer)
	if err == nil {
		return c.result(response, body), nil
	}
	note := "The event stream broke off, or grew too long; these are the events that came."
	if errors.Is(ctx.Err(), context.Canceled) {
		note = "The event stream was still open; these are the events that came."
	}
	if c.op.isWrite() {
		note += " The API took the request, so do not repeat it."
	}
	return c.result(response, wholeEvents(body), note), nil
}

// A pauseReader starts its timer again after each read.
type pauseReader struct {
	io.ReadCloser
	timer *time.Timer
}

func (r pauseReader) Read(p []byte) (int, error) {
	defer r.timer.Reset(maxEventPause)
	return r.ReadCloser.Read(p)
}

// wholeEvents drops what follows the last empty line, which is what ends an event.
func wholeEvents(stream []byte) []byte {
	end := 0
	for _, emptyLine := range []string{"\n\n", "\n\r\n", "\r\r"} {
		if i := bytes.LastIndex(stream, []byte(emptyLine)); i >= 0 {
			end = max(end, i+len(emptyLine))
		}
	}
	return stream[:end]
}
