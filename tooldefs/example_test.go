package tooldefs_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/invgen/invgen/internal/testrig/fakegithub"
	"github.com/invgen/invgen/inventory/githubauth"
	"github.com/invgen/invgen/tooldefs"
)

// A handler is an ordinary method, which takes the caller's token from the context.
func Example() {
	const secret = "ghp_0123456789abcdefghijklmnopqrstuvwxyz"
	standIn := fakegithub.New()
	standIn.AddToken(secret, "repo")
	site := httptest.NewServer(standIn)

	gh, err := tooldefs.NewGitHub(site.URL+fakegithub.APIPath, nil)
	if err != nil {
		log.Fatal(err)
	}
	token, err := githubauth.ParseToken(secret)
	if err != nil {
		log.Fatal(err)
	}
	ctx := githubauth.ContextWithToken(context.Background(), token)
	issue, err := gh.GetIssue(ctx, tooldefs.IssueRef{RepoRef: tooldefs.RepoRef{Owner: "acme", Repo: "widgets"}, Number: 1})
	fmt.Println(issue.Number, issue.State, err)
	site.Close()
	// Output: 1 open <nil>
}
