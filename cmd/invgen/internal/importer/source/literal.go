package source

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/naming"
	"github.com/invgen/invgen/inventory/rest"
)

// A literal is the elements of a composite literal.
type literal []string

func (l literal) inline() string { return "{" + strings.Join(l, ", ") + "}" }

func (l literal) block() string { return "{\n" + strings.Join(l, ",\n") + ",\n}" }

// fieldsOf returns those of one of package rest's structs, less the ones that are zero.
// named holds the source to write for some fields, in place of their values.
func fieldsOf(value any, named map[string]string) (fields literal) {
	for field, value := range reflect.ValueOf(value).Fields() {
		isEmpty := value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0
		if source := named[field.Name]; source != "" {
			fields = append(fields, field.Name+": "+source)
		} else if !isEmpty || field.Name == "Format" { // whose zero has a name
			fields = append(fields, field.Name+": "+sourceOf(value.Interface()))
		}
	}
	return fields
}

var formatNames = map[rest.Format]string{
	rest.JSONBody: "rest.JSONBody", rest.FormBody: "rest.FormBody", rest.MultipartBody: "rest.MultipartBody",
	rest.TextBody: "rest.TextBody", rest.BinaryBody: "rest.BinaryBody",
}

// sourceOf returns a value as Go source. An element of a list has no type before it.
func sourceOf(value any) string {
	switch value := value.(type) {
	case rest.Location, rest.Style:
		return "rest." + naming.Go(fmt.Sprint(value))
	case rest.Format:
		return formatNames[value]
	case *rest.Body:
		return "&rest.Body" + fieldsOf(*value, nil).inline()
	case rest.Parameter, rest.Field:
		return fieldsOf(value, nil).inline()
	case rest.Scheme:
		constants := map[string]string{rest.Bearer: "rest.Bearer", rest.Basic: "rest.Basic"}
		return fieldsOf(value, map[string]string{"HTTP": constants[value.HTTP]}).inline()
	case rest.Requirement:
		return elementsOf(value).inline()
	case []rest.Parameter, []rest.Field, []rest.Requirement:
		return fmt.Sprintf("%T", value) + elementsOf(value).block()
	}
	return fmt.Sprintf("%#v", value)
}

func elementsOf(list any) (elements literal) {
	for _, element := range reflect.ValueOf(list).Seq2() {
		elements = append(elements, sourceOf(element.Interface()))
	}
	return elements
}
