// Package peer holds what the other libraries serve: a catalog as plain data,
// and the work of its handlers. It imports no library, so that each peer's
// stdio server links only its own.
package peer

// A Catalog is what invgen lists. It is compiled into the peers' programs, so
// that none has to read or infer a definition as it starts.
type Catalog struct {
	Tools     []Tool
	Prompts   []Prompt
	Resources []Resource
	Templates []Resource
}

// A Tool is a tool's definition.
type Tool struct {
	Name, Description                            string
	Input, Output                                Schema
	ReadOnly, Idempotent, Destructive, OpenWorld bool
}

// A Schema is a JSON Schema, whole and in parts. The zero value is no schema.
type Schema struct {
	JSON     string
	Keywords []Keyword
}

// A Keyword is one member of a schema's root.
type Keyword struct{ Name, JSON string }

// A Prompt is a prompt's definition.
type Prompt struct {
	Name, Description string
	Arguments         []Argument
}

// An Argument is one argument of a prompt.
type Argument struct {
	Name, Description string
	Required          bool
}

// A Resource is the definition of a resource, or of a template if URI is one.
type Resource struct{ Name, Description, URI, MIMEType string }

// The name and version under which every server introduces itself.
const (
	ServerName    = "bench"
	ServerVersion = "1.0.0"
)
