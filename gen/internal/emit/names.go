package emit

import (
	"go/types"
	"path"
	"strconv"
	"strings"

	"github.com/invgen/invgen/gen/internal/model"
	"github.com/invgen/invgen/internal/goname"
)

// names hands out the names of the generated package's imports and unexported declarations.
type names struct {
	taken    map[string]bool
	packages map[string]string // by path
}

// reserved are the names that generated code declares for itself, and init, which Go reserves.
var reserved = strings.Fields("catalog handlers ctx deps call get read req variables in d v err item entries init")

func newNames() names {
	n := names{taken: map[string]bool{}, packages: map[string]string{}}
	for _, name := range append(types.Universe.Names(), reserved...) {
		n.taken[name] = true
	}
	for _, importPath := range []string{inventoryPath, bindPath, decodePath, replyPath, sdkPath, "context", "time"} {
		n.packages[importPath] = n.claim(path.Base(importPath))
	}
	return n
}

// claim returns a name, with a number if it is taken. Callers make theirs of a
// package's name and a declaration's, so that takes two packages of one name.
func (n names) claim(name string) string {
	candidate := name
	for i := 2; n.taken[candidate]; i++ {
		candidate = name + strconv.Itoa(i)
	}
	n.taken[candidate] = true
	return candidate
}

// ofPackage returns a name in lower case, which no declaration's is.
func (n names) ofPackage(pkg *types.Package) string {
	if n.packages[pkg.Path()] == "" {
		name := strings.ToLower(pkg.Name())
		if n.taken[name] || name != pkg.Name() {
			name += "pkg"
		}
		n.packages[pkg.Path()] = n.claim(name)
	}
	return n.packages[pkg.Path()]
}

// labelOf returns the end of the names that are made for one of the user's declarations.
func labelOf(object types.Object) string {
	return goname.Identifier(object.Pkg().Name()) + object.Name()
}

// handlerLabel needs no package for a method, since each receiver is a field of Deps.
func handlerLabel(h *model.Handler) string {
	if h.Receiver != nil {
		return h.Receiver.Name() + h.Func.Name()
	}
	return labelOf(h.Func)
}
