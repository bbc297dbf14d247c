package search

// What a word counts for in each part of a document.
const (
	nameWeight                = 3.0
	titleWeight               = 1.5 // and an alias
	toolsetWeight             = 1.0
	leadWeight                = 1.5 // the description's first sentence
	descriptionWeight         = 0.8
	argumentNameWeight        = 0.5
	choiceWeight              = 0.7
	argumentDescriptionWeight = 0.25
)

// The parameters of BM25F: how soon repeating a word stops helping, and how
// much the length of each field counts against it.
const (
	saturation            = 1.5
	nameLengthBias        = 0.5
	descriptionLengthBias = 0.6
	argumentLengthBias    = 0.6
)

// What each way of matching counts for, where a word's stem counts for 1.
const (
	exactWeight     = 0.25 // added when the word has the same form too
	pairWeight      = 0.25 // added when two words are neighbours in both
	compoundWeight  = 0.8  // two words of the query are one in the document
	synonymWeight   = 0.6
	relatedWeight   = 0.3
	similarWeight   = 0.6 // times the share of letters in common
	leastSimilarity = 0.45
	alsoWeight      = 0.1 // of the matches of a word beside its best
	vagueWeight     = 0.4 // of a word that says little about a task
	characterWeight = 0.3 // of one character, in a script without spaces
	coverageBonus   = 0.3 // the gain of a document whose whole name is in the query
)
