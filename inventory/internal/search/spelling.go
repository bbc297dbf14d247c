package search

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// A trigram is three neighbouring letters. A space stands before a word's first.
type trigram [3]rune

// A stem with fewer letters is like too many others, and one with more is no word.
const (
	fewestLetters = 4
	mostLetters   = 64
)

// appendTrigrams appends those of a stem, once each.
func appendTrigrams(trigrams []trigram, stem string) []trigram {
	if letters := utf8.RuneCountInString(stem); letters < fewestLetters || letters > mostLetters {
		return trigrams
	}
	window := trigram{2: ' '}
	for _, r := range stem {
		window = trigram{window[1], window[2], r}
		if window[0] != 0 && !slices.Contains(trigrams, window) {
			trigrams = append(trigrams, window)
		}
	}
	return trigrams
}

// A spellingIndex finds the stems that share letters with a word: its
// misspellings, its forms in other languages, and names written without spaces.
type spellingIndex struct {
	stems   []spelledStem
	holders map[trigram][]int32 // places in stems
}

type spelledStem struct {
	text     string // the stem, or a word that lost much to it
	stem     string
	term     *term
	trigrams int
}

func (s *spellingIndex) add(text, stem string, t *term) {
	trigrams := appendTrigrams(make([]trigram, 0, mostLetters), text)
	for _, g := range trigrams {
		s.holders[g] = append(s.holders[g], int32(len(s.stems)))
	}
	s.stems = append(s.stems, spelledStem{text, stem, t, len(trigrams)})
}

// appendSimilar appends the other stems that are like one. Shared has a zero for each stem, and is left so.
func (s *spellingIndex) appendSimilar(matches []match, stem string, shared []uint8) []match {
	trigrams := appendTrigrams(make([]trigram, 0, mostLetters), stem)
	for _, g := range trigrams {
		for _, i := range s.holders[g] {
			shared[i]++
		}
	}
	for _, g := range trigrams {
		for _, i := range s.holders[g] {
			if shared[i] > 1 {
				if weight := s.stems[i].likeness(stem, len(trigrams), int(shared[i])); weight > 0 {
					matches = append(matches, match{s.stems[i].term, weight})
				}
			}
			shared[i] = 0
		}
	}
	return matches
}

// likeness returns what s counts for in place of a stem that has some trigrams, and shares some with it.
func (s spelledStem) likeness(stem string, trigrams, shared int) float32 {
	similarity := float32(shared) / float32(math.Sqrt(float64(trigrams*s.trigrams)))
	switch {
	case s.stem == stem:
		return 0
	case strings.Contains(s.text, stem):
		return similarWeight
	case similarity >= leastSimilarity:
		return similarWeight * similarity
	}
	return 0
}
