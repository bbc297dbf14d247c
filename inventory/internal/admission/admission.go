// Package admission lets an Auth step of ours tell the HTTP handler that it only
// adds to a request's context. The handler then need not copy the request twice.
package admission

import (
	"context"
	"net/http"
)

// A Step is middleware that either refuses a request or adds to its context.
type Step struct {
	// Admit returns the caller's context, which comes from ctx. Or else it answers the request, and returns nil.
	Admit func(ctx context.Context, w http.ResponseWriter, header http.Header) context.Context
	Next  http.Handler
}

func (s *Step) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if ctx := s.Admit(r.Context(), w, r.Header); ctx != nil {
		s.Next.ServeHTTP(w, r.WithContext(ctx))
	}
}
