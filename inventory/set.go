package inventory

import (
	"iter"
	"math/bits"
)

// A Set is a bitset of any width. Words past its end are zero, so generated
// tables leave them out.
type Set []uint64

const wordBits = 64

func wordsFor(members int) int { return (members + wordBits - 1) / wordBits }

func bitOf(member int) uint64 { return 1 << (uint(member) % wordBits) }

// Has reports whether member is in the set.
func (s Set) Has(member int) bool { return s.word(member/wordBits)&bitOf(member) != 0 }

func (s Set) word(w int) uint64 {
	if uint(w) < uint(len(s)) {
		return s[w]
	}
	return 0
}

func (s Set) add(member int) { s[member/wordBits] |= bitOf(member) }

func (s Set) addSpan(members span) {
	for w := range members.words() {
		s[w] |= members.mask(w)
	}
}

func (s Set) union(other Set) {
	for w, word := range other {
		s[w] |= word
	}
}

func (s Set) intersect(other Set) {
	for w := range s {
		s[w] &= other.word(w)
	}
}

func (s Set) overlaps(other Set) bool {
	for w, word := range s {
		if word&other.word(w) != 0 {
			return true
		}
	}
	return false
}

func (s Set) count() int {
	n := 0
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

func (s Set) members() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(lowest(w, word)) {
					return
				}
			}
		}
	}
}

// lowest returns the first member of word w.
func lowest(w int, word uint64) int { return w*wordBits + bits.TrailingZeros64(word) }

// A span is a run of members: the items of one kind, or the variants of one name.
type span struct{ start, end int }

func (s span) empty() bool { return s.start == s.end }

func (s span) shift(by int) span { return span{s.start + by, s.end + by} }

// words yields the index of each word that the span touches.
func (s span) words() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w := s.start / wordBits; w*wordBits < s.end; w++ {
			if !yield(w) {
				return
			}
		}
	}
}

// mask returns the span's members in word w, which it must touch.
func (s span) mask(w int) uint64 {
	first := max(s.start-w*wordBits, 0)
	end := min(s.end-w*wordBits, wordBits)
	return (1<<uint(end) - 1) &^ (1<<uint(first) - 1)
}

// An arena hands out empty sets from one block, so that a selection costs one
// allocation however many sets it holds.
type arena []uint64

func (a *arena) take(members int) Set {
	n := wordsFor(members)
	if n > len(*a) {
		return make(Set, n)
	}
	set := Set((*a)[:n:n])
	*a = (*a)[n:]
	return set
}
