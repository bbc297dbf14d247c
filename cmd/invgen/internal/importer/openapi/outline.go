package openapi

import "github.com/invgen/invgen/cmd/invgen/internal/importer/document"

// An Outline is what tells one API from another.
type Outline struct {
	Title string
	// Server is the URL for the operations that name none of their own.
	Server string
	Paths  map[string]bool
}

// OutlineOf takes any document, also one that an overlay has yet to mend. [Read] reports its faults.
func OutlineOf(doc *document.Document) Outline {
	api := &API{doc: doc, Options: Options{Report: func(*document.Problem) {}}}
	_ = api.readVersion()
	outline := Outline{Title: title(doc), Server: api.server(&Operation{}), Paths: map[string]bool{}}
	for _, key := range pathKeys {
		paths, _ := doc.Follow(doc.Root.Get(key))
		for _, path := range paths.Members() {
			outline.Paths[SentPath(path.Name)] = true
		}
	}
	return outline
}
