package tooldefs

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/google/go-github/v93/github"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxCandidates is one page of GitHub's: completion runs on each keystroke, so
// it makes one request at most.
const maxCandidates = 100

// CompleteRepository suggests values for the arguments owner, repo, ref and path.
func (gh *GitHub) CompleteRepository(ctx context.Context, req *mcp.CompleteRequest) ([]string, error) {
	var known map[string]string
	if req.Params.Context != nil {
		known = req.Params.Context.Arguments
	}
	typed := req.Params.Argument.Value
	values, err := gh.candidates(ctx, req.Params.Argument.Name, typed, known)
	if isNotFound(err) {
		return nil, nil // half-typed names often name nothing
	}
	if err != nil {
		return nil, explain(err)
	}
	values = slices.DeleteFunc(values, func(value string) bool {
		return !strings.HasPrefix(strings.ToLower(value), strings.ToLower(typed))
	})
	slices.Sort(values)
	return slices.Compact(values), nil
}

func (gh *GitHub) candidates(ctx context.Context, name, typed string, known map[string]string) ([]string, error) {
	in := RepoRef{Owner: known["owner"], Repo: known["repo"]}
	switch {
	case name == "owner":
		repos, err := gh.recentRepositories(ctx)
		return convert(repos, func(r *github.Repository) string { return r.GetOwner().GetLogin() }), err
	case name == "repo":
		repos, err := gh.recentRepositories(ctx)
		repos = slices.DeleteFunc(repos, func(r *github.Repository) bool {
			return in.Owner != "" && !strings.EqualFold(r.GetOwner().GetLogin(), in.Owner)
		})
		return convert(repos, (*github.Repository).GetName), err
	case in.Owner == "" || in.Repo == "":
		return nil, nil
	case name == "ref":
		owner, repo := in.segments()
		branches, _, err := gh.api.Repositories.ListBranches(ctx, owner, repo,
			&github.BranchListOptions{ListOptions: github.ListOptions{PerPage: maxCandidates}})
		return convert(branches, (*github.Branch).GetName), err
	case name == "path":
		parent, _ := path.Split(typed)
		_, dir, err := gh.contents(ctx, in, parent, known["ref"])
		return convert(dir, listedPath), err
	}
	return nil, nil
}

func (gh *GitHub) recentRepositories(ctx context.Context) ([]*github.Repository, error) {
	repos, _, err := gh.api.Repositories.ListByAuthenticatedUser(ctx, &github.RepositoryListByAuthenticatedUserOptions{
		Sort:        "pushed",
		ListOptions: github.ListOptions{PerPage: maxCandidates},
	})
	return repos, err
}
