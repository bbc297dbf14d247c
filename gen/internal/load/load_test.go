package load

import (
	"testing"

	"golang.org/x/tools/go/packages"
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
