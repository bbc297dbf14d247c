// Package document reads a JSON or YAML document, and the files that it refers
// to, as trees of values that each know their place.
//
// It reads nothing from the network, and no file outside the document's
// folder, or the one that [Document.SetFolder] names.
package document

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/markdown"
	"github.com/invgen/invgen/internal/schema"
)

// The limits, which hold for all the files of a document together.
const (
	maxBytes = 64 << 20
	// maxValues counts objects, arrays and scalars. A YAML alias counts as all that it stands for.
	// While YAML is read, one may take 500 bytes of memory.
	maxValues = 1_500_000
	// MaxDepth is the most objects and arrays inside one another.
	MaxDepth = 512
)

// A Document is a tree of values, with the files that its references lead to.
// Trees are never changed, so a value may be shared among several parents.
type Document struct {
	// Root is the value of the first file. An overlay replaces it.
	Root *schema.Node

	main       *file
	folder     string           // absolute; no reference leads out of it
	files      map[string]*file // by path
	origins    map[*schema.Node]origin
	anchors    map[*schema.Node]map[string]*schema.Node // by root, made on first use
	bytes      int
	values     int
	hasOverlay bool
}

// A file is one file of a document.
type file struct {
	name string // as messages show it
	// path is absolute. References in the file start from there.
	path      string
	root      *schema.Node
	isOverlay bool
}

// An origin is where a value was written.
type origin struct {
	file   *file
	line   int
	parent *schema.Node
	// index is the value's position among the parent's members or elements.
	index int
}

// Parse reads a document whose first file has that name and content.
func Parse(name string, content []byte) (*Document, error) {
	path, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	d := &Document{
		main:    &file{name: filepath.ToSlash(name), path: path},
		folder:  filepath.Dir(path),
		origins: map[*schema.Node]origin{},
		anchors: map[*schema.Node]map[string]*schema.Node{},
	}
	d.files = map[string]*file{d.main.path: d.main}
	if err := d.parse(d.main, content); err != nil {
		return nil, err
	}
	d.Root = d.main.root
	return d, nil
}

// SetFolder lets references lead anywhere under a folder, which must hold the first file.
func (d *Document) SetFolder(name string) error {
	folder, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	if !isUnder(folder, d.main.path) {
		return fmt.Errorf("the folder %s does not hold %s", name, d.main.name)
	}
	d.folder = folder
	return nil
}

func isUnder(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && relative != "." && filepath.IsLocal(relative)
}

// nameOf returns an absolute path as the user would give it, judging by the first file's name.
func (d *Document) nameOf(path string) string {
	relative, _ := filepath.Rel(filepath.Dir(d.main.path), path) // both are under one folder
	return filepath.ToSlash(filepath.Join(filepath.Dir(d.main.name), relative))
}

// ReadOverlay reads a file whose values are to become part of the first.
func (d *Document) ReadOverlay(name string, content []byte) (*schema.Node, error) {
	overlay := &file{name: filepath.ToSlash(name), path: d.main.path, isOverlay: true}
	d.hasOverlay = true
	err := d.parse(overlay, content)
	return overlay.root, err
}

// HasOverlay reports whether one has been read.
func (d *Document) HasOverlay() bool { return d.hasOverlay }

// IsFromOverlay reports whether a value was written in one.
func (d *Document) IsFromOverlay(value *schema.Node) bool { return d.originOf(value).file.isOverlay }

// Name returns that of the first file.
func (d *Document) Name() string { return d.main.name }

// Files returns the names of the first file and of those that its references have led to, in no order.
func (d *Document) Files() []string {
	var names []string
	for _, f := range d.files {
		names = append(names, f.name)
	}
	return names
}

// ReadAll reads a file's content, up to one byte past the limit, which is enough for it to be refused.
func ReadAll(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, maxBytes+1)) }

// ReadFile is [ReadAll] for a file that the user has named.
func ReadFile(name string) ([]byte, error) {
	opened, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return ReadAll(opened)
}

// load returns the file at an absolute path under the document's folder.
func (d *Document) load(path string) (*file, error) {
	if known := d.files[path]; known != nil {
		return known, nil
	}
	content, err := d.read(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, err
	}
	loaded := &file{name: d.nameOf(path), path: path}
	if err := d.parse(loaded, content); err != nil {
		return nil, err
	}
	d.files[path] = loaded
	return loaded, nil
}

// read goes through an os.Root, so that no symbolic link leads out of the folder.
func (d *Document) read(path string) ([]byte, error) {
	name, _ := filepath.Rel(d.folder, path) // it is under that folder
	folder, err := os.OpenRoot(d.folder)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	if info, err := folder.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	opened, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return ReadAll(opened)
}

// A Problem is a fault of a document, or a remark on it.
type Problem struct {
	File string
	Line int
	// Pointer is the value's JSON pointer in the file, for files that are all on one line.
	Pointer string
	Message string
}

// Error returns "file:line: message (at pointer)", on one line and with nothing that a terminal would obey.
func (p *Problem) Error() string {
	text := fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
	if p.Pointer != "" {
		text += " (at " + p.Pointer + ")"
	}
	return markdown.Printable(text)
}

// Problemf returns a problem at the place of a value.
func (d *Document) Problemf(at *schema.Node, format string, args ...any) *Problem {
	from := d.originOf(at)
	return &Problem{from.file.name, from.line, d.pointer(at), fmt.Sprintf(format, args...)}
}

func (d *Document) originOf(value *schema.Node) origin {
	if from, ok := d.origins[value]; ok {
		return from
	}
	return origin{file: d.main, line: 1}
}

func (d *Document) pointer(value *schema.Node) string {
	from := d.originOf(value)
	if from.parent == nil {
		return ""
	}
	token := strconv.Itoa(from.index)
	if from.parent.Kind() == '{' {
		token = from.parent.Members()[from.index].Name
	}
	return string(jsontext.Pointer(d.pointer(from.parent)).AppendToken(token))
}

// Derive gives a new value the place of the one that it was made from, and returns it.
func (d *Document) Derive(value, from *schema.Node) *schema.Node {
	d.origins[value] = d.originOf(from)
	return value
}

// AsWritten returns a value as its file has it, before any overlay.
func (d *Document) AsWritten(value *schema.Node) *schema.Node {
	switch from := d.originOf(value); from.parent.Kind() {
	case '{':
		return from.parent.Members()[from.index].Value
	case '[':
		return from.parent.Elements()[from.index]
	}
	return value
}

// RootAsWritten returns the first file's value, before any overlay.
func (d *Document) RootAsWritten() *schema.Node { return d.main.root }

// Forget drops the place of a derived value that is no longer needed, so that its memory can go.
func (d *Document) Forget(value *schema.Node) { delete(d.origins, value) }

// Values returns how many values the files that have been read hold together.
func (d *Document) Values() int { return d.values }

// Admit counts one more use of a value against [maxValues]. A refusal is reported at the value that asks for it.
func (d *Document) Admit(at, value *schema.Node) error {
	visit(value, func(*schema.Node) { d.values++ })
	if d.values > maxValues {
		return d.Problemf(at, "this would give the document more than the limit of %d values", maxValues)
	}
	return nil
}

// visit calls a function for a value, and for each inside it.
func visit(value *schema.Node, do func(*schema.Node)) {
	do(value)
	for _, member := range value.Members() {
		visit(member.Value, do)
	}
	for _, element := range value.Elements() {
		visit(element, do)
	}
}
