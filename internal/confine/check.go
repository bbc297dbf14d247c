package confine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/invgen/invgen/internal/jsontoken"
)

// maxDepth counts objects, lists and JSON text in strings. It is twice what a decoder takes.
const maxDepth = 128

// Values is what one caller may touch.
type Values struct {
	Allowed []string
	// Default, unless it is empty, is given to each bound argument that is absent
	// or null, in an object that is there. It too must be allowed.
	Default string
}

// A Call is arguments that have passed [Account.Check].
type Call struct {
	// Arguments is what the handler must get: what was sent, with any default added.
	Arguments []byte
	// Seen holds each allowed value that they have, once. It must not be changed.
	Seen []string
}

// Check refuses arguments with which a handler could get a value that is not
// allowed, or none where the item is bound. The arguments are JSON, and {} if
// none were sent. The error is for the caller: it names the argument and the
// allowed values. Every call of a hidden item is refused.
func (a *Account) Check(arguments []byte, values Values) (Call, error) {
	if a.Standing == Hidden {
		return Call{}, errors.New("the item is hidden by the confinement " + a.rule.Name)
	}
	s := scan{names: &a.names, Values: values, in: cursor{Text: arguments}}
	err := s.whole(a.root, 0)
	switch _, refused := errors.AsType[*refusal](err); {
	case refused:
		return Call{}, fmt.Errorf("%w; the allowed values of %s are: %s", err, a.rule.Name, listed(values.Allowed))
	case err != nil:
		return Call{}, fmt.Errorf("the arguments cannot be checked against the confinement %s: %w", a.rule.Name, err)
	case s.filled != nil:
		arguments = append(s.filled, arguments[s.copied:]...)
	}
	return Call{Arguments: arguments, Seen: s.seen}, nil
}

// NeedsNoValues reports whether arguments pass [Account.Check] whatever is allowed.
// Those of an exempt item do, unless they have a confined name that its schema lacks.
func (a *Account) NeedsNoValues(arguments []byte) bool {
	if a.Standing != Exempt {
		return false
	}
	_, err := a.Check(arguments, Values{})
	return err == nil
}

type cursor = jsontoken.Cursor[[]byte]

// A scan reads arguments once, beside their places. A handler may take the first
// of two equal keys or the last, so it judges both.
type scan struct {
	names *names
	Values
	in cursor

	seen []string
	// isSeen has an entry for each allowed value. It is nil until a call has a second one.
	isSeen map[string]bool

	filled []byte // the arguments up to the offset copied, with the defaults that were added
	copied int
}

// whole reads one value, and refuses text after it.
func (s *scan) whole(p *place, depth int) error {
	err := s.value(p, depth)
	if err == nil && !s.in.AtEnd() {
		return errors.New("more text follows them")
	}
	return err
}

func (s *scan) value(p *place, depth int) error {
	first := s.in.Ahead()
	switch {
	case depth > maxDepth:
		return fmt.Errorf("they are nested deeper than the limit of %d", maxDepth)
	case first == '[':
		return s.list(p, depth+1)
	case first == '{' && !p.bound:
		return s.object(p, depth+1)
	}
	raw, err := s.skip()
	switch {
	case err != nil:
		return err
	case p.bound:
		return s.confined(p, raw)
	case first == '"' && p.takes&object != 0 && (!p.needed || p.takes&text == 0):
		if content := jsontoken.Unquoted(raw); holdsJSON(content) {
			return s.inString(p, content, depth+1)
		}
	}
	if p.needed {
		return refuse("must be an object that has %s", p.needs[0].leaf())
	}
	return nil
}

// skip checks the value that the cursor is at, and returns its text.
func (s *scan) skip() ([]byte, error) {
	start := s.in.At
	_, err := s.in.Skip(maxDepth, func([]byte) bool { return true })
	return s.in.Text[start:s.in.At], err
}

func (s *scan) list(p *place, depth int) error {
	s.in.Accept('[')
	for i := 0; ; i++ {
		switch more, err := s.in.More(i, ']'); {
		case !more && i == 0 && p.needed:
			return refuse("must not be empty")
		case !more:
			return err
		}
		if err := s.value(p, depth); err != nil {
			return within(strconv.Itoa(i), err)
		}
	}
}

func (s *scan) object(p *place, depth int) error {
	s.in.Accept('{')
	sent := make([]bool, len(p.needs))
	read := 0
	for ; ; read++ {
		if more, err := s.in.More(read, '}'); err != nil {
			return err
		} else if !more {
			break
		}
		if err := s.member(p, sent, depth); err != nil {
			return err
		}
	}
	for i, need := range p.needs {
		switch {
		case sent[i]:
		case s.takesDefault(need):
			s.addDefault(need, read)
			read++
		case need == p.others:
			return refuse("must not be empty")
		default:
			return within(need.name, refuse("is required"))
		}
	}
	return nil
}

// confinedKey is the place of a confined name that the schema does not declare.
var confinedKey = &place{takes: anyKind, bound: true, needed: true}

// member reads a key of an object and its value, and marks it in sent if the object needs it.
func (s *scan) member(p *place, sent []bool, depth int) error {
	key, _, err := s.in.Key()
	if err != nil {
		return err
	}
	inner, exact := p.member(key)
	switch {
	case inner != nil:
	case s.names.has(key):
		inner = confinedKey
	case s.names.resemble(key):
		return within(string(key), refuse("looks like a confined argument, and cannot be checked"))
	default:
		inner, exact = cmp.Or(p.others, untyped), true
	}
	if i := slices.Index(p.needs, inner); exact && i >= 0 {
		sent[i] = true
	}
	if exact && s.in.Ahead() == 'n' && s.takesDefault(inner) {
		return s.replaceWithDefault(inner)
	}
	if err := s.value(inner, depth); err != nil {
		return within(string(key), err)
	}
	return nil
}

// confined judges one value of a bound argument.
func (s *scan) confined(p *place, raw []byte) error {
	var value []byte
	switch jsontoken.KindOf(raw[0]) {
	case '"':
		value = jsontoken.Unquoted(raw)
	case '0':
		value = canonical(raw)
	}
	if !s.admit(p, string(value)) {
		return refuse("cannot be %.80s", raw)
	}
	if p.rounds(string(value), raw[0] == '"') {
		return refuse("would be rounded to another value, since its type is not an integer or a string")
	}
	return nil
}

// admit reports whether a value is allowed and can stand at a place, and notes it as seen.
func (s *scan) admit(p *place, value string) bool {
	switch {
	case !p.keeps(value):
		return false
	case s.seen == nil: // most calls have one value, which then costs no memory
		i := slices.Index(s.Allowed, value)
		if i >= 0 {
			s.seen = s.Allowed[i : i+1 : i+1]
		}
		return i >= 0
	case value == s.seen[0]:
		return true
	case s.isSeen == nil:
		s.isSeen = make(map[string]bool, len(s.Allowed))
		for _, allowed := range s.Allowed {
			s.isSeen[allowed] = false
		}
	}
	isSeen, isAllowed := s.isSeen[value]
	if isAllowed && !isSeen {
		kept := strings.Clone(value) // so that the other values need not be on the heap
		s.seen, s.isSeen[kept] = append(s.seen, kept), true
	}
	return isAllowed
}

// inString checks an object or a list that was sent as JSON text. It adds no default there.
func (s *scan) inString(p *place, content []byte, depth int) error {
	outside, fill := s.in, s.Default
	s.in, s.Default = cursor{Text: content}, ""
	err := s.whole(p, depth)
	s.in, s.Default = outside, fill
	return err
}

// leaf returns the path of a bound argument at or below a needed place, quoted.
func (p *place) leaf() string {
	for !p.bound {
		p = p.needs[0]
	}
	return strconv.Quote(p.path)
}

// A refusal says what is wrong with the value at a dotted path in the arguments.
type refusal struct{ path, fault string }

func (r *refusal) Error() string {
	return fmt.Sprintf("%.200s %s", cmp.Or(strings.TrimSuffix(r.path, "."), "the arguments"), r.fault)
}

func refuse(format string, args ...any) error { return &refusal{fault: fmt.Sprintf(format, args...)} }

// within puts a step before the path of a refusal, which gets its path on the way out.
func within(step string, err error) error {
	if refused, ok := errors.AsType[*refusal](err); ok {
		refused.path = fmt.Sprintf("%.200s.%s", step, refused.path)
	}
	return err
}

// maxListed is how many allowed values a refusal names.
const maxListed = 20

func listed(allowed []string) string {
	if len(allowed) == 0 {
		return "none"
	}
	var texts []string
	for _, value := range allowed[:min(len(allowed), maxListed)] {
		texts = append(texts, strconv.Quote(value))
	}
	if more := len(allowed) - len(texts); more > 0 {
		texts = append(texts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(texts, ", ")
}
