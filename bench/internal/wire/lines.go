package wire

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"testing"
)

const readBuffer = 64 << 10

// A Stream is a session of one message a line, as stdio has.
type Stream struct {
	to      io.Writer
	from    *bufio.Reader
	answers []byte
}

// OpenStream opens a session with a recorded handshake.
func OpenStream(tb testing.TB, from io.Reader, to io.Writer, handshake []Request) *Stream {
	tb.Helper()
	s := &Stream{to: to, from: bufio.NewReaderSize(from, readBuffer)}
	for _, r := range handshake {
		if _, err := s.Prepare(r)(); err != nil {
			tb.Fatal(err)
		}
	}
	return s
}

// Prepare is the stream's [Client].
func (s *Stream) Prepare(r Request) Exchange {
	line := slices.Concat(r.Body, []byte("\n"))
	if !bytes.Contains(r.Body, []byte(`"id":`)) {
		return s.exchange(line, 0)
	}
	return s.exchange(line, 1)
}

var requestID = regexp.MustCompile(`"id":\d+`)

// Burst returns an exchange that writes copies of a request at once, each with
// an ID of its own, and reads a line for each. The copies must fit in a pipe.
func (s *Stream) Burst(r Request, copies int) Exchange {
	var lines []byte
	for i := range copies {
		lines = append(lines, requestID.ReplaceAll(r.Body, fmt.Appendf(nil, `"id":%d`, 100+i))...)
		lines = append(lines, '\n')
	}
	return s.exchange(lines, copies)
}

func (s *Stream) exchange(lines []byte, answers int) Exchange {
	return func() ([]byte, error) {
		if _, err := s.to.Write(lines); err != nil {
			return nil, err
		}
		s.answers = s.answers[:0]
		for left := answers; left > 0; {
			part, err := s.from.ReadSlice('\n')
			s.answers = append(s.answers, part...)
			if err == nil {
				left--
			} else if !errors.Is(err, bufio.ErrBufferFull) {
				return nil, err
			}
		}
		return s.answers, nil
	}
}

// ReuseMemory gives a new stream the room that an earlier one's answers needed,
// so that growing it is no part of a server's time.
func (s *Stream) ReuseMemory(earlier *Stream) { s.answers = earlier.answers }
