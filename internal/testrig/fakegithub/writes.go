package fakegithub

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
)

func caller(r *http.Request) object { return account(Login(tokenOf(r)), "User") }

func createRepository(r *http.Request, body object) object {
	owner := cmp.Or(r.PathValue("org"), Login(tokenOf(r)))
	return with(repository(owner, fmt.Sprint(body["name"])), body)
}

func createRef(_ *http.Request, body object) object {
	return object{"ref": body["ref"], "object": object{"type": "commit", "sha": body["sha"]}}
}

func createIssue(r *http.Request, body object) object {
	return editIssue(with(newIssue(8, ""), object{"user": caller(r)}), body)
}

func updateIssue(w http.ResponseWriter, r *http.Request, issue object) {
	if body, ok := readBody(w, r); ok {
		respond(w, http.StatusOK, editIssue(issue, body))
	}
}

// editIssue applies a request, in which labels and assignees are bare names.
func editIssue(issue, body object) object {
	issue = with(issue, body)
	for field, key := range map[string]string{"labels": "name", "assignees": "login"} {
		if names, ok := body[field].([]any); ok {
			objects := []object{}
			for _, name := range names {
				objects = append(objects, object{key: name})
			}
			issue[field] = objects
		}
	}
	return issue
}

func createComment(r *http.Request, body object) object {
	return with(comment(13, fmt.Sprint(body["body"])), object{"user": caller(r)})
}

func createPull(r *http.Request, body object) object {
	head := fmt.Sprint(body["head"])
	if !strings.Contains(head, ":") {
		head = "acme:" + head
	}
	return with(with(newPull(9, ""), body), object{
		"user": caller(r),
		"head": object{"label": head, "sha": topicSHA},
		"base": object{"ref": body["base"]},
	})
}

func createReview(r *http.Request, body object) object {
	states := map[string]string{"APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED", "COMMENT": "COMMENTED"}
	state := cmp.Or(states[fmt.Sprint(body["event"])], "PENDING")
	return with(review(23, state), object{"user": caller(r), "body": body["body"]})
}

func createGist(_ *http.Request, body object) object { return with(gist("c3"), body) }
