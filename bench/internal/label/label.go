// Package label holds the words in benchmarks' names, for those that write them and the report that reads them.
package label

// The implementations.
const (
	Invgen = "invgen"
	// Production is invgen with oidcauth, otelmcp and limits.
	Production = "production"
	// NoTimeout is Production without its timeout, and so without a goroutine for the handler.
	NoTimeout = "no-timeout"
	// Registered is invgen on a program's own server, behind the SDK's handler.
	Registered = "registered"
	// Serve is the server that invgen init writes, on stdio: package serve, with its default limits and result budget.
	Serve = "serve"
	// WithRequest is invgen with a handler that takes the SDK's request, and so needs a session.
	WithRequest = "with-request"
	// SDKFloor is Floor in a program that imports the SDK, as every server on it does.
	SDKFloor = "sdk-floor"
	// Baseline is an earlier commit of invgen.
	Baseline        = "baseline"
	MCPGo           = "mcp-go"
	MCPGoValidating = "mcp-go-validating"
	TRPC            = "trpc-mcp-go"
	SDK             = "go-sdk"
	Floor           = "floor"
	Stringer        = "stringer"
	// Definitions is the package that invgen reads, as the compiler's input.
	Definitions = "definitions"
)

// Peers are the other libraries, each in its fastest form.
var Peers = []string{MCPGo, TRPC, SDK}

// Transports are the ways to serve an inventory: mcphttp, mcpstdio and a server of the SDK's.
var Transports = []string{Invgen, Serve, Registered}

// The two generations of the protocol.
const (
	Current  = "2026-07-28"
	Previous = "2025-11-25"
)

// Sizes of arguments and replies, in bytes.
var Sizes = []int{100, 10_000, 1_000_000}

// SearchLimits are numbers of tools in a search's answer: the default, and the most.
var SearchLimits = []int{5, 50}

// Units that benchmarks report beside their time.
const (
	PeakBytes = "peak-B"
	ListBytes = "list-B"
)
