// Invgen reads annotated Go handlers and generates the static tables from which
// package inventory serves an MCP catalog.
//
// Pin it with a tool line in go.mod, and put this in the package of definitions:
//
//	//go:generate go tool invgen
//
// It reads ./tooldefs/... and writes ./generated, both under the module's root.
// "invgen help" lists the commands, and "invgen help directives" the annotations.
//
// It exits with 0 if all is well, 1 if it has findings, and 2 after a wrong call.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
)

// gcPercent trades memory for time: a run is short, and most of what it allocates is needed until its end.
const gcPercent = 400

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	err := newRootCommand().Execute()
	if err == nil {
		return
	}
	if !errors.Is(err, errFindings) {
		fmt.Fprintln(os.Stderr, "invgen:", err)
	}
	if _, failed := errors.AsType[failure](err); failed {
		os.Exit(1)
	}
	os.Exit(2)
}

// A failure is an error that is not the caller's choice of arguments.
type failure struct{ error }

// errFindings ends a command that has already said what it found.
var errFindings = failure{errors.New("findings")}
