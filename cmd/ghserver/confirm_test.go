package main

import (
	"net/http"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/testrig/fakegithub"
)

func (g github) sawDelete() bool {
	return slices.ContainsFunc(g.Requests(), func(sent fakegithub.Request) bool { return sent.Method == http.MethodDelete })
}

func TestDeletingNeedsAYes(t *testing.T) {
	for name, call := range map[string]*mcp.CallToolParams{
		"by name":   example("delete_repository"),
		"by search": through("call_destructive_tool", "delete_repository"),
	} {
		t.Run(name, func(t *testing.T) {
			questions, answers := make(chan string, 1), make(chan string, 1)
			user := answering(func(question string) string {
				questions <- question
				return <-answers
			})
			everyWayWith(t, user, func(t *testing.T, gh github, start starter) {
				session := start(gh.issue("ghp_all", everyScope...), "--toolsets=admin", "--search")
				if cannotAsk(t) {
					wantText(t, mustFail(t, session, new(*call)), "did not run", "connect with protocol 2026-07-28")
				} else {
					for _, no := range []string{"decline", "cancel"} {
						answers <- no
						wantText(t, mustFail(t, session, new(*call)), "the user did not confirm delete_repository")
						wantText(t, <-questions, "This deletes the repository", "Tool: delete_repository", `"repo": "widgets"`)
					}
				}
				if gh.sawDelete() {
					t.Error("the repository was deleted without a yes")
				}
				if cannotAsk(t) {
					return
				}
				answers <- "accept"
				mustCall(t, session, new(*call))
				<-questions
				if !gh.sawDelete() {
					t.Error("the repository was not deleted")
				}
			})
		})
	}
}

func TestAClientThatCannotAskCannotDelete(t *testing.T) {
	everyWayWith(t, nil, func(t *testing.T, gh github, start starter) {
		session := start(gh.issue("ghp_all", everyScope...), "--toolsets=admin")
		wantText(t, mustFail(t, session, example("delete_repository")), "needs the user's confirmation, and did not run")
		if gh.sawDelete() {
			t.Error("the repository was deleted")
		}
	})
}
