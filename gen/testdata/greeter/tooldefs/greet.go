package tooldefs

import "context"

type GreetArgs struct {
	// Whom to greet.
	Name string `json:"name"`
}

// Greet says hello.
//
//inv:tool greet
//inv:access read
func Greet(_ context.Context, in GreetArgs) (string, error) { return "Hello, " + in.Name, nil }
