package tooldefs

import "github.com/google/go-github/v93/github"

// Paging chooses one page of a list.
type Paging struct {
	// The page to return, counting from 1.
	Page int `json:"page" minimum:"1" default:"1"`
	// How many items make a page.
	PerPage int `json:"per_page" minimum:"1" maximum:"100" default:"30"`
}

func (p Paging) options() github.ListOptions {
	return github.ListOptions{Page: p.Page, PerPage: p.PerPage}
}

// RepoPageArgs chooses one page of a list in a repository.
type RepoPageArgs struct {
	RepoRef
	Paging
}

// Page is one page of a list.
type Page[T any] struct {
	Items []T `json:"items"`
	// The page to ask for next. Absent on the last page.
	NextPage int `json:"next_page,omitempty"`
}

func newPage[From, To any](items []From, resp *github.Response, compact func(From) To) Page[To] {
	return Page[To]{Items: convert(items, compact), NextPage: resp.NextPage}
}

func convert[From, To any](items []From, f func(From) To) []To {
	out := make([]To, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}
