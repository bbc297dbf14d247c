package search

import (
	"math"
	"slices"
)

// A trigram is three neighbouring letters. A space stands before a word's first.
type trigram [3]rune

// shortestSimilar is the fewest letters of a stem that can be like another.
const shortestSimilar = 4

// appendTrigrams appends those of a stem, once each.
func appendTrigrams(trigrams []trigram, stem string) []trigram {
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
	term     *term
	trigrams int
}

func (s *spellingIndex) add(stem string, t *term) {
	trigrams := appendTrigrams(make([]trigram, 0, 32), stem)
	if len(trigrams) < shortestSimilar-1 {
		return
	}
	if s.holders == nil {
		s.holders = map[trigram][]int32{}
	}
	for _, g := range trigrams {
		s.holders[g] = append(s.holders[g], int32(len(s.stems)))
	}
	s.stems = append(s.stems, spelledStem{t, len(trigrams)})
}

// appendSimilar appends the stems that are like one. Shared has a zero for each stem, and is left so.
func (s *spellingIndex) appendSimilar(matches []match, stem string, shared []uint16) []match {
	trigrams := appendTrigrams(make([]trigram, 0, 32), stem)
	if len(trigrams) < shortestSimilar-1 {
		return matches
	}
	for _, g := range trigrams {
		for _, i := range s.holders[g] {
			shared[i]++
		}
	}
	for _, g := range trigrams {
		for _, i := range s.holders[g] {
			if shared[i] > 1 {
				similarity := float32(shared[i]) / float32(math.Sqrt(float64(len(trigrams)*s.stems[i].trigrams)))
				if similarity >= leastSimilarity {
					matches = append(matches, match{s.stems[i].term, similarWeight * similarity})
				}
			}
			shared[i] = 0
		}
	}
	return matches
}
