package mediatype_test

import (
	"mime"
	"testing"

	"github.com/invgen/invgen/internal/mediatype"
)

// FuzzEssence holds the reading of a valid type to that of package mime.
func FuzzEssence(f *testing.F) {
	for _, text := range []string{` Application/Problem+JSON ; charset="a;b"`, "image/*", "text", "a/b\r\n"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if want, _, _ := mime.ParseMediaType(text); mediatype.IsValid(text) && mediatype.Essence(text) != want {
			t.Errorf("the essence of %q is %q, want %q", text, mediatype.Essence(text), want)
		}
	})
}
