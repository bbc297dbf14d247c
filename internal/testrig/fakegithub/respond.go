package fakegithub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

// An object is JSON in GitHub's shape. The data is not built from go-github's
// types, so that it checks them rather than mirroring them.
type object = map[string]any

func respond(w http.ResponseWriter, code int, body any) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
}

func refuse(w http.ResponseWriter, code int, message string, details ...object) {
	body := object{"message": message, "documentation_url": "https://docs.github.com/rest", "status": strconv.Itoa(code)}
	if len(details) > 0 {
		body["errors"] = details
	}
	respond(w, code, body)
}

func notFound(w http.ResponseWriter, _ *http.Request) {
	refuse(w, http.StatusNotFound, "Not Found")
}

func missingField(w http.ResponseWriter, field string) {
	refuse(w, http.StatusUnprocessableEntity, "Validation Failed", object{"field": field, "code": "missing_field"})
}

// page returns the part of a list that the request asks for, and links to the others.
func page(w http.ResponseWriter, r *http.Request, items []object) []object {
	query := r.URL.Query()
	number, size := paging(query)
	last := max((len(items)+size-1)/size, 1)

	var links []string
	link := func(rel string, to int) {
		query.Set("page", strconv.Itoa(to))
		links = append(links, linkTo(r, query, rel))
	}
	if number < last {
		link("next", number+1)
		link("last", last)
	}
	if number > 1 {
		link("prev", number-1)
		link("first", 1)
	}
	if len(links) > 0 {
		w.Header().Set("Link", strings.Join(links, ", "))
	}
	if number > last {
		return []object{}
	}
	return items[(number-1)*size : min(number*size, len(items))]
}

// pageByCursor is page for the lists in which GitHub's link to the next page
// has a cursor too. The cursor decides, and the page's number only counts on.
func pageByCursor(w http.ResponseWriter, r *http.Request, items []object) []object {
	const cursorPrefix = "cursor:"
	query := r.URL.Query()
	number, size := paging(query)
	skipped := positive(strings.TrimPrefix(query.Get("after"), cursorPrefix), (number-1)*size)
	start := min(skipped, len(items))
	end := min(start+size, len(items))
	if end < len(items) {
		query.Set("page", strconv.Itoa(number+1))
		query.Set("after", cursorPrefix+strconv.Itoa(end))
		w.Header().Set("Link", linkTo(r, query, "next"))
	}
	return items[start:end]
}

func paging(query url.Values) (number, size int) {
	return positive(query.Get("page"), 1), min(positive(query.Get("per_page"), 30), 100)
}

func linkTo(r *http.Request, query url.Values, rel string) string {
	target := url.URL{Scheme: "http", Host: r.Host, Path: r.URL.Path, RawPath: r.URL.RawPath, RawQuery: query.Encode()}
	return fmt.Sprintf("<%s>; rel=%q", &target, rel)
}

func positive(text string, fallback int) int {
	if n, err := strconv.Atoi(text); err == nil && n > 0 {
		return n
	}
	return fallback
}
