package rest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/decimal"
	"github.com/invgen/invgen/internal/jsontoken"
	"github.com/invgen/invgen/internal/schema"
)

// A restorer gives one decoded argument what decoding lost of the value that was sent.
//
// A request is made of the handler's values, since the decoder has checked them and
// mended slips such as "42" for 42, and the handler may have changed them. But Go
// values lose things that an API must see:
//
//	sent      {"due": null, "count": "42", "id": 9007199254740993}
//	decoded   {"id":9007199254740992,"count":42}
//	restored  {"due":null,"count":42,"id":9007199254740993}
type restorer struct {
	// inBody keeps null and "", which there mean "clear it". A parameter has no way to say them.
	inBody bool
	out    []byte
	// members is a stack with those of each decoded object that is being restored.
	members []member
}

// restore returns the JSON to send for a value. sent is nil if there was none, and described is its schema, or nil.
func (r *restorer) restore(decoded, sent []byte, described *schema.Node) []byte {
	if sent == nil || string(decoded) == string(sent) {
		return decoded
	}
	r.out = make([]byte, 0, max(len(decoded), len(sent)))
	r.value(index(decoded), index(sent), described)
	return r.out
}

func (r *restorer) value(decoded, sent jsontoken.Value, described *schema.Node) {
	switch kind := decoded.Kind(); {
	case decoded.Text() == sent.Text():
		r.out = append(r.out, decoded.Text()...)
	case kind == '{':
		r.object(decoded, meant(sent), described)
	case kind == '[':
		r.list(decoded, meant(sent), described.Get("items"))
	case kind == '0':
		r.out = append(r.out, exactNumber(decoded.Text(), meant(sent))...)
	default:
		r.out = append(r.out, decoded.Text()...)
	}
}

// exactNumber prefers the decoder's spelling, which has 42 for 42.0, unless a
// float64 has rounded the number or given it an exponent, which not every API reads.
// Any other difference is the handler's own choice.
func exactNumber(decoded string, sent jsontoken.Value) string {
	if sent.Kind() != '0' {
		return decoded
	}
	isExact := !strings.Contains(decoded, "e") && decimal.Parse(decoded).Compare(decimal.Parse(sent.Text())) == 0
	if isExact || !isFloatOf(decoded, sent.Text()) {
		return decoded
	}
	return sent.Text()
}

// isFloatOf reports whether a number is what a float64 makes of another. It compares
// digits, since two long integers that differ by one may round to the same float64.
func isFloatOf(decoded, sent string) bool {
	nearest, err := strconv.ParseFloat(sent, 64)
	if err != nil {
		return false
	}
	written := strconv.FormatFloat(nearest, 'e', -1, 64)
	return decimal.Parse(decoded).Compare(decimal.Parse(written)) == 0
}

func (r *restorer) list(decoded, sent jsontoken.Value, items *schema.Node) {
	r.out = append(r.out, '[')
	sentItems := itemsOf(sent)
	for _, item := range decoded.Items() {
		r.out = jsontoken.Separate(r.out)
		if sentItem, ok := sentItems.Next(); ok {
			r.value(item, sentItem, items)
		} else {
			r.out = append(r.out, item.Text()...)
		}
	}
	r.out = append(r.out, ']')
}

// object writes the members in the order in which they were sent, and then any that only the decoded value has.
func (r *restorer) object(decoded, sent jsontoken.Value, described *schema.Node) {
	if sent.Kind() != '{' {
		r.out = append(r.out, decoded.Text()...)
		return
	}
	outer := len(r.members)
	for key, value := range decoded.Members() {
		r.members = append(r.members, member{name: key.Unquoted(), key: key, value: value})
	}
	members := newMemberSet(r.members[outer:])

	r.out = append(r.out, '{')
	for key, sentValue := range sent.Members() {
		name := key.Unquoted()
		if m := members.find(name); m != nil {
			m.isWritten = true
			r.key(m.key)
			r.value(m.value, sentValue, memberSchema(described, name))
		} else if cleared := clearing(sentValue, memberSchema(described, name)); r.inBody && cleared != "" {
			r.key(key)
			r.out = append(r.out, cleared...)
		}
	}
	for _, m := range members.all {
		if !m.isWritten {
			r.key(m.key)
			r.out = append(r.out, m.value.Text()...)
		}
	}
	r.out = append(r.out, '}')
	r.members = r.members[:outer]
}

func (r *restorer) key(key jsontoken.Value) {
	r.out = append(append(jsontoken.Separate(r.out), key.Text()...), ':')
}

// A member is one of a decoded object.
type member struct {
	name       string
	key, value jsontoken.Value
	isWritten  bool
}

// A memberSet finds an object's members by name.
type memberSet struct {
	all []member
	// byName is only for an object that is too wide to search.
	byName map[string]*member
}

const widestSearched = 16

func newMemberSet(members []member) memberSet {
	set := memberSet{all: members}
	if len(members) > widestSearched {
		set.byName = make(map[string]*member, len(members))
		for i := range members {
			set.byName[members[i].name] = &members[i]
		}
	}
	return set
}

func (s memberSet) find(name string) *member {
	if s.byName != nil {
		return s.byName[name]
	}
	for i := range s.all {
		if s.all[i].name == name {
			return &s.all[i]
		}
	}
	return nil
}

func memberSchema(object *schema.Node, name string) *schema.Node {
	if property := object.Get("properties").Get(name); property != nil {
		return property
	}
	return object.Get("additionalProperties")
}

// clearing returns the JSON of what a value that the decoder read as absent means to
// the API, if anything. For a number or a list, "" is only a client's way to say nothing.
func clearing(sent jsontoken.Value, described *schema.Node) string {
	if sent.Text() == `""` {
		if types := described.Get("type").Strings(); types == nil || slices.Contains(types, "string") {
			return `""`
		}
	}
	if meant(sent).Kind() == 'n' {
		return "null"
	}
	return ""
}

// index takes valid JSON.
func index(text []byte) jsontoken.Value {
	const usualPartLength = 6
	return jsontoken.Index(string(text), len(text)/usualPartLength+1)
}

// meant undoes the way of some clients, which send JSON text in a string.
func meant(sent jsontoken.Value) jsontoken.Value {
	if sent.Kind() == '"' {
		if text := jsontext.Value(sent.Unquoted()); text.IsValid() {
			return index(text)
		}
	}
	return sent
}

// itemsOf takes a lone value as a list of one, as the decoder does.
func itemsOf(sent jsontoken.Value) jsontoken.Sequence {
	if sent.Kind() == '[' {
		return sent.Contents()
	}
	return sent.Alone()
}
