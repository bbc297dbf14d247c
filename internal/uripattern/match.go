package uripattern

import (
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"
)

// A byteSet says of each byte whether it is a member.
type byteSet [256]bool

func (s *byteSet) add(members string) {
	for i := range len(members) {
		s[members[i]] = true
	}
}

func (s *byteSet) addAll(other *byteSet) {
	for c, member := range other {
		s[c] = s[c] || member
	}
}

const (
	unreserved = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~"
	delimiters = ":/?#[]@!$&'()*+,;="
)

// A step matches fixed text, or the run of bytes that holds one variable of
// an expression. A list's run takes all that is left of its expression.
type step struct {
	part    int
	prefix  string // the fixed text, or what comes before the run
	escaped string // the fixed text as RFC 6570 expands it

	first, last bool    // of the runs of its expression
	exit        int     // the step after the expression
	yields      bool    // another expression follows at once, and gets all that it can match
	strict      byteSet // what the run may hold beside escapes
	lenient     byteSet // the same, in a URI that a person wrote
	follow      byteSet // what can come after the run
}

// steps returns the steps that match the template, which it compiles on first use.
func (p *Pattern) steps() []step {
	p.compile.Do(func() {
		for i, part := range p.Parts {
			if part.Text != "" {
				p.program = append(p.program, step{part: i, prefix: part.Text, escaped: escapeBeyondASCII(part.Text)})
			} else {
				p.compileExpression(i)
			}
		}
		setFollowers(p.program)
	})
	return p.program
}

func (p *Pattern) compileExpression(index int) {
	part := p.Parts[index]
	runs := len(part.Variables)
	if part.Named() && part.HasList() {
		runs = 1
	}
	exit := len(p.program) + runs
	yields := index+1 < len(p.Parts) && p.Parts[index+1].Prefix() != ""
	for i := range runs {
		s := step{part: index, prefix: part.separator(), first: i == 0, last: i == runs-1, exit: exit, yields: yields}
		if s.first {
			s.prefix = part.Prefix()
		}
		s.strict.add(unreserved + ",")
		if part.Named() {
			s.strict.add("=")
		}
		if s.last && part.HasList() {
			s.strict.add("=" + part.separator())
		}
		if part.Reserved() {
			s.strict.add(delimiters)
		}
		for c, allowed := range s.strict {
			s.lenient[c] = allowed || strings.IndexByte("%/?#;&", byte(c)) < 0
		}
		p.program = append(p.program, s)
	}
}

// setFollowers lets a run pass quickly over the places where it cannot end.
func setFollowers(steps []step) {
	var next byteSet // what the part after this step's can begin with
	for i := range slices.Backward(steps) {
		s := &steps[i]
		if s.escaped != "" {
			next = byteSet{}
			next.add(s.prefix[:1] + s.escaped[:1])
			continue
		}
		s.follow = next
		if !s.last {
			s.follow.add(steps[i+1].prefix)
		}
		switch {
		case s.first && s.prefix != "":
			next.add(s.prefix)
		case s.first:
			next.addAll(&s.lenient)
			next.add("%")
		}
	}
}

func escapeBeyondASCII(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if r < utf8.RuneSelf {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString(url.PathEscape(string(r)))
		}
	}
	return escaped.String()
}

// A matcher backtracks through the steps, and never tries a place twice.
type matcher struct {
	steps   []step
	uri     string
	lenient bool
	spans   []span   // by part: where an expression's values are
	failed  [][]bool // by step: the places in its run from which nothing matches
}

type span struct{ start, end int }

// match reports whether the steps from i on match the URI from a place on.
func (m *matcher) match(i, at int) bool {
	if i == len(m.steps) {
		return at == len(m.uri)
	}
	s := &m.steps[i]
	if s.escaped != "" {
		if strings.HasPrefix(m.uri[at:], s.prefix) {
			return m.match(i+1, at+len(s.prefix))
		}
		return strings.HasPrefix(m.uri[at:], s.escaped) && m.match(i+1, at+len(s.escaped))
	}
	if m.matchRun(i, at) {
		m.spans[s.part].start = at + len(s.prefix)
		return true
	}
	// An expression with no values leaves no trace, not even its prefix.
	return s.prefix != "" && m.match(s.exit, at)
}

// matchRun is match for a run that is there, with its prefix.
func (m *matcher) matchRun(i, at int) bool {
	s := &m.steps[i]
	if !strings.HasPrefix(m.uri[at:], s.prefix) {
		return false
	}
	start := at + len(s.prefix)
	limit := m.reach(i, start)
	end, direction := limit, -1
	if s.yields {
		end, direction = start, 1
	}
	for ; start <= end && end <= limit; end += direction {
		if end < len(m.uri) && !s.follow[m.uri[end]] {
			continue
		}
		if strings.Contains(m.uri[max(start, end-2):end], "%") {
			continue // that would cut an escape
		}
		if !s.last && m.matchRun(i+1, end) {
			return true
		}
		if m.match(s.exit, end) {
			m.spans[s.part].end = end
			return true
		}
	}
	m.fail(i, start, limit)
	return false
}

// reach returns the last place where a run could end that has not been tried.
func (m *matcher) reach(i, at int) int {
	allowed := &m.steps[i].strict
	if m.lenient {
		allowed = &m.steps[i].lenient
	}
	var failed []bool
	if m.failed != nil {
		failed = m.failed[i]
	}
	for uri := m.uri; ; {
		switch {
		case failed != nil && failed[at]:
			return at - 1
		case at < len(uri) && allowed[uri[at]]:
			at++
		case StartsWithEscape(uri[at:]):
			at += len("%00")
		default:
			return at
		}
	}
}

func (m *matcher) fail(i, start, limit int) {
	if m.failed == nil {
		m.failed = make([][]bool, len(m.steps))
	}
	if m.failed[i] == nil {
		m.failed[i] = make([]bool, len(m.uri)+1)
	}
	for at := start; at <= limit; at++ {
		m.failed[i][at] = true
	}
}

// StartsWithEscape reports whether text begins with a percent sign and two hexadecimal digits.
func StartsWithEscape(text string) bool {
	return len(text) >= 3 && text[0] == '%' && isHex(text[1]) && isHex(text[2])
}

func isHex(c byte) bool { return c-'0' < 10 || (c|0x20)-'a' < 6 }
