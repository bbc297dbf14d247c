package gen_test

import (
	"context"
	"fmt"
	"log"

	"github.com/invgen/invgen/gen"
)

func Example() {
	definitions, err := gen.Load(context.Background(), gen.Config{
		Dir:      "testdata/greeter",
		Packages: []string{"./tooldefs"},
		Out:      "generated",
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, diagnostic := range definitions.Diagnostics {
		fmt.Println(diagnostic)
	}
	files, err := definitions.Files("")
	if err != nil {
		log.Fatal(err)
	}

	tool := definitions.Catalog.Tools[0]
	fmt.Printf("%s: %s\n%s\n", tool.Name, tool.Description, tool.InputSchema)
	for _, file := range files {
		fmt.Println(file.Name)
	}
	// Output:
	// greet: Says hello.
	// {"type":"object","properties":{"name":{"type":"string","description":"Whom to greet."}},"required":["name"],"additionalProperties":false}
	// REFERENCE.md
	// builder.go
	// catalog.go
	// decoders.go
	// handlers.go
	// ids.go
	// inventory.json
}
