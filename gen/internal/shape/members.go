package shape

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/invgen/invgen/gen/internal/diag"
	"github.com/invgen/invgen/internal/goname"
)

// A member is a struct field that encoding/json reads and writes.
type member struct {
	name    string
	tagged  bool
	options []string
	tag     string
	// path leads through embedded structs to the field, and index numbers its steps.
	path  []*types.Var
	index []int
}

func (m *member) field() *types.Var { return m.path[len(m.path)-1] }

// ourTag returns the member's tag with any settings of invopop/jsonschema translated.
// They are a mistake where the tag can be changed; elsewhere this is how they take effect.
func (m *member) ourTag() string { return translate(m.tag, m.field().Type()).tag }

func (m *member) omitted() bool {
	return slices.Contains(m.options, "omitempty") || slices.Contains(m.options, "omitzero")
}

// quoted reports whether the "string" option applies.
func (m *member) quoted() bool {
	t := types.Unalias(m.field().Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&(types.IsBoolean|types.IsNumeric|types.IsString) != 0 && slices.Contains(m.options, "string")
}

func (m *member) behindPointer() bool {
	return slices.ContainsFunc(m.path[:len(m.path)-1], func(v *types.Var) bool { return isPointer(v.Type()) })
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

func pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

func containsType(all []types.Type, t types.Type) bool {
	return slices.ContainsFunc(all, func(other types.Type) bool { return types.Identical(other, t) })
}

// membersOf lists a struct's members in source order, by encoding/json's rules:
// of those with one name the shallowest wins, then a tagged one, and else none.
func (a *Analyzer) membersOf(t types.Type) []member {
	if known, ok := a.members.At(t).([]member); ok {
		return known
	}
	candidates := candidatesOf(t)
	slices.SortStableFunc(candidates, func(x, y member) int { return cmp.Or(strings.Compare(x.name, y.name), x.rank()-y.rank()) })
	members := []member{}
	for i, m := range candidates {
		switch {
		case i > 0 && candidates[i-1].name == m.name:
		case i+1 < len(candidates) && candidates[i+1].name == m.name && candidates[i+1].rank() == m.rank():
			if a.program.Owns(m.field().Pkg()) {
				a.diags.Warnf(diag.DuplicateField, a.program.Pos(m.field()), "the JSON name %q is also that of the field at %s, so in %s neither is used",
					m.name, a.diags.Position(a.program.Pos(candidates[i+1].field())), TypeString(t))
			}
		default:
			members = append(members, m)
		}
	}
	slices.SortFunc(members, func(x, y member) int { return slices.Compare(x.index, y.index) })
	a.members.Set(t, members)
	return members
}

func (a *Analyzer) memberNames(t types.Type) (names []string) {
	for _, m := range a.membersOf(t) {
		names = append(names, m.name)
	}
	return names
}

func (m *member) rank() int {
	if m.tagged {
		return 2 * len(m.path)
	}
	return 2*len(m.path) + 1
}

// candidatesOf lists the fields of a struct and of those that it embeds, level by level.
func candidatesOf(root types.Type) []member {
	type embedded struct {
		typ   types.Type
		at    member
		twice bool // embedded more than once at its level, which cancels its fields
	}
	var (
		candidates []member
		seen       []types.Type
	)
	for level := []embedded{{typ: root}}; len(level) > 0; {
		var next []embedded
		for _, e := range level {
			if containsType(seen, e.typ) {
				continue
			}
			seen = append(seen, e.typ)
			fields := e.typ.Underlying().(*types.Struct)
			for i := range fields.NumFields() {
				m, inner := candidate(fields, i, e.at)
				again := slices.IndexFunc(next, func(n embedded) bool { return inner != nil && types.Identical(n.typ, inner) })
				switch {
				case again >= 0:
					next[again].twice = true
				case inner != nil:
					next = append(next, embedded{typ: inner, at: m})
				case m.name != "" && e.twice:
					candidates = append(candidates, m, m)
				case m.name != "":
					candidates = append(candidates, m)
				}
			}
		}
		level = next
	}
	return candidates
}

// candidate returns field i as a member, which has no name if JSON skips it,
// and the struct whose fields take its place if it is embedded.
func candidate(fields *types.Struct, i int, parent member) (m member, inner types.Type) {
	field, tag := fields.Field(i), fields.Tag(i)
	_, isStruct := pointee(field.Type()).Underlying().(*types.Struct)
	embedsStruct := field.Embedded() && isStruct
	json := reflect.StructTag(tag).Get("json")
	if isVisible := field.Exported() || embedsStruct; json == "-" || !isVisible {
		return member{}, nil
	}
	options := strings.Split(json, ",")
	m = member{
		name:    field.Name(),
		options: options[1:],
		tag:     tag,
		path:    append(slices.Clip(parent.path), field),
		index:   append(slices.Clip(parent.index), i),
	}
	if goname.IsJSONName(options[0]) {
		m.name, m.tagged = options[0], true
	} else if embedsStruct {
		inner = pointee(field.Type())
	}
	return m, inner
}

// eachField visits the fields of a struct and of those that it embeds, even the
// ones that JSON skips. inlined is set for a struct whose fields take its place.
func eachField(root types.Type, visit func(field *types.Var, tag string, inlined bool)) {
	structs := []types.Type{root}
	for n := 0; n < len(structs); n++ {
		fields := structs[n].Underlying().(*types.Struct)
		for i := range fields.NumFields() {
			var inner types.Type
			if fields.Field(i).Embedded() {
				_, inner = candidate(fields, i, member{})
			}
			visit(fields.Field(i), fields.Tag(i), inner != nil)
			if inner != nil && !containsType(structs, inner) {
				structs = append(structs, inner)
			}
		}
	}
}

// selectors returns the shortest way for another package to reach a member of t, or nil if there is none.
func (m *member) selectors(t types.Type) []Step {
	var steps []Step
	for from := 0; from < len(m.path); {
		// A selector may skip embedded structs, but not a pointer, which has to be allocated.
		to := from
		for to < len(m.path)-1 && !isPointer(m.path[to].Type()) {
			to++
		}
		for ; to >= from; to-- {
			found, index, _ := types.LookupFieldOrMethod(t, true, nil, m.path[to].Name())
			if _, isField := found.(*types.Var); isField && slices.Equal(index, m.index[from:to+1]) {
				break
			}
		}
		if to < from {
			return nil
		}
		field := m.path[to]
		steps = append(steps, Step{field.Name(), to < len(m.path)-1 && isPointer(field.Type())})
		t, from = pointee(field.Type()), to+1
	}
	return steps
}
