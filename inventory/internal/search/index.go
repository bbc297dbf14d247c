// Package search ranks tools for a query, with no model and no network, and
// writes what it found for a model to read. It knows nothing of callers or access.
//
// [NewIndex] splits each tool's texts into words (words.go), once. [Index.Rank]
// matches a query's words (query.go) and adds up the scores (rank.go), by the
// numbers in weights.go. [Answer] writes the tools of one page (answer.go).
//
// The ranking is BM25F over three fields: names, description and arguments. Each word
// of a query scores its best match in a document, which is its stem, a synonym,
// a word of the same topic, or one with much the same letters. The same form of
// the word, neighbours in the same order, and a name or an endpoint that the
// query covers all add to that.
//
// Every statistic is taken over the visible documents when a query is ranked,
// so a hidden document cannot be told from one that does not exist.
package search

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/invgen/invgen/inventory/catalog"
)

// A Document describes a tool.
type Document struct {
	Name        string
	Aliases     []string
	Title       string
	Toolsets    []string
	Description string
	InputSchema string // JSON text
	// Method and Path are those of the tool's HTTP request, such as "GET" and "/films/{id}", or empty.
	Method, Path string
	Deprecated   bool
}

// DocumentOf describes a tool. One whose description starts with "Deprecated" is
// deprecated, as the importer writes it, and so is one with Go's paragraph "Deprecated:".
func DocumentOf(tool *catalog.Tool, aliases []string) Document {
	return Document{
		Name: tool.Name, Aliases: aliases, Title: tool.Title, Toolsets: tool.Toolsets,
		Description: tool.Description, InputSchema: tool.InputSchema,
		Method: tool.Endpoint.Method, Path: tool.Endpoint.Path,
		Deprecated: deprecation().MatchString(tool.Description),
	}
}

var deprecation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\W*deprecated\s*[^\w\s]|\n\nDeprecated: `)
})

// A field is a part of every document whose length is judged on its own.
type field int

const (
	nameField field = iota
	descriptionField
	argumentField
	fieldCount
)

// An Index ranks a fixed list of documents. It is safe for concurrent use.
type Index struct {
	lexicon    *lexicon
	terms      map[string]*term
	spelling   spellingIndex
	named      map[string][]naming // by nameKey, and by endpointKey
	lengths    [][fieldCount]int32 // by document, in words
	deprecated []bool              // by document
	rankings   sync.Pool
}

// A term is a stem, the exact form of a word, or a pair of neighbouring stems.
type term struct {
	postings []posting // by document
}

func exactTerm(word string) string         { return "=" + word }
func pairTerm(first, second string) string { return first + " " + second }

// A posting says how often a document has a term.
type posting struct {
	document  int32
	frequency [fieldCount]float32 // weighted
	nameShare float32             // of the words of the document's name
	pathShare float32             // of the words of its path
	isVerb    bool                // the term is the word for its method
}

// A naming is a name, an alias or the endpoint of a document.
type naming struct {
	document int
	name     string
	isAlias  bool
}

// nameKey returns a text that is the same for list_issues, listIssues and "List issues".
func nameKey(words []string) string { return strings.Join(words, "") }

// NewIndex returns an index of the documents.
func NewIndex(documents []Document) *Index {
	x := &Index{
		lexicon:    englishLexicon(),
		terms:      map[string]*term{},
		spelling:   spellingIndex{holders: map[trigram][]int32{}},
		named:      map[string][]naming{},
		lengths:    make([][fieldCount]int32, len(documents)),
		deprecated: make([]bool, len(documents)),
	}
	x.rankings.New = func() any { return newRanking(x) }
	b := indexer{Index: x, known: map[string]*knownWord{}, pairs: map[[2]*knownWord]*term{}}
	for i, document := range documents {
		b.document = i
		b.addDocument(document)
	}
	return x
}

// An indexer adds documents to an index, in order.
type indexer struct {
	*Index
	document int
	known    map[string]*knownWord
	pairs    map[[2]*knownWord]*term
	words    []string
}

// A knownWord saves stemming a word twice.
type knownWord struct {
	stem          string
	stop          bool
	stemmed, form *term
}

func (b *indexer) addDocument(d Document) {
	b.deprecated[b.document] = d.Deprecated
	b.addName(d.Name, false)
	for _, alias := range d.Aliases {
		b.addName(alias, true)
		b.addText(alias, nameField, titleWeight)
	}
	b.addText(d.Title, nameField, titleWeight)
	for _, toolset := range d.Toolsets {
		b.addText(toolset, nameField, toolsetWeight)
	}
	if d.Method != "" {
		b.addEndpoint(d.Method, d.Path)
		d = inWords(d)
	}
	// Only the name itself counts towards its length, so that an alias costs a tool nothing.
	b.lengths[b.document][nameField] = 0
	b.addText(d.Name, nameField, nameWeight)
	b.shareName()

	lead, rest := cutLead(d.Description)
	b.addText(lead, descriptionField, leadWeight)
	b.addText(rest, descriptionField, descriptionWeight)

	arguments := readArguments(d.InputSchema)
	for _, name := range arguments.names {
		b.addText(name, argumentField, argumentNameWeight)
	}
	for _, choice := range arguments.choices {
		b.addText(choice, argumentField, choiceWeight)
	}
	for _, description := range arguments.descriptions {
		b.addText(description, argumentField, argumentDescriptionWeight)
	}
}

func (b *indexer) addName(name string, isAlias bool) {
	key := nameKey(appendWords(nil, name))
	b.named[key] = append(b.named[key], naming{b.document, name, isAlias})
}

// shareName divides the name, whose words were the last to be added, among its stems.
func (b *indexer) shareName() {
	words := slices.DeleteFunc(b.words, func(word string) bool { return b.known[word].stop })
	for _, word := range words {
		b.posting(b.known[word].stemmed).nameShare += 1 / float32(len(words))
	}
}

func (b *indexer) addText(text string, f field, weight float32) {
	b.words = appendWords(b.words[:0], text)
	var previous *knownWord
	for _, spelling := range b.words {
		word := b.know(spelling)
		if word.stop && f != nameField {
			continue
		}
		b.posting(word.stemmed).frequency[f] += weight
		b.posting(word.form).frequency[f] += weight
		if word.stop {
			continue
		}
		b.lengths[b.document][f]++
		if previous != nil {
			b.posting(b.pair(previous, word)).frequency[f] += weight
		}
		previous = word
	}
}

func (b *indexer) know(spelling string) *knownWord {
	word := b.known[spelling]
	if word == nil {
		word = &knownWord{stem: stem(spelling), stop: b.lexicon.stop[spelling], form: b.term(exactTerm(spelling))}
		isNew := b.terms[word.stem] == nil
		word.stemmed = b.term(word.stem)
		if isNew {
			b.spelling.add(word.stem, word.stem, word.stemmed)
		}
		// What the stemmer takes for an ending may be a word, as in listtables.
		if len(spelling)-len(word.stem) >= fewestLetters {
			b.spelling.add(spelling, word.stem, word.form)
		}
		b.known[spelling] = word
	}
	return word
}

func (b *indexer) pair(first, second *knownWord) *term {
	t := b.pairs[[2]*knownWord{first, second}]
	if t == nil {
		t = b.term(pairTerm(first.stem, second.stem))
		b.pairs[[2]*knownWord{first, second}] = t
	}
	return t
}

func (b *indexer) term(text string) *term {
	t := b.terms[text]
	if t == nil {
		t = new(term)
		b.terms[text] = t
	}
	return t
}

// posting returns the term's posting for the document that is being added.
func (b *indexer) posting(t *term) *posting {
	if n := len(t.postings); n == 0 || int(t.postings[n-1].document) != b.document {
		t.postings = append(t.postings, posting{document: int32(b.document)})
	}
	return &t.postings[len(t.postings)-1]
}
