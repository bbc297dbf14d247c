package direct

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/protocol"
)

// ErrBatchTooLong is the error of [SplitBatch] for too many messages.
var ErrBatchTooLong = fmt.Errorf("a batch can have at most %d messages", protocol.MaxBatch)

// IsBatch reports whether some text starts as an array.
func IsBatch(text []byte) bool { return jsontext.Value(text).Kind() == '[' }

// SplitBatch returns the text of each message in a batch.
func SplitBatch(text []byte) (messages [][]byte, err error) {
	tokens := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	_, err = tokens.ReadToken()
	for err == nil && tokens.PeekKind() != ']' {
		if len(messages) == protocol.MaxBatch {
			return nil, ErrBatchTooLong
		}
		var message jsontext.Value
		message, err = tokens.ReadValue()
		messages = append(messages, message.Clone())
	}
	if err != nil {
		return nil, errors.New("malformed payload: the batch is not valid JSON")
	}
	return messages, nil
}
