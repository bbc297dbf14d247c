package defs

import (
	"context"
	"fmt"
	"io/fs"
	"math"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Topic is a prompt's arguments.
type Topic struct {
	// What to summarize.
	Topic string `json:"topic"`
	Words int    `json:"words" default:"50" minimum:"1"`
}

// Summarize asks for a summary.
//
//inv:prompt summarize
//inv:alias digest
//inv:toolsets notes
//inv:scopes notes:read
//inv:complete Numbers
func Summarize(_ context.Context, in Topic) (string, error) {
	if in.Topic == "panic" {
		panic("the password is hunter2")
	}
	return fmt.Sprintf("Summarize %s in %d words.", in.Topic, in.Words), nil
}

// Numbers completes an argument with as many numbers as its value says.
func Numbers(_ context.Context, req *mcp.CompleteRequest) ([]string, error) {
	n, err := strconv.Atoi(req.Params.Argument.Value)
	var values []string
	for i := range n {
		values = append(values, strconv.Itoa(i))
	}
	return values, err
}

// Audit is a prompt for admins.
//
//inv:prompt audit
//inv:toolsets admin
//inv:scopes none
func Audit(context.Context) (string, error) { return "Audit the server.", nil }

// Guide is open to all.
//
//inv:resource guide docs://guide
//inv:toolsets notes
//inv:scopes none
//inv:mime text/markdown
//inv:subscribable
func Guide(context.Context) (string, error) { return "# Guide", nil }

// Secret is for admins, though [Document] matches its URI too.
//
//inv:resource secret docs://secret
//inv:toolsets admin
//inv:scopes audit
//inv:subscribable
func Secret(context.Context) ([]byte, error) { return []byte("secret"), nil }

// DocumentName is the variables of [Document].
type DocumentName struct {
	Name    string `json:"name"`
	Version int    `json:"v" default:"1"`
}

// Document serves any name.
//
//inv:resource document docs://{name}{?v}
//inv:toolsets notes
//inv:scopes none
//inv:complete Numbers
func Document(_ context.Context, in DocumentName) (DocumentName, error) {
	if in.Name == "panic" {
		panic("the password is hunter2")
	}
	return in, nil
}

// Page names a page of a book.
type Page struct {
	Book    string `json:"book"`
	Page    string `json:"page"`
	Version int    `json:"v,omitempty"`
}

// AnyPage serves any page. One of them cannot be encoded.
//
//inv:resource page books://{book}/{page}{?v}
//inv:toolsets notes
//inv:scopes none
//inv:subscribable
func AnyPage(_ context.Context, in Page) (*mcp.ReadResourceResult, error) {
	result := &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: in.Book + " " + in.Page}}}
	if in.Page == "nan" {
		result.Meta = mcp.Meta{"score": math.NaN()}
	}
	return result, nil
}

// LastPage is for admins, though [AnyPage] matches its URIs too.
//
//inv:resource last_page books://{book}/last
//inv:toolsets admin
//inv:scopes none
func LastPage(context.Context, *mcp.ReadResourceRequest) (string, error) { return "the end", nil }

// File serves any path.
//
//inv:resource file files://{+path}
//inv:toolsets notes
//inv:scopes none
func File(_ context.Context, in struct {
	Path string `json:"path"`
}) (string, error) {
	switch in.Path {
	case "absent":
		return "", &fs.PathError{Op: "open", Path: "/srv/absent", Err: fs.ErrNotExist}
	case "unknown":
		return "", fmt.Errorf("looking it up: %w", mcp.ResourceNotFoundError(in.Path))
	case "locked":
		return "", fs.ErrPermission
	}
	return "file " + in.Path, nil
}

// PrivateFile is for admins, though [File] matches its URIs too.
//
//inv:resource private_file files://private{/path*}
//inv:toolsets admin
//inv:scopes none
//inv:complete Numbers
func PrivateFile(_ context.Context, in struct {
	Path []string `json:"path"`
}) (string, error) {
	return fmt.Sprint("private ", in.Path), nil
}
