// Command floor is a stdio server that sends constant bytes.
package main

import "github.com/invgen/invgen/bench/internal/floor"

func main() { floor.Main() }
