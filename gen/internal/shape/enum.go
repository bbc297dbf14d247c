package shape

import (
	"cmp"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/invgen/invgen/gen/internal/diag"
	"github.com/invgen/invgen/gen/internal/directive"
	"github.com/invgen/invgen/gen/internal/load"
)

// Enum returns the values of a type that is marked //inv:enum, and reports a
// type that cannot have any. It returns nil for other types.
func (a *Analyzer) Enum(name *types.TypeName) []Value {
	values, known := a.enums[name]
	if known {
		return values
	}
	basic, _ := name.Type().Underlying().(*types.Basic)
	switch {
	case !directive.OfType(a.program, name).Says(directive.Enum):
	case name.IsAlias():
		a.diags.Errorf(a.program.Pos(name), "%s is an alias, so it has no constants of its own to be an enum of; drop the =", name.Name())
	case basic == nil || basic.Info()&(types.IsString|types.IsInteger) == 0:
		a.diags.Errorf(a.program.Pos(name), "an enum must be a string or an integer type, and %s is neither", name.Name())
	case selfDecoding(name.Type()) != Invalid:
		a.diags.Errorf(a.program.Pos(name), "%s decodes itself, so its constants do not say what a caller sends; list that in an enum tag instead", name.Name())
	default:
		constants := a.program.Constants(name)
		a.reportLost(name, constants)
		if values = a.valuesOf(constants.Known); values == nil && constants.Unknown == nil {
			a.diags.Errorf(a.program.Pos(name), "the enum %s has no constants; each needs the type, as in: const A %[1]s = ...", name.Name())
		}
	}
	a.enums[name] = values
	return values
}

// enumOf returns the name and the values of a type, if it is an enum.
func (a *Analyzer) enumOf(t types.Type) (name string, values []Value) {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return "", nil
	}
	return named.Obj().Name(), a.Enum(named.Obj())
}

// reportLost reports the constants that look like values of an enum, and would not be.
func (a *Analyzer) reportLost(name *types.TypeName, constants load.Constants) {
	for _, c := range constants.Unknown {
		a.diags.Errorf(c.Pos(), "the value of %s depends on another package, so the enum %s would lack it; write a literal, or add %s to the packages that invgen reads",
			c.Name, name.Name(), name.Pkg().Path())
	}
	for _, c := range constants.Untyped {
		if a.program.Owns(name.Pkg()) && c.Val().Kind() == constants.Known[0].Val().Kind() {
			a.diags.Warnf(diag.UntypedConstant, c.Pos(), "%s has no type, so it is not a value of the enum %s; write %[1]s %[2]s = ..., or move it out of the group", c.Name(), name.Name())
		}
	}
}

// valuesOf returns the values in source order, or sorted if they are spread
// over several files, whose order means nothing.
func (a *Analyzer) valuesOf(constants []*types.Const) []Value {
	files := map[string]bool{}
	for _, c := range constants {
		files[a.diags.Position(c.Pos()).Filename] = true
	}
	slices.SortStableFunc(constants, func(x, y *types.Const) int {
		byValue := 0
		if constant.Compare(x.Val(), token.LSS, y.Val()) {
			byValue = -1
		} else if constant.Compare(x.Val(), token.GTR, y.Val()) {
			byValue = 1
		}
		if len(files) > 1 {
			return byValue
		}
		return cmp.Or(a.diags.Compare(x.Pos(), y.Pos()), byValue)
	})

	var values []Value
	seen := map[Value]bool{}
	for _, c := range constants {
		value := Value(c.Val().ExactString())
		if c.Val().Kind() == constant.String {
			value = quote(constant.StringVal(c.Val()))
		}
		if !seen[value] {
			values, seen[value] = append(values, value), true
		}
	}
	return values
}
