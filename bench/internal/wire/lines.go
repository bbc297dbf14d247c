package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"
)

const readBuffer = 64 << 10

// Lines opens a session with a recorded handshake, on a stream of one message
// a line as stdio has, and returns its client.
func Lines(tb testing.TB, from io.Reader, to io.Writer, handshake []Request) Client {
	tb.Helper()
	answers := bufio.NewReaderSize(from, readBuffer)
	var answer []byte
	client := func(r Request) Exchange {
		line := slices.Concat(r.Body, []byte("\n"))
		isNotification := !bytes.Contains(r.Body, []byte(`"id":`))
		return func() ([]byte, error) {
			if _, err := to.Write(line); err != nil || isNotification {
				return nil, err
			}
			for answer = answer[:0]; ; {
				part, err := answers.ReadSlice('\n')
				if answer = append(answer, part...); !errors.Is(err, bufio.ErrBufferFull) {
					return answer, err
				}
			}
		}
	}
	for _, r := range handshake {
		if _, err := client(r)(); err != nil {
			tb.Fatal(err)
		}
	}
	return client
}
