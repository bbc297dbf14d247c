// Command sdk-floor is the floor with the SDK imported, and never called.
package main

import (
	_ "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/bench/internal/floor"
)

func main() { floor.Main() }
