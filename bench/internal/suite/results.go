package suite

import (
	"fmt"
	"strings"
	"testing"

	"github.com/invgen/invgen/bench/internal/label"
	"github.com/invgen/invgen/bench/internal/peer"
)

// exportProbe returns a call whose structured content has about size bytes.
func exportProbe(size int) probe {
	var rows []string
	for length := len(`{"rows":[]}`); length < size; length += len(rows[len(rows)-1]) + 1 {
		rows = append(rows, fmt.Sprintf(`{"count":%d,"state":"open","title":"crate %d"}`, len(rows)%1000, len(rows)))
	}
	return probe{
		tool:      peer.ExportTool,
		arguments: fmt.Sprintf(`{"count":%d}`, len(rows)),
		answer:    `{"rows":[` + strings.Join(rows, ",") + `]}`,
		wrong:     []string{`{"count":0}`},
	}
}

// Results times a call in process, with a structured result of each size.
func (s *Suite[D]) Results(b *testing.B) {
	if !s.Main {
		return
	}
	for _, size := range label.Sizes {
		s.compareOn(b, fmt.Sprintf("/bytes=%d", size), label.Previous, withPeers(label.Invgen), func(b *testing.B, c contender) {
			s.call(b, c, inProcess, exportProbe(size))
		})
	}
}
