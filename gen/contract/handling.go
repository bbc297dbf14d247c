package contract

import "github.com/go-json-experiment/json/jsontext"

// Handling is what an item's Go code says, and clients are not told. A change
// in it can still break them. Only a contract that [Contract.RecordsHandling] has it.
type Handling struct {
	// Completes is set if a function completes the arguments.
	Completes bool `json:"completes,omitzero"`
	// Content is empty if the handler builds the protocol's result itself.
	Content Content `json:"content,omitempty"`
	// TextSchema describes the JSON that a tool sends as text alone.
	TextSchema  jsontext.Value `json:"textSchema,omitzero"`
	InputForms  []Form         `json:"inputForms,omitempty"`
	OutputForms []Form         `json:"outputForms,omitempty"`
}

// Content is the kind of thing that a tool or a resource gives.
type Content string

// The kinds of content.
const (
	Text Content = "text"
	Blob Content = "blob"
	JSON Content = "json"
)

// A Form is what the Go type at one place of a schema says, and the schema does not.
type Form struct {
	// Path is as in "files[].size", and empty for the whole value.
	Path string `json:"path,omitempty"`
	// Type is one of the constants, or Go's name for a range of numbers, such as
	// "uint16". A number that has no form has the range of int64 or of float64.
	Type string `json:"type,omitempty"`
	// Keys lists all the keys that a map takes.
	Keys []string `json:"keys,omitempty"`
	// Minimum and Maximum bound a duration, and are as [time.ParseDuration] reads them.
	Minimum string `json:"minimum,omitempty"`
	Maximum string `json:"maximum,omitempty"`
}

// The types of a [Form], beside those of numbers.
const (
	Base64      = "base64"      // a string that stands for bytes
	Parsed      = "parsed"      // a value that Go code may refuse
	Written     = "written"     // a value of any JSON type, which Go code chooses
	Duration    = "duration"    // a string that is a length of time
	Nanoseconds = "nanoseconds" // an integer that is a length of time
	AnyNumber   = "number"      // of any size and precision
)

// RecordsHandling reports whether the items' [Handling] is known. A saved reply and format 1 do not have it.
func (c *Contract) RecordsHandling() bool { return !c.Reply && c.Format != 1 }
