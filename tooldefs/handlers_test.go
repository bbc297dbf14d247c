package tooldefs

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-github/v93/github"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestDeleteRepositoryNeedsItsFullName(t *testing.T) {
	ctx, gh, fake := connectFake(t)
	for _, confirm := range []string{"", "yes", "widgets", "acme/gadgets"} {
		_, err := gh.DeleteRepository(ctx, DeleteRepositoryArgs{RepoRef: widgets, Confirm: confirm})
		wantError(t, err, "nothing was deleted")
	}
	if got := received(fake); got != "" {
		t.Errorf("sent %s", got)
	}
}

func TestUpdateIssueClearsWhatIsGivenEmpty(t *testing.T) {
	ctx, gh, fake := connectFake(t)
	_, err := gh.UpdateIssue(ctx, UpdateIssueArgs{IssueRef: IssueRef{RepoRef: widgets, Number: 1}, Body: new(""), Labels: []string{}})
	if got, want := received(fake), `PATCH /repos/acme/widgets/issues/1 {"body":"","labels":[]}`; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestListIssuesFollowsTheCursor(t *testing.T) {
	ctx, gh, _ := connectFake(t)
	in := ListIssuesArgs{RepoRef: widgets, Paging: Paging{Page: 1, PerPage: 1}}
	var numbers, nextPages []int
	for range 10 {
		page, err := gh.ListIssues(ctx, in)
		if err != nil {
			t.Fatal(err)
		}
		numbers, nextPages = append(numbers, page.Items[0].Number), append(nextPages, page.NextPage)
		if in.After = page.NextAfter; in.After == "" {
			break
		}
	}
	if !slices.Equal(numbers, []int{1, 2, 7, 3}) || !slices.Equal(nextPages, []int{2, 0, 0, 0}) {
		t.Errorf("got the issues %v and the next pages %v", numbers, nextPages)
	}
}

func TestGetFileContents(t *testing.T) {
	ctx, gh, _ := connectFake(t)
	read := func(path string) Contents {
		t.Helper()
		contents, err := gh.GetFileContents(ctx, GetFileContentsArgs{RepoRef: widgets, Path: path})
		if err != nil {
			t.Fatal(err)
		}
		return contents
	}
	if got := read("/docs/50% #1?.md"); got.Text != "Half done.\n" {
		t.Errorf("an odd name: got %+v", got)
	}
	if got := read("assets/logo.png"); !got.Binary || got.Text != "" {
		t.Errorf("a binary file: got %+v", got)
	}
	root := convert(read("").Entries, func(e Entry) string { return e.Type + " " + e.Path })
	if want := []string{"file README.md", "dir assets", "dir docs"}; !slices.Equal(root, want) {
		t.Errorf("the root: got %q, want %q", root, want)
	}
	if got := read("assets/manual"); got.Type != "symlink" || got.Target != "../docs" {
		t.Errorf("a symlink: got %+v", got)
	}
	if got := read("assets/gears"); got.Type != "submodule" || got.SubmoduleURL != "https://git.example/gears.git" {
		t.Errorf("a submodule: got %+v", got)
	}
	types := convert(slices.Concat(read("assets").Entries, read("docs").Entries[:1]), func(e Entry) string { return e.Type })
	if want := []string{"file", "file", "submodule", "symlink", "file"}; !slices.Equal(types, want) {
		t.Errorf("the types in a directory: got %q, want %q", types, want)
	}
	_, err := gh.GetFileContents(ctx, GetFileContentsArgs{RepoRef: widgets, Path: "assets/dump.txt"})
	wantError(t, err, "1048577 bytes, over the limit of 524288")
	_, err = gh.GetFileContents(ctx, GetFileContentsArgs{RepoRef: widgets, Path: "../../x"})
	wantError(t, err, `must not have "." or ".."`)
}

func TestReplacingAFileTakesItsSHA(t *testing.T) {
	ctx, gh, _ := connectFake(t)
	old, err := gh.GetFileContents(ctx, GetFileContentsArgs{RepoRef: widgets, Path: "README.md"})
	if err != nil {
		t.Fatal(err)
	}
	in := CreateOrUpdateFileArgs{RepoRef: widgets, Path: "README.md", Message: "Empty it", Branch: "main"}
	_, err = gh.CreateOrUpdateFile(ctx, in)
	wantError(t, err, "sha: missing_field")
	in.SHA = strings.Repeat("0", 40)
	_, err = gh.CreateOrUpdateFile(ctx, in)
	wantError(t, err, "409 Conflict")
	in.SHA = old.SHA
	if got, err := gh.CreateOrUpdateFile(ctx, in); err != nil || got.Size != 0 || got.SHA == old.SHA {
		t.Errorf("got %+v, %v; want an empty file with a new sha", got, err)
	}
}

func TestADirectoryThatGitHubCutsSaysSo(t *testing.T) {
	for entries, want := range map[int]bool{999: false, 1000: true} {
		ctx, gh := connect(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, "["+strings.Repeat(`{"path":"a"},`, entries-1)+`{"path":"z"}]`)
		}))
		contents, err := gh.GetFileContents(ctx, GetFileContentsArgs{RepoRef: widgets})
		if err != nil || contents.Incomplete != want {
			t.Errorf("%d entries: incomplete is %t, with the error %v", entries, contents.Incomplete, err)
		}
		resource, err := gh.RepositoryContent(ctx, &mcp.ReadResourceRequest{Params: &mcp.ReadResourceParams{}}, RepositoryContentArgs{RepoRef: widgets})
		if err != nil || strings.HasSuffix(resource.Contents[0].Text, "there may be more.") != want {
			t.Errorf("%d entries: the resource's note is wrong, with the error %v", entries, err)
		}
	}
}

func TestLongPatchIsCutBetweenCharacters(t *testing.T) {
	kept := strings.Repeat("x", maxPatchBytes-1)
	if got := newFilePatch(&github.CommitFile{Patch: new(kept + "é")}); got.Patch != kept || !got.Truncated {
		t.Errorf("got %d bytes, truncated %t; want %d, true", len(got.Patch), got.Truncated, len(kept))
	}
}

func TestRepositoryContent(t *testing.T) {
	ctx, gh, _ := connectFake(t)
	const uri = "repo://acme/widgets/contents/any"
	read := func(path, ref string) (*mcp.ReadResourceResult, error) {
		return gh.RepositoryContent(ctx, &mcp.ReadResourceRequest{Params: &mcp.ReadResourceParams{URI: uri}},
			RepositoryContentArgs{RepoRef: widgets, Path: strings.Split(path, "/"), Ref: ref})
	}
	for path, want := range map[string]*mcp.ResourceContents{
		"docs/guide.md":   {URI: uri, MIMEType: "text/plain", Text: "Turn the crank.\n"},
		"":                {URI: uri, MIMEType: "text/plain", Text: "README.md\nassets/\ndocs/"},
		"assets/logo.png": {URI: uri, MIMEType: "image/png", Blob: []byte("\x89PNG\r\n\x1a\n\x00")},
		"assets/manual":   {URI: uri, MIMEType: "text/plain", Text: "assets/manual is a symlink to ../docs"},
		"assets/gears":    {URI: uri, MIMEType: "text/plain", Text: "assets/gears is a submodule: https://git.example/gears.git at commit " + strings.Repeat("b", 40)},
		"docs/.keep":      {URI: uri, MIMEType: "text/plain; charset=utf-8", Blob: []byte{}},
	} {
		got, err := read(path, "main")
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff([]*mcp.ResourceContents{want}, got.Contents); diff != "" {
			t.Errorf("%q: -want +got:\n%s", path, diff)
		}
	}
	_, err := read("README.md", "no-such-branch")
	wantError(t, err, mcp.ResourceNotFoundError(uri).Error())
	_, err = read("assets/dump.txt", "")
	wantError(t, err, "over the limit")
	_, err = read("../x", "")
	wantError(t, err, `must not have "." or ".."`)
}

func TestCompleteRepository(t *testing.T) {
	inWidgets := &mcp.CompleteContext{Arguments: map[string]string{"owner": "acme", "repo": "widgets"}}
	const recent = "GET /user/repos?per_page=100&sort=pushed"
	for _, tt := range []struct {
		name, typed string
		known       *mcp.CompleteContext
		request     string
		want        []string
	}{
		{"owner", "", nil, recent, []string{"acme", "build-bot"}},
		{"owner", "AC", nil, recent, []string{"acme"}},
		{"repo", "", nil, recent, []string{"gadgets", "scripts", "widgets"}},
		{"repo", "", inWidgets, recent, []string{"gadgets", "widgets"}},
		{"ref", "f", inWidgets, "GET /repos/acme/widgets/branches?per_page=100", []string{"fix/crank"}},
		{"path", "d", inWidgets, "GET /repos/acme/widgets/contents/", []string{"docs/"}},
		{"path", "docs/g", inWidgets, "GET /repos/acme/widgets/contents/docs", []string{"docs/guide.md"}},
		{"path", "nowhere/", inWidgets, "GET /repos/acme/widgets/contents/nowhere", nil},
		{"path", "", nil, "", nil},
		{"issue_number", "", inWidgets, "", nil},
	} {
		ctx, gh, fake := connectFake(t)
		got, err := gh.CompleteRepository(ctx, &mcp.CompleteRequest{Params: &mcp.CompleteParams{
			Argument: mcp.CompleteParamsArgument{Name: tt.name, Value: tt.typed},
			Context:  tt.known,
		}})
		if err != nil || !slices.Equal(got, tt.want) || received(fake) != tt.request {
			t.Errorf("%s %q: got %q, %v from %q; want %q from %q", tt.name, tt.typed, got, err, received(fake), tt.want, tt.request)
		}
	}
}

func TestTriageIssue(t *testing.T) {
	ctx, gh, _ := connectFake(t)
	got, err := gh.TriageIssue(ctx, IssueRef{RepoRef: widgets, Number: 1})
	const issue = "Title: \"The crank squeaks\"\nLabels: [\"bug\"]\nBody: \"It squeaks when turned.\""
	if err != nil || !strings.HasPrefix(got, "Triage issue #1 of acme/widgets.") || !strings.HasSuffix(got, issue) {
		t.Errorf("got %s, %v", got, err)
	}
	_, err = gh.TriageIssue(ctx, IssueRef{RepoRef: widgets, Number: 99})
	wantError(t, err, "404 Not Found")
}
