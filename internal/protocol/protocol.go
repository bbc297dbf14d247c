// Package protocol names the parts of MCP that the SDK does not export.
package protocol

// Stateless is the first revision in which every request describes its client.
const Stateless = "2026-07-28"

// LastHandshake is the newest revision that initialize can agree on.
const LastHandshake = "2025-11-25"

// The methods that invgen looks at.
const (
	ListTools     = "tools/list"
	CallTool      = "tools/call"
	ListResources = "resources/list"
	Unsubscribe   = "resources/unsubscribe"
)

// The headers of the streamable HTTP transport, in canonical form.
const (
	VersionHeader = "Mcp-Protocol-Version"
	MethodHeader  = "Mcp-Method"
	NameHeader    = "Mcp-Name"
)

// PrivateCache is the cacheScope of a result that is for one caller only.
const PrivateCache = "private"
