package templates

import _ "embed" // for go:embed

// Reference is the text/template of REFERENCE.md, and the one to copy to write another.
//
//go:embed reference.md.tmpl
var Reference string
