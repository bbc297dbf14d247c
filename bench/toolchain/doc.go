// Package toolchain times the invgen command, stringer and the compiler on the
// synthetic catalogs.
//
// It has a test binary of its own, which links no catalog, because on Linux a
// child's peak memory is never reported as less than its parent's.
package toolchain
