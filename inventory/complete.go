package inventory

import (
	"context"
	"errors"
	"maps"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// complete answers for the catalog's prompts and templates, and leaves the
// rest to the server's own completion handler, which next runs.
func (r *registration) complete(ctx context.Context, req *mcp.CompleteRequest, next func() (mcp.Result, error)) (mcp.Result, error) {
	ref := req.Params.Ref
	if ref == nil || req.Params.Argument.Name == "" {
		return next() // the SDK refuses it
	}
	kind, name := KindPrompt, ref.Name
	if ref.Type != "ref/prompt" {
		kind, name = KindResource, ref.URI
	}
	item, err := r.referenced(ctx, req, kind, name)
	owned := !errors.Is(err, errUnowned)
	switch {
	case errors.Is(err, errHidden):
		return nil, unknown(kind, name)
	case err != nil && owned:
		return nil, err
	}

	if completer := r.handlers.completer(item); owned && completer != nil {
		result, err := contain(ctx, r.dispatcher, name, func() (*mcp.CompleteResult, error) { return completer(ctx, req) })
		if err != nil {
			return nil, err
		}
		result.Meta = maps.Clone(result.Meta)
		if result.Completion.Values == nil {
			result.Completion.Values = []string{}
		}
		return result, nil
	}

	result, err := next()
	if coded, ok := errors.AsType[*jsonrpc.Error](err); !ok || coded.Code != jsonrpc.CodeMethodNotFound {
		return result, err
	}
	if !owned {
		return nil, unknown(kind, name)
	}
	return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: []string{}}}, nil
}

// referenced returns the item that a completion is for.
func (r *registration) referenced(ctx context.Context, req mcp.Request, kind Kind, name string) (int, error) {
	p := r.begin(ctx, req)
	defer p.logErrors()
	if kind == KindPrompt {
		if variants := r.catalog.named(kind, name, false); r.serves(kind) && !variants.empty() {
			return p.resolve(kind, variants)
		}
		return 0, errUnowned
	}
	if r.router == nil {
		return 0, errUnowned
	}
	if variants, ok := r.router.resources[canonicalURI(name)]; ok && r.serves(KindResource) {
		return p.resolveAny(KindResource, variants)
	}
	for _, template := range r.router.templates {
		if template.text == name && r.serves(KindTemplate) {
			return p.resolveAny(KindTemplate, template.variants)
		}
	}
	return 0, errUnowned
}
