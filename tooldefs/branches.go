package tooldefs

import (
	"context"

	"github.com/google/go-github/v93/github"
)

// Branch is a branch and the commit at its tip.
type Branch struct {
	Name      string `json:"name"`
	SHA       string `json:"sha"`
	Protected bool   `json:"protected,omitempty"`
}

func newBranch(b *github.Branch) Branch {
	return Branch{Name: b.GetName(), SHA: b.GetCommit().GetSHA(), Protected: b.GetProtected()}
}

// ListBranches lists a repository's branches, each with its latest commit.
//
//inv:tool list_branches
//inv:toolsets repos
//inv:access read
//inv:scopes repo
func (gh *GitHub) ListBranches(ctx context.Context, in RepoPageArgs) (Page[Branch], error) {
	owner, repo := in.segments()
	branches, resp, err := gh.api.Repositories.ListBranches(ctx, owner, repo, &github.BranchListOptions{ListOptions: in.options()})
	if err != nil {
		return Page[Branch]{}, explain(err)
	}
	return newPage(branches, resp, newBranch), nil
}

// CreateBranchArgs describes a new branch.
type CreateBranchArgs struct {
	RepoRef
	// The new branch's name, without "refs/heads/".
	Branch string `json:"branch" minLength:"1" maxLength:"255"`
	// The branch, tag or commit SHA to start from. HEAD is the default branch.
	From string `json:"from" minLength:"1" maxLength:"255" default:"HEAD"`
}

// CreateBranch creates a branch. It fails if the name is taken.
//
//inv:tool create_branch
//inv:toolsets repos
//inv:access write
//inv:scopes public_repo
func (gh *GitHub) CreateBranch(ctx context.Context, in CreateBranchArgs) (Branch, error) {
	owner, repo := in.segments()
	start, _, err := gh.api.Repositories.GetCommit(ctx, owner, repo, segment(in.From), &github.ListOptions{PerPage: 1})
	if err != nil {
		return Branch{}, explain(err)
	}
	ref, _, err := gh.api.Git.CreateRef(ctx, owner, repo, github.CreateRef{Ref: "refs/heads/" + in.Branch, SHA: start.GetSHA()})
	if err != nil {
		return Branch{}, explain(err)
	}
	return Branch{Name: in.Branch, SHA: ref.GetObject().GetSHA()}, nil
}
