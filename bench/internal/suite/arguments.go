package suite

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/invgen/invgen/bench/internal/label"
	"github.com/invgen/invgen/bench/internal/peer"
)

// A payload is a way to make the arguments of import_records long.
type payload struct {
	field       string
	open, close string
	separator   string
	// element returns a part of the field's value, and what it adds to the handler's answer.
	element func(i int) (encoded string, counts int)
	// invalid is an element that the schema refuses, however late it comes.
	invalid string
}

var payloads = []payload{rows, numbers, prose}

var (
	rows = payload{
		field: "rows", open: "[", close: "]", separator: ",",
		element: func(i int) (string, int) {
			return fmt.Sprintf(`{"title":"crate %d","count":%d,"state":"open"}`, i, i%1000), 1
		},
		invalid: `{"title":"crate","count":-1,"state":"open"}`,
	}
	numbers = payload{
		field: "numbers", open: "[", close: "]", separator: ",",
		element: func(i int) (string, int) { return strconv.Itoa(i * 7919 % 100_000), 1 },
		invalid: "1.5",
	}
	prose = payload{
		field: "text", open: `"`, close: `"`,
		// Prose has the odd escape and letter outside ASCII.
		element: func(int) (string, int) {
			const line = "Nine crates left the café by the north gate at dawn.\n"
			return strings.Trim(strconv.Quote(line), `"`), len(line)
		},
		invalid: strings.Repeat("x", 2_000_001),
	}
)

// probe returns a call with about size bytes of arguments. Its wrong ones have an invalid element at the end.
func (p payload) probe(size int) probe {
	head, tail := `{"project":"harbor","`+p.field+`":`+p.open, p.close+"}"
	var elements []string
	length, total := len(head)+len(tail), 0
	for {
		element, counts := p.element(len(elements))
		if length += len(element) + len(p.separator); length > size && len(elements) > 0 {
			break
		}
		elements, total = append(elements, element), total+counts
	}
	start := head + strings.Join(elements, p.separator)
	return probe{
		tool: peer.ImportTool, arguments: start + tail, answer: strconv.Itoa(total),
		wrong: []string{start + p.separator + p.invalid + tail},
	}
}

// Arguments times a call in process, with arguments of each shape and size.
func (s *Suite[D]) Arguments(b *testing.B) {
	if !s.Main {
		return
	}
	for _, p := range payloads {
		for _, size := range label.Sizes {
			variant := fmt.Sprintf("/payload=%s/bytes=%d", p.field, size)
			s.compareOn(b, variant, label.Previous, withPeers(label.Invgen), func(b *testing.B, c contender) {
				s.call(b, c, inProcess, p.probe(size))
			})
		}
	}
}
