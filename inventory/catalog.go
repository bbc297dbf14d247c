package inventory

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// RegenerateWithInvgenIfUndefinedV1 is named by generated code. It is renamed
// whenever the tables change shape, so that output from an incompatible
// generator stops compiling with an error that says what to do.
const RegenerateWithInvgenIfUndefinedV1 = true

// A Catalog is the static description of everything that a server can offer.
// invgen writes it, and nothing may change it afterwards.
//
// Items are numbered in one sequence: tools, prompts, resources, templates.
// Every table is sorted by name, so the variants of a name are neighbours.
type Catalog struct {
	Tools     []Tool
	Prompts   []Prompt
	Resources []Resource
	Templates []ResourceTemplate

	ToolAliases   []Alias
	PromptAliases []Alias

	Toolsets     []Toolset
	Scopes       []Scope
	Features     []Feature
	Requirements []Requirement
	Instructions []Instruction

	Reads    Set // the items whose access is [Read]
	Insiders Set // the items that exist only in insiders mode
	Guarded  Set // the items with a client condition or an Enabled function
}

// Access is what an item may do to the system behind the server.
type Access string

// The kinds of access. Read-only mode keeps only [Read].
const (
	Read        Access = "read"
	Write       Access = "write"
	Destructive Access = "destructive"
)

// An Item holds what tools, prompts, resources and templates have in common.
type Item struct {
	Name        string
	Title       string
	Description string
	Access      Access
	Toolsets    []string
	// Scopes lists groups of alternatives. A token needs one scope of each.
	Scopes [][]string
	// Features lists the flags that must be on, and as "!name" those that must be off.
	Features []string
	Insiders bool
	// Requires is the least that a client must have.
	Requires Client
	// Enabled, if not nil, is asked on every request.
	Enabled func(context.Context) (bool, error)
	// Timeout, if not zero, is how long the handler may run.
	Timeout time.Duration
	Icons   []mcp.Icon
	Meta    []Meta
}

// Meta is one member of an item's _meta object.
type Meta struct {
	Key      string
	JSON     string
	Insiders bool // sent only in insiders mode
}

// A Tool is an item that a model calls.
type Tool struct {
	Item
	InputSchema  string // compact JSON
	OutputSchema string // compact JSON, or empty if the result is not structured
	Idempotent   bool
	ClosedWorld  bool
	// Confirm is set if the user is asked before each call. ConfirmText, if not empty, is the question.
	Confirm     bool
	ConfirmText string
	// UI names the resource that is the tool's MCP Apps page, or is empty.
	UI string
	// TakesRequest is set if the handler receives the SDK's request, and with it the session.
	TakesRequest bool
	// MirrorsHeaders is set if an argument is repeated in an Mcp-Param header.
	MirrorsHeaders bool
}

// A Prompt is an item that a user picks to start a conversation.
type Prompt struct {
	Item
	Arguments []mcp.PromptArgument
}

// A Resource is an item with one fixed URI.
type Resource struct {
	Item
	URI      string
	MIMEType string
	// Size is the length of the contents in bytes, or zero if it is not known.
	Size        int64
	Annotations Annotations
	// Subscribable is set if clients may ask to be told of updates.
	Subscribable bool
}

// A ResourceTemplate is an item that serves every URI that matches an RFC 6570 template.
type ResourceTemplate struct {
	Item
	URITemplate string
	MIMEType    string
	Annotations Annotations
	// Subscribable is set if clients may ask to be told of updates.
	Subscribable bool
}

// Annotations tell a client how to use a resource. The zero value says nothing.
type Annotations struct {
	// Audience holds "user", "assistant" or both.
	Audience []string
	// Priority, if not nil, is from 0 for optional to 1 for required.
	Priority *float64
	// LastModified is an RFC 3339 time, or empty.
	LastModified string
}

// An Alias is a former name that still reaches an item.
type Alias struct {
	Name   string
	Target string
}

// A Toolset is a group of items that are turned on together.
type Toolset struct {
	Name        string
	Description string
	Default     bool
	Icons       []mcp.Icon
	Items       Set
}

// A Scope is a permission that a token can hold.
type Scope struct {
	Name        string
	Description string
	Public      bool
	Implies     []string // as declared
	Grants      Set      // itself and every scope that it implies, transitively
	GrantedBy   Set      // itself and every scope that implies it, transitively
}

// A Requirement is one combination of scopes, with the items that need it.
type Requirement struct {
	Groups []Set // of scopes; a token needs one scope of each group
	Items  Set
	// Public holds those of Items that only read and name only public scopes.
	Public Set
}

// A Feature is a flag that switches items on or off.
type Feature struct {
	Name        string
	Description string
	OptIn       bool // a request may turn it on
	Insiders    bool // it is on in insiders mode
	Shows       Set  // the items that need it on
	Hides       Set  // the items that need it off
}

// An Instruction is a paragraph of the server's instructions.
type Instruction struct {
	Text     string
	Toolsets []string // it applies when all of these are on
}
