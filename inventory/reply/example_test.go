package reply_test

import (
	"fmt"
	"log"

	"github.com/invgen/invgen/inventory/reply"
)

func ExampleStructured() {
	type repository struct {
		ID     int64    `json:"id"`
		Topics []string `json:"topics"`
	}
	result, err := reply.Structured([]repository{{ID: 1<<53 + 1}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", result.StructuredContent)
	// Output:
	// {"result":[{"id":9007199254740993,"topics":[]}]}
}
