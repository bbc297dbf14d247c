// Package inventory serves each caller of an MCP server the right view of a
// catalog that invgen generated.
//
// A [Builder], from the generated package's NewBuilder, says what to offer.
// [Builder.Build] makes an immutable [Inventory], which [Inventory.NewServer]
// turns into a server of the official SDK. To give each HTTP request a view of
// its own, hand the inventory to package mcphttp instead.
//
// An item is visible when all of these hold. The same answer governs listing,
// calling, reading and completing.
//
//  1. One of its toolsets is on, or it is named as a tool.
//  2. It is not excluded.
//  3. Read-only mode is off, or its access is [Read].
//  4. Its feature, insiders and client conditions hold.
//  5. The token's scopes are unknown or satisfy it, or it reads only what is public.
//  6. Its Enabled function and every filter agree.
//
// [Catalog], [Handlers] and the types in them are written by the generator.
// Programs read them, and must not change them.
package inventory
