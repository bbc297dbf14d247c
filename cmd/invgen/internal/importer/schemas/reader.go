package schemas

import (
	"cmp"
	"crypto/sha256"
	"fmt"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/internal/schema"
)

// These bound the work, and the memory, for a document whose allOf lists combine in ever new ways.
const (
	maxSchemas = 200_000
	maxUses    = 1_000_000
	// maxNesting is the most schemas that lead to one another in a row.
	maxNesting = 20_000
)

// Options says how to read schemas.
type Options struct {
	// Root is set for a schema that stands alone, as a tool's does. References
	// start from it, and one that is broken is loosened and not an error.
	Root *schema.Node
	// BareReferences ignores constraints beside a $ref, as the drafts before 2019 do, unless an overlay has put one there.
	BareReferences bool
	// Request is set for what is sent to an API. A read-only property is then never
	// required, discriminators count, and a slip in what is required is an error.
	Request bool
	// Definitions holds the document's schemas by name, among which a discriminator's subtypes are found.
	Definitions *schema.Node
	// Open lets an object have members that it does not name, unless it says otherwise.
	Open bool
	// Files makes a string that stands for bytes [Schema.Binary]. Otherwise it is text like any other.
	Files bool
	// Report is told of each keyword that is loosened.
	Report func(*document.Problem)
}

// A Reader reads the schemas of one document.
type Reader struct {
	doc      *document.Document
	options  Options
	known    map[identity]*Schema
	reading  map[*Schema]bool
	targets  map[*schema.Node]*schema.Node // by reference
	unmarked []*Schema                     // those that the present call of Read has made
	uses     int
	err      error // the first, after which nothing more is read

	byPart map[*schema.Node][]variant // the Definitions, by each of their parts that has a discriminator
	made   map[[3]string]*schema.Node // see [Reader.partWith]
	tags   map[*schema.Node]bool

	// scout reads inside read-only members, to find those that lead to a removed one.
	scout   *Reader
	isScout bool
}

// NewReader returns a reader of a document's schemas.
func NewReader(doc *document.Document, options Options) *Reader {
	return &Reader{
		doc:     doc,
		options: options,
		known:   map[identity]*Schema{},
		reading: map[*Schema]bool{},
		targets: map[*schema.Node]*schema.Node{},
		made:    map[[3]string]*schema.Node{},
		tags:    map[*schema.Node]bool{},
	}
}

// quiet returns a new reader for a look at schemas that no tool may need, so it reports nothing.
func (r *Reader) quiet() *Reader {
	options := r.options
	options.Report = func(*document.Problem) {}
	return NewReader(r.doc, options)
}

// Read returns the tidy form of the schema of the values that fit all of the nodes. A nil one takes anything.
func (r *Reader) Read(nodes ...*schema.Node) (*Use, error) {
	use := r.use(nodes...)
	if r.err == nil && r.doc.HasOverlay() {
		markRemovals(r.unmarked)
		for _, s := range r.unmarked {
			r.checkUnions(s)
		}
	}
	r.unmarked = nil
	return use, r.err
}

func (r *Reader) use(nodes ...*schema.Node) *Use { return r.read(r.collectAll(nil, nodes...)) }

// collectAll finds the parts of some nodes, less those that are already accounted for.
func (r *Reader) collectAll(less []*schema.Node, nodes ...*schema.Node) (c *collector, definitions []definition) {
	c = &collector{Reader: r, use: &Use{}, seen: map[*schema.Node]bool{}}
	for _, part := range less {
		c.seen[part] = true
	}
	for _, node := range nodes {
		definitions = c.collect(node, definitions)
	}
	return c, definitions
}

// read returns the schema of the values that fit all that has been collected.
func (r *Reader) read(c *collector, definitions []definition) *Use {
	key := identityOf(c.parts, c.loosened)
	s := r.known[key]
	if r.uses++; s == nil && c.parts != nil {
		r.checkLimits(c.parts[0])
	}
	switch {
	case r.err != nil:
		s = &Schema{}
	case s == nil:
		s = &Schema{Loosened: c.loosened}
		if len(definitions) == 1 {
			s.Name, s.About = definitions[0].name, definitions[0].about
		}
		r.known[key], r.reading[s], r.unmarked = s, true, append(r.unmarked, s)
		merger{r, s, c.parts}.merge()
		delete(r.reading, s)
	case r.reading[s]:
		s.Recursive = true
	}
	c.use.Schema = s
	if meant := s.AsMeant(c.use.Default); meant != c.use.Default {
		c.use.Default = r.doc.Derive(meant, c.use.Default)
	}
	return c.use
}

func (r *Reader) checkLimits(at *schema.Node) {
	switch {
	case len(r.known) >= maxSchemas:
		r.fail(r.doc.Problemf(at, "the document's schemas combine into more than the limit of %d schemas", maxSchemas))
	case r.uses > maxUses:
		r.fail(r.doc.Problemf(at, "the document's schemas combine into more than the limit of %d members", maxUses))
	case len(r.reading) >= maxNesting:
		r.fail(r.doc.Problemf(at, "more than the limit of %d schemas lead to one another in a row", maxNesting))
	}
}

// An identity stands for a list of parts. It is a digest, so that a schema of many parts takes no more room than one of few.
type identity [sha256.Size]byte

func identityOf(parts []*schema.Node, loosened bool) identity {
	key := fmt.Append(nil, loosened)
	for _, part := range parts {
		key = fmt.Appendf(key, "%p", part)
	}
	return sha256.Sum256(key)
}

func (r *Reader) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *Reader) report(at *schema.Node, format string, args ...any) {
	r.options.Report(r.doc.Problemf(at, format, args...))
}

func (r *Reader) resolve(reference *schema.Node) (target *schema.Node, err error) {
	switch {
	case r.targets[reference] != nil:
	case r.options.Root != nil:
		r.targets[reference], err = r.doc.ResolveWithin(r.options.Root, reference)
	default:
		r.targets[reference], err = r.doc.Resolve(reference)
	}
	return r.targets[reference], err
}
