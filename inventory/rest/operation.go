package rest

import (
	"cmp"
	"net/http"
)

// An Operation describes the request that one tool sends.
type Operation struct {
	// Tool is the name of the tool whose arguments fill in the request.
	Tool   string
	Method string
	// Writes says that the request changes something although its method is
	// one that reads, such as GET. It is then never sent twice.
	Writes bool
	// Server is the URL that Path is added to, unless [Options.BaseURL] is set.
	Server string
	// Path has a {name} for each parameter that is in the path. It may end in a fixed query.
	Path       string
	Parameters []Parameter
	// Body is nil if the request has none.
	Body *Body
	// OtherPaths holds a regular expression for the path of each other operation
	// that a value could lead to. Such a value is refused.
	OtherPaths []string
	// Accept is the header of that name, or empty for none.
	Accept string
	// ReplyHeaders names the headers that the document declares for a successful
	// reply. A result shows those, beside the usual totals and cursors.
	ReplyHeaders []string
	// Security lists the ways to authenticate. With none, no credential is sent.
	Security []Requirement
}

func (op *Operation) isWrite() bool { return op.Writes || !readsOnly(op.Method) }

// asksForHeaders reports whether the reply's headers are what the request is for.
func (op *Operation) asksForHeaders() bool {
	return op.Method == http.MethodHead || op.Method == http.MethodOptions
}

func readsOnly(method string) bool {
	return method == http.MethodGet || method == http.MethodHead || method == http.MethodOptions
}

// A Location is the part of a request that holds a parameter or a key.
type Location string

// The locations.
const (
	Path   Location = "path"
	Query  Location = "query"
	Header Location = "header"
	Cookie Location = "cookie"
)

// A Style is a way to write a value, as OpenAPI defines it. The zero Style is
// "simple" in a path or a header, and "form" elsewhere.
type Style string

// The other styles.
const (
	Label          Style = "label"
	Matrix         Style = "matrix"
	SpaceDelimited Style = "spaceDelimited"
	PipeDelimited  Style = "pipeDelimited"
	TabDelimited   Style = "tabDelimited" // OpenAPI 2.0's tsv
	DeepObject     Style = "deepObject"
	RawCookie      Style = "rawCookie" // OpenAPI 3.2's "cookie", whose value is not escaped
	JSON           Style = "json"      // the value's JSON text, for a parameter that has a media type
)

// A Parameter says where one argument goes, and how it is written.
type Parameter struct {
	Name string
	// Argument is the name of the tool's argument, if that is not Name.
	Argument string
	In       Location
	Style    Style
	// Explode writes each element of a list, or member of an object, as a pair of its own.
	Explode bool
	// AllowReserved leaves characters such as "/" and ":" unescaped in a query.
	// Those that would end the value are escaped all the same. In a path it leaves only "/".
	AllowReserved bool
	// NonEmpty refuses null in the query of a write. It is for a required
	// parameter whose schema takes any value.
	NonEmpty bool
	// Default is the JSON of the value to send if the argument is absent, or empty for none.
	Default string
}

func (p *Parameter) argument() string { return cmp.Or(p.Argument, p.Name) }

// BodyArgument is the name of the argument that holds a request's body.
const BodyArgument = "body"

// A Format is the way in which an argument becomes the bytes of a body.
type Format int

// The formats.
const (
	JSONBody      Format = iota // the argument's JSON text
	FormBody                    // an object, as application/x-www-form-urlencoded
	MultipartBody               // an object, with a part for each member
	TextBody                    // a string, as it is
	BinaryBody                  // a string in base64, decoded
)

// A Body says how the argument [BodyArgument] is sent.
type Body struct {
	MediaType string
	Format    Format
	// MediaTypes lists the types and ranges that a text or binary body may have, if
	// there is a choice. The argument MediaTypeArgument then chooses among them.
	// Without that, a binary body's bytes choose, and a text is sent as MediaType.
	MediaTypes        []string
	MediaTypeArgument string
	// SendsNull says that a JSON body is required and may be null. A call must then
	// give the argument, since null may clear data and so is never assumed.
	SendsNull bool
	// Fields holds the members of a form or multipart body that need more than the
	// usual: a pair or a part for each element of a list, and JSON text for an object.
	// A member that [OverridesMethod] is refused unless it is among them.
	Fields []Field
}

// A Field says how one member of a form or multipart body is sent.
type Field struct {
	Name string
	// Styled says that the value is written as a query parameter with the next three settings.
	Styled        bool
	Style         Style
	Explode       bool
	AllowReserved bool
	// Default is the JSON of the value to send if the member is absent, or empty for none.
	Default string
	// MediaType is that of the value, if the document names one.
	MediaType string
	// File says that the value is a file's content in base64, or a list of such.
	File bool
	// FileName names the member that holds the file's name. That member is not sent
	// itself. If File is not set, the value is a file only when it has such a name.
	FileName string
	// MediaTypes lists the types and ranges that a file may have, if there is a
	// choice. The member MediaTypeMember, or else the file's name and bytes, choose among them.
	MediaTypes      []string
	MediaTypeMember string
	// InnerFiles names the members, at any depth of a styled value, that are files in base64.
	InnerFiles []string
}

// A Requirement is one way to authenticate: all of its schemes together.
type Requirement []Scheme

// A Scheme says how a credential is sent.
type Scheme struct {
	// Name is the document's name for the scheme.
	Name string
	// HTTP is the scheme of the Authorization header, such as [Bearer]. It is empty for an API key.
	HTTP string
	// Assumed says that the document does not declare the scheme. A credential
	// that names its own, as "Token abc" does, is then sent as it is.
	Assumed bool
	// In and Key are the location and the name of an API key.
	In  Location
	Key string
}

// The usual values of [Scheme.HTTP].
const (
	Bearer = "Bearer"
	Basic  = "Basic" // the credential is user:password
)
