package load

import (
	"go/token"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/invgen/invgen/gen/internal/diag"
)

func TestPlaceholders(t *testing.T) {
	files := []string{"a.go"}
	for name, c := range map[string]struct {
		pkg  packages.Package
		want bool
	}{
		"whole":      {packages.Package{PkgPath: "a.test/b", Dir: "b", GoFiles: files, Module: &packages.Module{}}, false},
		"standard":   {packages.Package{PkgPath: "fmt", Dir: "fmt", GoFiles: files}, false},
		"not found":  {packages.Package{Errors: []packages.Error{{}}}, false},
		"only an ID": {packages.Package{ID: "fmt"}, true},
		"no files":   {packages.Package{PkgPath: "fmt", Dir: "fmt"}, true},
		"no module":  {packages.Package{PkgPath: "a.test/b", Dir: "b", GoFiles: files}, true},
	} {
		if got := isPlaceholder(&c.pkg); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

// FuzzCompilerOutput checks that output which is taken for the compiler's fails the run, with one line for each error.
func FuzzCompilerOutput(f *testing.F) {
	f.Add("# a.test/b\nb/c.go:3:7: wrong type\n\thave (int)\nb/d.go:9: too many errors")
	f.Fuzz(func(t *testing.T, output string) {
		diags := &diag.List{Fset: token.NewFileSet()}
		if reported := reportCompilerOutput(output, "app", diags); reported != diags.Failed() {
			t.Fatalf("reported is %t, with %v", reported, diags.Sorted())
		}
		for _, d := range diags.Sorted() {
			if strings.Contains(d.String(), "\n") {
				t.Errorf("several lines in %q", d)
			}
		}
	})
}
