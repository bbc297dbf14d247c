package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime/debug"
)

// version says which code was built. The go command stamps a checkout with its
// tag or commit where it can, and otherwise calls it (devel).
func version(info *debug.BuildInfo) string {
	if info == nil {
		return "(unknown)"
	}
	// Under a replace directive, the required version says nothing of the code.
	if r := info.Main.Replace; r != nil {
		return fmt.Sprintf("%s from %s, built with %s", cmp.Or(r.Version, "(devel)"), filepath.ToSlash(r.Path), info.GoVersion)
	}
	return fmt.Sprintf("%s, built with %s", cmp.Or(info.Main.Version, "(devel)"), info.GoVersion)
}
