package shape

import (
	"go/types"
	"strings"
)

// signatures holds the parameters and results of each method that changes a type's JSON.
var signatures = map[string]string{
	"MarshalJSON":   "() ([]byte, error)",
	"MarshalJSONTo": "(*jsontext.Encoder) (error)",
	"MarshalText":   "() ([]byte, error)",
	"AppendText":    "([]byte) ([]byte, error)",
	"UnmarshalJSON": "([]byte) (error)",
	"UnmarshalText": "([]byte) (error)",
}

// method returns one of those methods of *t, or nil.
func method(t types.Type, name string) *types.Func {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Interface:
		return nil
	}
	object, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	f, ok := object.(*types.Func)
	if !ok || f.Signature().Variadic() || tupleString(f.Signature().Params())+" "+tupleString(f.Signature().Results()) != signatures[name] {
		return nil
	}
	return f
}

var byteSlice = types.NewSlice(types.Typ[types.Byte])

func tupleString(tuple *types.Tuple) string {
	var texts []string
	for v := range tuple.Variables() {
		if types.Identical(v.Type(), byteSlice) {
			texts = append(texts, "[]byte") // however it is spelt
		} else {
			texts = append(texts, TypeString(types.Unalias(v.Type())))
		}
	}
	return "(" + strings.Join(texts, ", ") + ")"
}

// fromTime reports whether t has a method, and it is time.Time's own, perhaps through embedding.
func fromTime(t types.Type, name string) bool {
	f := method(t, name)
	return f != nil && f.Pkg().Path() == "time"
}

// Marshals reports whether a type has its own way to write itself as JSON.
func Marshals(t types.Type) bool { return marshalsJSON(t) || marshalsText(t) }

func marshalsJSON(t types.Type) bool {
	return method(t, "MarshalJSON") != nil || method(t, "MarshalJSONTo") != nil
}

func marshalsText(t types.Type) bool {
	return method(t, "MarshalText") != nil || method(t, "AppendText") != nil
}

// selfDecoding returns the kind of a type that is not decoded by its structure, or Invalid.
func selfDecoding(t types.Type) Kind {
	switch {
	case IsNamed(t, "time", "Time"):
		return Time
	case IsNamed(t, "encoding/json", "Number"):
		return Number
	case method(t, "UnmarshalJSON") != nil && !fromTime(t, "UnmarshalJSON"):
		return JSON
	case method(t, "UnmarshalText") != nil:
		return Text
	}
	return Invalid
}
