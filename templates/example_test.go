package templates_test

import (
	"fmt"
	"io/fs"

	"github.com/invgen/invgen/templates"
)

func Example() {
	fmt.Println(fs.Glob(templates.Scaffold, "scaffold/tooldefs/*"))
	// Output: [scaffold/tooldefs/notes.go.tmpl] <nil>
}
