package githubauth_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/githubauth"
)

func Example() {
	github := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-OAuth-Scopes", "repo, read:org")
	}))
	auth, err := githubauth.New(githubauth.Options{Host: github.URL})
	if err != nil {
		log.Fatal(err)
	}
	defer github.Close()

	handler := auth.Middleware(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		token, _ := githubauth.TokenFrom(r.Context())
		if grant := inventory.GrantFrom(r.Context()); grant != nil {
			fmt.Println(token, "has", grant.Scopes)
		} else {
			fmt.Println(token, "is not filtered")
		}
	}))

	for _, token := range []string{"ghp_classic", "github_pat_fine", "password"} {
		req, rec := httptest.NewRequest(http.MethodPost, "/", nil), httptest.NewRecorder()
		req.Header.Set("Authorization", "Bearer "+token)
		handler.ServeHTTP(rec, req)
		fmt.Println(rec.Code)
	}
	// Output:
	// [redacted] has [repo read:org]
	// 200
	// [redacted] is not filtered
	// 200
	// 401
}
