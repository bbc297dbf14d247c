package search

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// stem returns the English stem of a word. The stemmer leaves most words of
// other languages alone, and those match by their letters instead.
func stem(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

//go:embed english.txt
var englishText string

// A lexicon is what the ranker knows of English. Its words are those of english.txt.
type lexicon struct {
	stop         map[string]bool
	vague        map[string]bool          // by stem
	alternatives map[string][]alternative // by term
}

// An alternative is a term that may stand for another in a document.
type alternative struct {
	term   string
	weight float32
}

// englishLexicon is read on first use, so that a server which never searches pays nothing.
var englishLexicon = sync.OnceValue(func() *lexicon {
	l := &lexicon{stop: map[string]bool{}, vague: map[string]bool{}, alternatives: map[string][]alternative{}}
	var section string
	for line := range strings.Lines(englishText) {
		switch words := strings.Fields(line); {
		case len(words) == 0, words[0] == "#":
		case strings.HasPrefix(line, "["):
			section = words[0]
		default:
			l.add(section, words)
		}
	}
	return l
})

func (l *lexicon) add(section string, words []string) {
	for _, word := range words {
		switch section {
		case "[stop]":
			l.stop[word] = true
		case "[vague]":
			l.vague[stem(word)] = true
		case "[synonyms]":
			l.link(word, words, synonymWeight)
		case "[related]":
			l.link(word, words[:1], relatedWeight)
			l.link(words[0], []string{word}, relatedWeight)
		}
	}
}

func (l *lexicon) link(word string, others []string, weight float32) {
	term := termOf(word)
	for _, other := range others {
		if other := termOf(other); other != term {
			l.alternatives[term] = append(l.alternatives[term], alternative{other, weight})
		}
	}
}

// termOf returns the term for an entry of english.txt.
func termOf(entry string) string {
	if first, second, found := strings.Cut(entry, "_"); found {
		return pairTerm(stem(first), stem(second))
	}
	return stem(entry)
}
