package selection

import (
	"iter"
	"math/bits"
)

// A Set is a bitset of any width. Words past its end are zero.
type Set []uint64

const wordBits = 64

func wordsFor(members int) int { return (members + wordBits - 1) / wordBits }

func bitOf(member int) uint64 { return 1 << (uint(member) % wordBits) }

func setOf(member int) (set Set) {
	set.add(member)
	return set
}

// Has reports whether member is in the set.
func (s Set) Has(member int) bool { return s.word(member/wordBits)&bitOf(member) != 0 }

func (s Set) word(w int) uint64 {
	if uint(w) < uint(len(s)) {
		return s[w]
	}
	return 0
}

// add puts a member in the set, and widens the set if it must.
func (s *Set) add(member int) {
	for len(*s) <= member/wordBits {
		*s = append(*s, 0)
	}
	(*s)[member/wordBits] |= bitOf(member)
}

func (s Set) addSpan(members Span) {
	for w := range members.words() {
		s[w] |= members.mask(w)
	}
}

func (s Set) union(other Set) {
	for w, word := range other {
		s[w] |= word
	}
}

// Intersect drops the members that other lacks.
func (s Set) Intersect(other Set) {
	for w := range s {
		s[w] &= other.word(w)
	}
}

// Where returns the members that keep accepts.
func (s Set) Where(keep func(member int) bool) Set {
	kept := make(Set, len(s))
	for member := range s.Members() {
		if keep(member) {
			kept.add(member)
		}
	}
	return kept
}

// Overlaps reports whether the sets have a member in common.
func (s Set) Overlaps(other Set) bool {
	for w, word := range s {
		if word&other.word(w) != 0 {
			return true
		}
	}
	return false
}

// Count returns the number of members.
func (s Set) Count() int {
	n := 0
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// Members yields the members in order.
func (s Set) Members() iter.Seq[int] {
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

// Pick returns the entries of a table that are in a set, where the first entry is member first.
func Pick[T any](table []T, first int, members Set) []*T {
	picked := make([]*T, members.Count())
	n := 0
	for w, word := range members {
		for ; word != 0; word &= word - 1 {
			picked[n] = &table[lowest(w, word)-first]
			n++
		}
	}
	return picked
}

// lowest returns the first member of word w.
func lowest(w int, word uint64) int { return w*wordBits + bits.TrailingZeros64(word) }

// A Span is a run of items: those of one kind, or the variants of one name.
type Span struct{ Start, End int }

// Empty reports whether the span has no items.
func (s Span) Empty() bool { return s.Start == s.End }

// words yields the index of each word that the span touches.
func (s Span) words() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w := s.Start / wordBits; w*wordBits < s.End; w++ {
			if !yield(w) {
				return
			}
		}
	}
}

// mask returns the span's members in word w, which it must touch.
func (s Span) mask(w int) uint64 {
	first := max(s.Start-w*wordBits, 0)
	end := min(s.End-w*wordBits, wordBits)
	return (1<<uint(end) - 1) &^ (1<<uint(first) - 1)
}

// inlineWords is room for the sets of a catalog of some hundred items, which
// then take no allocation of their own.
const inlineWords = 16

// A setStorage hands out empty sets from one block, so that a selection costs one
// allocation however many sets it holds.
type setStorage []uint64

func (s *setStorage) take(members int) Set {
	n := wordsFor(members)
	if n > len(*s) {
		return make(Set, n)
	}
	set := Set((*s)[:n:n])
	*s = (*s)[n:]
	return set
}
