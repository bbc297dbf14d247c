// Package tooldefs is the reference catalog: tools, a prompt and a resource
// template for GitHub's REST API, declared with invgen's directives.
//
// The comments on handlers, fields and annotated constants are sent to models,
// and are written for them. Arguments reach a handler validated against their
// tags and with defaults applied.
//
// go-github escapes queries and bodies, but pastes most arguments into a URL's
// path as they are. A handler passes those through segment or escapePath.
package tooldefs

//go:generate go tool invgen
