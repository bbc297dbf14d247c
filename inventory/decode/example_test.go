package decode_test

import (
	"fmt"

	"github.com/invgen/invgen/inventory/decode"
)

// This is the kind of code that invgen writes for a struct of arguments.
func Example() {
	var in struct {
		Owner   string
		PerPage int
	}
	fields := []decode.Field{
		{Name: "owner", Required: true},
		{Name: "per_page", Default: "30", Rules: &decode.Rules{Maximum: "100"}},
	}

	for _, arguments := range []string{`{"owner":"acme"}`, `{"onwer":"acme","per_page":"500"}`} {
		d := decode.Open([]byte(arguments))
		for d.Object(fields); d.Next(); {
			switch d.Field() {
			case 0: // owner
				decode.String(d, &in.Owner)
			case 1: // per_page
				decode.Integer(d, &in.PerPage)
			}
		}
		if err := d.Close(); err != nil {
			fmt.Println(err)
		} else {
			fmt.Printf("%+v\n", in)
		}
	}
	// Output:
	// {Owner:acme PerPage:30}
	// invalid arguments:
	// - onwer: is not a known name; did you mean "owner"?
	// - per_page: must be at most 100, got 500
	// - owner: is required
}
