package tooldefs

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/google/go-github/v93/github"
)

// maxFileBytes bounds a file that is read. GitHub inlines up to 1 MB, which is
// more than a model's context has room for.
const maxFileBytes = 512 << 10

// maxEntries is where GitHub ends the listing of a directory, without saying so.
const maxEntries = 1000

// Entry is a file, directory, symlink or submodule in a repository.
type Entry struct {
	Path string `json:"path"`
	// One of file, dir, symlink and submodule.
	Type string `json:"type"`
	// In bytes.
	Size int `json:"size,omitempty"`
	// Identifies this version of a file, and is needed to replace it. For a submodule, its commit.
	SHA string `json:"sha,omitempty"`
}

func newEntry(c *github.RepositoryContent) Entry {
	return Entry{Path: c.GetPath(), Type: entryType(c), Size: c.GetSize(), SHA: c.GetSHA()}
}

// entryType corrects GitHub's listing of a directory, which calls a submodule
// a file. Unlike a file, it has no blob and nothing to download.
func entryType(c *github.RepositoryContent) string {
	hasBlob := c.DownloadURL != nil || strings.Contains(c.GetGitURL(), "/git/blobs/")
	if c.GetType() == "file" && c.GetSize() == 0 && c.URL != nil && !hasBlob {
		return "submodule"
	}
	return c.GetType()
}

// Contents is what is at a path.
type Contents struct {
	Entry
	// A file's text.
	Text string `json:"text,omitempty"`
	// Set if the file is not UTF-8 text, and so is left out.
	Binary bool `json:"binary,omitempty"`
	// Where a symlink points.
	Target string `json:"target,omitempty"`
	// The repository that a submodule comes from.
	SubmoduleURL string `json:"submodule_url,omitempty"`
	// What a directory holds, up to 1,000 entries.
	Entries []Entry `json:"entries,omitempty"`
	// Set if it may hold more.
	Incomplete bool `json:"incomplete,omitempty"`
}

// GetFileContentsArgs names a path at one revision.
type GetFileContentsArgs struct {
	RepoRef
	// The path from the repository's root. Leave it out for the root itself.
	Path string `json:"path,omitempty" maxLength:"4096"`
	// A branch, tag or commit SHA. Leave it out for the default branch.
	Ref string `json:"ref,omitempty" maxLength:"255"`
}

// GetFileContents returns the text of a file of up to 512 KiB, or the entries of a directory.
// A symlink to a file of the repository gives that file; any other gives its target.
//
//inv:tool get_file_contents
//inv:alias get_file
//inv:toolsets repos
//inv:access read
//inv:scopes repo
func (gh *GitHub) GetFileContents(ctx context.Context, in GetFileContentsArgs) (Contents, error) {
	file, dir, err := gh.contents(ctx, in.RepoRef, in.Path, in.Ref)
	if err != nil {
		return Contents{}, explain(err)
	}
	if file == nil {
		return Contents{Entry: Entry{Path: in.Path, Type: "dir"}, Entries: convert(dir, newEntry), Incomplete: len(dir) >= maxEntries}, nil
	}
	if file.GetType() != "file" {
		return Contents{Entry: newEntry(file), Target: file.GetTarget(), SubmoduleURL: file.GetSubmoduleGitURL()}, nil
	}
	data, err := decodeFile(file)
	if err != nil {
		return Contents{}, err
	}
	if !isText(data) {
		return Contents{Entry: newEntry(file), Binary: true}, nil
	}
	return Contents{Entry: newEntry(file), Text: data}, nil
}

// contents returns the file at a path, or else the entries of the directory there.
func (gh *GitHub) contents(ctx context.Context, in RepoRef, path, ref string) (*github.RepositoryContent, []*github.RepositoryContent, error) {
	owner, repo := in.segments()
	// Unlike its neighbours, GetContents escapes the path itself.
	file, dir, _, err := gh.api.Repositories.GetContents(ctx, owner, repo, strings.Trim(path, "/"),
		&github.RepositoryContentGetOptions{Ref: ref})
	return file, dir, err
}

func decodeFile(file *github.RepositoryContent) (string, error) {
	if file.GetSize() > maxFileBytes {
		return "", fmt.Errorf("%s has %d bytes, over the limit of %d; the user can open it at %s",
			file.GetPath(), file.GetSize(), maxFileBytes, file.GetHTMLURL())
	}
	return file.GetContent()
}

func isText(data string) bool {
	return utf8.ValidString(data) && !strings.Contains(data, "\x00")
}

// CreateOrUpdateFileArgs describes a commit of one file.
type CreateOrUpdateFileArgs struct {
	RepoRef
	// The file's path from the repository's root.
	Path string `json:"path" minLength:"1" maxLength:"4096"`
	// The file's whole new text, not a diff and not base64.
	Content string `json:"content" maxLength:"524288"`
	// The commit message.
	Message string `json:"message" minLength:"1" maxLength:"65536"`
	// The branch to commit to. It must exist.
	Branch string `json:"branch" minLength:"1" maxLength:"255"`
	// The sha that reading the file gave. Needed to replace a file; leave it out to create one.
	SHA string `json:"sha,omitempty" pattern:"^[0-9a-f]{40,64}$"`
}

// FileCommit is a file as a commit left it.
type FileCommit struct {
	Entry
	CommitSHA string `json:"commit_sha"`
}

// CreateOrUpdateFile commits one text file to a branch. To replace a file, first get its sha
// from [GitHub.GetFileContents]. A file in .github/workflows also needs the token's workflow scope.
//
//inv:tool create_or_update_file
//inv:toolsets repos
//inv:access destructive
//inv:scopes public_repo
func (gh *GitHub) CreateOrUpdateFile(ctx context.Context, in CreateOrUpdateFileArgs) (FileCommit, error) {
	owner, repo := in.segments()
	result, _, err := gh.api.Repositories.UpdateFile(ctx, owner, repo, escapePath(in.Path), &github.RepositoryContentFileOptions{
		Message: &in.Message,
		Content: []byte(in.Content),
		Branch:  &in.Branch,
		SHA:     optional(in.SHA),
	})
	if err != nil {
		return FileCommit{}, explain(err)
	}
	return FileCommit{Entry: newEntry(result.GetContent()), CommitSHA: result.GetSHA()}, nil
}
