package fakegithub

import (
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
)

// maxInlineBytes is the largest file whose content GitHub puts in JSON.
const maxInlineBytes = 1 << 20

// files is the tree of every revision.
var files = map[string]string{
	"README.md":       "# Widgets\n",
	"assets/dump.txt": strings.Repeat("x", maxInlineBytes+1),
	"assets/logo.png": "\x89PNG\r\n\x1a\n\x00",
	"docs/.keep":      "",
	"docs/50% #1?.md": "Half done.\n",
	"docs/guide.md":   "Turn the crank.\n",
}

// pointers holds the entries that are neither files nor directories. A symlink
// to a file of the repository would be answered with that file.
var pointers = map[string]object{
	"assets/manual": {"type": "symlink", "target": "../docs", "size": len("../docs"), "sha": blobSHA("../docs")},
	"assets/gears":  {"type": "submodule", "submodule_git_url": "https://git.example/gears.git", "size": 0, "sha": topicSHA},
}

// revisions gives the commit that each ref names.
var revisions = map[string]object{
	"HEAD": commits[0], "main": commits[0], mainSHA: commits[0],
	"fix/crank": commits[1], topicSHA: commits[1],
}

func getCommit(w http.ResponseWriter, r *http.Request) {
	commit, ok := revisions[r.PathValue("ref")]
	if !ok {
		refuse(w, http.StatusUnprocessableEntity, "No commit found for SHA: "+r.PathValue("ref"))
		return
	}
	respond(w, http.StatusOK, with(commit, object{"files": page(w, r, changes)}))
}

func getContents(w http.ResponseWriter, r *http.Request) {
	if ref := r.URL.Query().Get("ref"); ref != "" && revisions[ref] == nil {
		refuse(w, http.StatusNotFound, "No commit found for the ref "+ref)
		return
	}
	name := r.PathValue("path")
	if data, ok := files[name]; ok {
		content := object{"encoding": "none", "content": ""}
		if len(data) <= maxInlineBytes {
			content = object{"encoding": "base64", "content": []byte(data)}
		}
		respond(w, http.StatusOK, with(fileEntry(name, data), content))
	} else if pointer, ok := pointers[name]; ok {
		respond(w, http.StatusOK, with(entry(name), pointer))
	} else if entries := directory(name); len(entries) > 0 {
		respond(w, http.StatusOK, entries)
	} else {
		notFound(w, r)
	}
}

func putContents(w http.ResponseWriter, r *http.Request) {
	body, ok := readBody(w, r, "message")
	if !ok {
		return
	}
	name := r.PathValue("path")
	old, exists := files[name]
	data, err := base64.StdEncoding.DecodeString(fmt.Sprint(body["content"]))
	result := object{"content": fileEntry(name, string(data)), "commit": object{"sha": topicSHA}}
	switch {
	case err != nil:
		refuse(w, http.StatusUnprocessableEntity, "content is not valid Base64")
	case !exists:
		respond(w, http.StatusCreated, result)
	case body["sha"] == nil:
		missingField(w, "sha")
	case body["sha"] != blobSHA(old):
		refuse(w, http.StatusConflict, fmt.Sprint(name, " does not match ", body["sha"]))
	default:
		respond(w, http.StatusOK, result)
	}
}

func directory(dir string) []object {
	var entries []object
	for _, name := range slices.Sorted(maps.Keys(files)) {
		rest, ok := strings.CutPrefix(name, strings.TrimPrefix(dir+"/", "/"))
		if !ok {
			continue
		}
		if child, _, nested := strings.Cut(rest, "/"); nested {
			entries = append(entries, object{"type": "dir", "name": child, "path": path.Join(dir, child), "size": 0})
		} else {
			entries = append(entries, fileEntry(name, files[name]))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(pointers)) {
		if path.Dir(name) != dir {
			continue
		}
		listed := with(entry(name), pointers[name])
		delete(listed, "target")
		delete(listed, "submodule_git_url")
		if listed["type"] == "submodule" {
			listed["type"] = "file" // as GitHub has it, for the sake of old clients
		}
		entries = append(entries, listed)
	}
	return slices.CompactFunc(entries, func(a, b object) bool { return a["path"] == b["path"] })
}

func entry(name string) object {
	return object{"name": path.Base(name), "path": name, "url": site + APIPath + "/repos/" + fullName + "/contents/" + name}
}

func fileEntry(name, data string) object {
	return with(entry(name), object{
		"type": "file", "size": len(data), "sha": blobSHA(data),
		"html_url": repoURL + "/blob/main/" + name, "download_url": repoURL + "/raw/main/" + name,
	})
}

// blobSHA returns the name that git gives to a file's content.
func blobSHA(data string) string {
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(data), data)))
}
