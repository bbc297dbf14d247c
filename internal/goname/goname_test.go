package goname_test

import (
	"go/token"
	"testing"

	"github.com/invgen/invgen/internal/goname"
)

// FuzzIdentifier checks that no name can bring anything but an identifier into Go source.
func FuzzIdentifier(f *testing.F) {
	f.Add("2fa:read-url_é\n}")
	f.Fuzz(func(t *testing.T, name string) {
		if got := "Tool" + goname.Identifier(name); !token.IsIdentifier(got) {
			t.Errorf("%q became %q", name, got)
		}
	})
}
