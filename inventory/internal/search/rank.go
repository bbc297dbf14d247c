package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Rank returns at most limit documents, best first, among those whose bit is
// set in visible: document i is bit i%64 of word i/64, and words past the end
// are zero. A document whose name or alias is the query comes first, and those
// that score the same keep their order. One that matches nothing is left out.
func (x *Index) Rank(query string, visible []uint64, limit int) []int {
	if limit <= 0 {
		return nil
	}
	r := x.rankings.Get().(*ranking)
	r.reset(visible)
	words := appendWords(nil, query)
	r.scoreWords(words)
	best := r.appendBest(r.namedBy(strings.TrimSpace(query), words), limit)
	x.rankings.Put(r)
	return best
}

// A ranking holds the working space of one query.
type ranking struct {
	*Index
	documents []standing
	count     int // of the visible documents

	matches []match
	touched []int32 // the documents that the current word matches
	shared  []uint16
}

// A standing is how one document is doing.
type standing struct {
	visible  bool
	scale    [fieldCount]float32 // what makes up for each field's length
	score    float32
	coverage float32 // the share of its name that the query has

	// These are for the current word.
	best, second, bestCoverage float32
}

// A match is a term that can stand for a word of the query.
type match struct {
	term   *term
	weight float32
}

func newRanking(x *Index) *ranking {
	return &ranking{Index: x, documents: make([]standing, len(x.lengths)), shared: make([]uint16, len(x.spelling.stems))}
}

func (r *ranking) reset(visible []uint64) {
	clear(r.documents)
	r.count = 0
	var totals [fieldCount]int
	for i := range min(len(r.documents), 64*len(visible)) {
		if visible[i/64]&(1<<(i%64)) != 0 {
			r.documents[i].visible = true
			r.count++
			for f, length := range r.lengths[i] {
				totals[f] += int(length)
			}
		}
	}
	for f, bias := range [fieldCount]float32{nameLengthBias, descriptionLengthBias, argumentLengthBias} {
		perWord := bias * float32(r.count) / float32(max(totals[f], 1))
		for i := range r.documents {
			r.documents[i].scale[f] = 1 / (1 - bias + perWord*float32(r.lengths[i][f]))
		}
	}
}

// scoreWords scores each word of a query, and each pair of neighbours, once.
func (r *ranking) scoreWords(words []string) {
	isStop := func(word string) bool { return r.lexicon.stop[word] }
	if meaningful := slices.DeleteFunc(slices.Clone(words), isStop); len(meaningful) > 0 {
		words = meaningful
	}
	seen := map[string]bool{}
	var previous, previousStem string
	for _, word := range words {
		stem := stem(word)
		if !seen[stem] {
			seen[stem] = true
			r.scoreWord(word, stem)
		}
		if pair := pairTerm(previousStem, stem); previous != "" && !seen[pair] {
			seen[pair] = true
			r.scorePair(previous, word, pair)
		}
		previous, previousStem = word, stem
	}
}

func (r *ranking) scoreWord(word, stem string) {
	weight := float32(1)
	switch {
	case r.lexicon.vague[stem]:
		weight = vagueWeight
	case isUnspaced(word):
		weight = characterWeight
	}
	own := r.terms[stem]
	r.matches = append(r.matches[:0], match{own, 1})
	r.addAlternatives(stem)
	r.matches = r.spelling.appendSimilar(r.matches, stem, r.shared)
	r.scoreMatches(own, weight)

	r.scoreTerm(r.terms[exactTerm(word)], weight*exactWeight)
}

func (r *ranking) scorePair(first, second, pair string) {
	weight := float32(pairWeight)
	if isUnspaced(first) && isUnspaced(second) {
		weight = 1 // two characters are the nearest thing to a word
	}
	r.scoreTerm(r.terms[pair], weight)

	r.matches = append(r.matches[:0], match{r.terms[stem(first+second)], compoundWeight})
	r.addAlternatives(pair)
	r.scoreMatches(nil, 1)
}

func (r *ranking) addAlternatives(term string) {
	for _, other := range r.lexicon.alternatives[term] {
		r.matches = append(r.matches, match{r.terms[other.term], other.weight})
	}
}

// rarity returns a term's inverse document frequency. A nil term is in no document.
func (r *ranking) rarity(t *term) float32 {
	holders := 0
	if t != nil {
		for i := range t.postings {
			if r.documents[t.postings[i].document].visible {
				holders++
			}
		}
	}
	return float32(math.Log(1 + (float64(r.count-holders)+0.5)/(float64(holders)+0.5)))
}

// strength returns how much a document is about a term, from 0 to 1.
func (d *standing) strength(p *posting) float32 {
	frequency := p.frequency[nameField]*d.scale[nameField] +
		p.frequency[descriptionField]*d.scale[descriptionField] +
		p.frequency[argumentField]*d.scale[argumentField]
	return frequency / (frequency + saturation)
}

// scoreTerm adds to the score of each document that has a term, which may be nil.
func (r *ranking) scoreTerm(t *term, weight float32) {
	if t == nil {
		return
	}
	weight *= r.rarity(t)
	for i := range t.postings {
		if d := &r.documents[t.postings[i].document]; d.visible {
			d.score += weight * d.strength(&t.postings[i])
		}
	}
}

// scoreMatches adds the best of the matches to the score of each document.
// Own is the term that they stand for, or nil.
func (r *ranking) scoreMatches(own *term, weight float32) {
	// A rare synonym of a common word says no more than that word.
	ceiling := r.rarity(own)
	for i, m := range r.matches {
		if m.term == nil || (i > 0 && m.term == own) {
			continue
		}
		worth := m.weight * min(r.rarity(m.term), ceiling)
		for j := range m.term.postings {
			p := &m.term.postings[j]
			d := &r.documents[p.document]
			if !d.visible {
				continue
			}
			if d.best == 0 {
				r.touched = append(r.touched, p.document)
			}
			score := worth * d.strength(p)
			d.best, d.second = max(d.best, score), max(d.second, min(d.best, score))
			d.bestCoverage = max(d.bestCoverage, m.weight*p.nameShare)
		}
	}
	for _, i := range r.touched {
		d := &r.documents[i]
		d.score += weight * (d.best + alsoWeight*d.second)
		d.coverage += d.bestCoverage
		d.best, d.second, d.bestCoverage = 0, 0, 0
	}
	r.touched = r.touched[:0]
}

// namedBy returns the visible documents that a query names: those with that
// very spelling first, and among equals a name before an alias.
func (r *ranking) namedBy(query string, words []string) []int {
	distance := func(n naming) (d int) {
		if n.name != query {
			d += 2
		}
		if n.isAlias {
			d++
		}
		return d
	}
	namings := slices.Clone(r.named[nameKey(words)])
	slices.SortStableFunc(namings, func(a, b naming) int { return cmp.Compare(distance(a), distance(b)) })
	var named []int
	for _, n := range namings {
		isNamed := len(words) > 0 || n.name == query
		if isNamed && r.documents[n.document].visible && !slices.Contains(named, n.document) {
			named = append(named, n.document)
		}
	}
	return named
}

// appendBest appends the documents with the highest scores to those that come first, up to a limit.
func (r *ranking) appendBest(best []int, limit int) []int {
	if len(best) >= limit {
		return best[:limit]
	}
	first := len(best)
	for _, i := range best {
		r.documents[i].score = 0
	}
	var least float32 // what a document must beat
	for i := range r.documents {
		d := &r.documents[i]
		d.score *= 1 + coverageBonus*min(d.coverage, 1)
		if d.score <= least {
			continue
		}
		at := len(best)
		for at > first && r.documents[best[at-1]].score < d.score {
			at--
		}
		if best = slices.Insert(best, at, i); len(best) >= limit {
			best = best[:limit]
			least = r.documents[best[limit-1]].score
		}
	}
	return best
}
