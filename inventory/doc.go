// Package inventory serves each caller of an MCP server the right view of a
// catalog that invgen generated.
//
// A [Builder], from the generated package's NewBuilder, says what to offer.
// [Builder.Build] makes an immutable [Inventory]. Package mcpstdio serves that to
// one caller, package mcphttp to many, and [Inventory.NewServer] turns it into a
// server of the official SDK. A [Live] goes wherever an inventory does, and can
// be given another one while it is served.
//
// An item is visible when all of these hold. The same answer governs listing,
// searching, calling, reading and completing.
//
//  1. One of its toolsets is on, or it is named as a tool.
//  2. It is not excluded.
//  3. Its access is no stronger than the maximum.
//  4. Its feature, insiders and client conditions hold.
//  5. The token's scopes are unknown or satisfy it, or it reads only what is public.
//  6. Its Enabled function and every filter agree.
package inventory
