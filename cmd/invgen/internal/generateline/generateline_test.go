package generateline

import (
	"slices"
	"strings"
	"testing"
)

var examples = map[string][]string{
	"//go:generate go tool invgen":                                    {},
	"//go:generate\tinvgen generate --out \"my out\" .\r":             {"generate", "--out", "my out", "."},
	"//go:generate go tool -modfile=tools.mod invgen $GOFILE":         {"a.go"},
	"//go:generate go run example.com/invgen/cmd/invgen@v1.2.0 ./...": {"./..."},
	"//go:generate go tool stringer -type invgen":                     nil,
	"//go:generate echo invgen":                                       nil,
	"//go:generated invgen":                                           nil,
	"// //go:generate invgen":                                         nil,
	"//go:generate":                                                   nil,
}

func TestParse(t *testing.T) {
	for line, want := range examples {
		got, ok := parse(line, "a.go")
		if ok != (want != nil) {
			t.Errorf("%q: runs invgen: %t", line, ok)
		}
		if ok && !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for line := range examples {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if _, ok := parse(line, "a.go"); ok && !strings.HasPrefix(line, marker) {
			t.Errorf("%q was taken for a go:generate line", line)
		}
	})
}
