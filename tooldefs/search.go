package tooldefs

import (
	"context"

	"github.com/google/go-github/v93/github"
)

// SearchArgs is a search and one page of its results.
type SearchArgs struct {
	// Words and qualifiers in GitHub's search syntax.
	Query string `json:"query" minLength:"1" maxLength:"1000"`
	Paging
}

// Matches is one page of a search's results.
type Matches[T any] struct {
	Items []T `json:"items"`
	// The page to ask for next. Absent on the last page.
	NextPage int `json:"next_page,omitempty"`
	// How many match in all. Only the first 1,000 can be paged through.
	Total int `json:"total"`
	// Set if GitHub ran out of time, and may have missed some.
	Incomplete bool `json:"incomplete,omitempty"`
}

type searchResult interface {
	GetTotal() int
	GetIncompleteResults() bool
}

func newMatches[T any](found searchResult, page Page[T]) Matches[T] {
	return Matches[T]{Items: page.Items, NextPage: page.NextPage, Total: found.GetTotal(), Incomplete: found.GetIncompleteResults()}
}

// SearchRepositories finds repositories, with a query such as "parser language:go stars:>100".
//
//inv:tool search_repositories
//inv:toolsets repos
//inv:access read
//inv:scopes repo
func (gh *GitHub) SearchRepositories(ctx context.Context, in SearchArgs) (Matches[Repository], error) {
	found, resp, err := gh.api.Search.Repositories(ctx, in.Query, &github.SearchOptions{ListOptions: in.options()})
	if err != nil {
		return Matches[Repository]{}, explain(err)
	}
	return newMatches(found, newPage(found.Repositories, resp, newRepository)), nil
}

// SearchIssues finds issues or pull requests across repositories. Put "is:issue" or "is:pull-request"
// in the query, as in "crash is:issue is:open repo:owner/name".
//
//inv:tool search_issues
//inv:toolsets issues pull_requests
//inv:access read
//inv:scopes repo
func (gh *GitHub) SearchIssues(ctx context.Context, in SearchArgs) (Matches[Issue], error) {
	found, resp, err := gh.api.Search.Issues(ctx, in.Query, &github.SearchOptions{ListOptions: in.options()})
	if err != nil {
		return Matches[Issue]{}, explain(err)
	}
	return newMatches(found, newPage(found.Issues, resp, newIssue)), nil
}

// SearchUsers finds users and organizations, with a query such as "location:lisbon language:go".
//
//inv:tool search_users
//inv:toolsets users
//inv:access read
//inv:scopes none
func (gh *GitHub) SearchUsers(ctx context.Context, in SearchArgs) (Matches[User], error) {
	found, resp, err := gh.api.Search.Users(ctx, in.Query, &github.SearchOptions{ListOptions: in.options()})
	if err != nil {
		return Matches[User]{}, explain(err)
	}
	return newMatches(found, newPage(found.Users, resp, newUser)), nil
}

// CodeMatch is a file that matches a search.
type CodeMatch struct {
	// The repository, as "owner/repo".
	Repository string `json:"repository"`
	Path       string `json:"path"`
	// The text around the matches.
	Fragments []string `json:"fragments,omitempty"`
}

func newCodeMatch(c *github.CodeResult) CodeMatch {
	return CodeMatch{
		Repository: c.GetRepository().GetFullName(),
		Path:       c.GetPath(),
		Fragments:  convert(c.TextMatches, (*github.TextMatch).GetFragment),
	}
}

// SearchCode finds files on default branches, with a query such as "NewClient repo:owner/name".
// GitHub allows ten such searches a minute. To read a file, use [GitHub.GetFileContents].
//
//inv:tool search_code
//inv:toolsets repos
//inv:access read
//inv:scopes repo
func (gh *GitHub) SearchCode(ctx context.Context, in SearchArgs) (Matches[CodeMatch], error) {
	found, resp, err := gh.api.Search.Code(ctx, in.Query, &github.SearchOptions{TextMatch: true, ListOptions: in.options()})
	if err != nil {
		return Matches[CodeMatch]{}, explain(err)
	}
	return newMatches(found, newPage(found.CodeResults, resp, newCodeMatch)), nil
}
