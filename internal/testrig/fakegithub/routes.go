package fakegithub

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

func routes() http.Handler {
	const (
		repo  = "/repos/" + fullName
		issue = repo + "/issues/{number}"
		pull  = repo + "/pulls/{number}"
		run   = repo + "/actions/runs/{id}"
	)
	mux := http.NewServeMux()
	mux.HandleFunc("/", notFound)
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET ":     fixed(object{}),
		"GET /{$}": fixed(object{}),

		"GET /user":                           me,
		"GET /user/teams":                     list(teams),
		"GET /users/{login}":                  find(accounts, "login", get),
		"GET /orgs/acme/teams/{slug}/members": under(teams, "slug", list(accounts[1:])),
		"GET /user/repos":                     list(repositories),
		"POST /user/repos":                    write(http.StatusCreated, createRepository, "name"),
		"POST /orgs/{org}/repos":              write(http.StatusCreated, createRepository, "name"),
		"GET " + repo:                         fixed(repositories[0]),
		"DELETE " + repo:                      empty(http.StatusNoContent),
		"GET " + repo + "/branches":           list(branches),
		"POST " + repo + "/git/refs":          write(http.StatusCreated, createRef, "ref", "sha"),
		"GET " + repo + "/commits":            list(commits),
		"GET " + repo + "/commits/{ref}":      getCommit,
		"GET " + repo + "/releases":           list(releases),
		"GET " + repo + "/contents/{path...}": getContents,
		"PUT " + repo + "/contents/{path...}": putContents,

		"GET " + repo + "/issues":      listByCursor(issues),
		"POST " + repo + "/issues":     write(http.StatusCreated, createIssue, "title"),
		"GET " + issue:                 find(issues, "number", get),
		"PATCH " + issue:               find(issues, "number", updateIssue),
		"GET " + issue + "/sub_issues": under(issues, "number", list(issues[1:3])),
		"GET " + issue + "/comments":   under(issues, "number", list(comments)),
		"POST " + issue + "/comments":  under(issues, "number", write(http.StatusCreated, createComment, "body")),

		"GET " + repo + "/pulls":    list(pulls),
		"POST " + repo + "/pulls":   write(http.StatusCreated, createPull, "title", "head", "base"),
		"GET " + pull:               find(pulls, "number", get),
		"GET " + pull + "/files":    under(pulls, "number", list(changes)),
		"GET " + pull + "/reviews":  under(pulls, "number", list(reviews)),
		"POST " + pull + "/reviews": under(pulls, "number", write(http.StatusOK, createReview)),
		"PUT " + pull + "/merge":    under(pulls, "number", fixed(object{"merged": true, "sha": mainSHA})),

		"GET " + repo + "/actions/runs":                  counted("workflow_runs", runs),
		"GET " + run + "/jobs":                           under(runs, "id", counted("jobs", jobs)),
		"POST " + run + "/rerun-failed-jobs":             under(runs, "id", empty(http.StatusCreated)),
		"GET " + repo + "/code-scanning/alerts":          list(alerts),
		"GET " + repo + "/code-scanning/alerts/{number}": find(alerts, "number", get),

		"GET /gists":                        list(gists),
		"GET /users/{login}/gists":          under(accounts, "login", list(gists)),
		"POST /gists":                       write(http.StatusCreated, createGist, "files"),
		"GET /notifications":                list(notifications),
		"PATCH /notifications/threads/{id}": under(notifications, "id", empty(http.StatusResetContent)),

		"GET /search/repositories": search(repositories),
		"GET /search/issues":       search(issues),
		"GET /search/users":        search(accounts),
		"GET /search/code":         search(codeMatches),
	} {
		method, path, _ := strings.Cut(pattern, " ")
		mux.Handle(method+" "+APIPath+path, handler)
	}
	return mux
}

func me(w http.ResponseWriter, r *http.Request) {
	respond(w, http.StatusOK, caller(r))
}

func empty(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func fixed(body object) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { respond(w, http.StatusOK, body) }
}

func list(items []object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { respond(w, http.StatusOK, page(w, r, items)) }
}

func listByCursor(items []object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { respond(w, http.StatusOK, pageByCursor(w, r, items)) }
}

// counted serves a list that GitHub wraps in an object, beside its length.
func counted(key string, items []object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		respond(w, http.StatusOK, object{"total_count": len(items), key: page(w, r, items)})
	}
}

func search(items []object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("q") == "" {
			missingField(w, "q")
			return
		}
		respond(w, http.StatusOK, object{"total_count": len(items), "incomplete_results": false, "items": page(w, r, items)})
	}
}

// find serves the item whose key equals the path's wildcard of the same name.
func find(items []object, key string, serve func(http.ResponseWriter, *http.Request, object)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		i := slices.IndexFunc(items, func(item object) bool { return fmt.Sprint(item[key]) == r.PathValue(key) })
		if i < 0 {
			notFound(w, r)
			return
		}
		serve(w, r, items[i])
	}
}

func get(w http.ResponseWriter, _ *http.Request, item object) { respond(w, http.StatusOK, item) }

// under serves next only below an item that exists.
func under(items []object, key string, next http.HandlerFunc) http.HandlerFunc {
	return find(items, key, func(w http.ResponseWriter, r *http.Request, _ object) { next(w, r) })
}

// write answers with what build makes of a body that has the required fields.
func write(code int, build func(*http.Request, object) object, required ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if body, ok := readBody(w, r, required...); ok {
			respond(w, code, build(r, body))
		}
	}
}

// readBody decodes a request's body, or refuses the request.
func readBody(w http.ResponseWriter, r *http.Request, required ...string) (body object, ok bool) {
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		refuse(w, http.StatusBadRequest, "Problems parsing JSON")
		return nil, false
	}
	for _, field := range required {
		if body[field] == nil || body[field] == "" {
			missingField(w, field)
			return nil, false
		}
	}
	return body, true
}

// with returns a copy of base with some members changed.
func with(base, changed object) object {
	out := maps.Clone(base)
	maps.Copy(out, changed)
	return out
}
