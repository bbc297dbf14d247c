package tooldefs

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-github/v93/github"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// RepositoryContentArgs holds the variables of a repo:// URI.
type RepositoryContentArgs struct {
	RepoRef
	// The parts of the path from the repository's root.
	Path []string `json:"path,omitempty"`
	// A branch, tag or commit SHA.
	Ref string `json:"ref,omitempty" maxLength:"255"`
}

// RepositoryContent holds a file of up to 512 KiB from a repository, or the paths in a directory.
// A submodule, or a symlink that leads to no file of the repository, is a line that says where it points.
// Write a slash in ref as %2F.
//
//inv:resource repository_content repo://{owner}/{repo}/contents{/path*}{?ref}
//inv:toolsets repos
//inv:scopes repo
//inv:complete CompleteRepository
func (gh *GitHub) RepositoryContent(ctx context.Context, req *mcp.ReadResourceRequest, in RepositoryContentArgs) (*mcp.ReadResourceResult, error) {
	file, dir, err := gh.contents(ctx, in.RepoRef, strings.Join(in.Path, "/"), in.Ref)
	if isNotFound(err) {
		return nil, mcp.ResourceNotFoundError(req.Params.URI)
	}
	if err != nil {
		return nil, explain(err)
	}
	var data string
	switch {
	case file == nil:
		data = strings.Join(convert(dir, listedPath), "\n")
		if len(dir) >= maxEntries {
			data += fmt.Sprintf("\n\nGitHub lists only %d entries, so there may be more.", maxEntries)
		}
	case file.GetType() == "symlink":
		data = fmt.Sprintf("%s is a symlink to %s", file.GetPath(), file.GetTarget())
	case file.GetType() == "submodule":
		data = fmt.Sprintf("%s is a submodule: %s at commit %s", file.GetPath(), file.GetSubmoduleGitURL(), file.GetSHA())
	default:
		if data, err = decodeFile(file); err != nil {
			return nil, err
		}
	}
	content := &mcp.ResourceContents{URI: req.Params.URI}
	// The SDK leaves empty text out, which clients reject, but it sends an empty blob.
	if isText(data) && data != "" {
		content.MIMEType, content.Text = "text/plain", data
	} else {
		content.Blob = []byte(data)
		content.MIMEType = http.DetectContentType(content.Blob)
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{content}}, nil
}

// listedPath returns an entry's path, with a slash at the end of a directory's.
func listedPath(entry *github.RepositoryContent) string {
	if entry.GetType() == "dir" {
		return entry.GetPath() + "/"
	}
	return entry.GetPath()
}

func isNotFound(err error) bool {
	refusal, ok := errors.AsType[*github.ErrorResponse](err)
	return ok && refusal.Response.StatusCode == http.StatusNotFound
}
