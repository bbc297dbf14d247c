// Package conformance tests invgen from outside, with the official MCP
// conformance suite and the official TypeScript clients.
//
// The tests need Node 22 or later, and so are behind a build tag:
//
//	go test -tags conformance -count=1 ./conformance
package conformance
