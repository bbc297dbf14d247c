package fakegithub

import "fmt"

const (
	site     = "https://github.example"
	fullName = "acme/widgets"
	repoURL  = site + "/" + fullName
	moment   = "2026-01-02T03:04:05Z"
	mainSHA  = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
	topicSHA = "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"
)

// Every list that can be paged has at least two items.
var (
	builder  = with(account("build-bot", "User"), object{"name": "Build Bot", "company": "Acme", "bio": "Builds widgets."})
	accounts = []object{account("acme", "Organization"), builder, account("test-bot", "User")}
	teams    = []object{
		{"slug": "core", "name": "Core", "description": "Owns the crank.", "organization": accounts[0]},
		{"slug": "docs", "name": "Docs", "organization": accounts[0]},
	}

	repositories = []object{
		with(repository("acme", "widgets"), object{"description": "Widgets with cranks.", "language": "Go", "stargazers_count": 7}),
		with(repository("acme", "gadgets"), object{"private": true, "archived": true}),
		repository("build-bot", "scripts"),
	}
	branches = []object{
		{"name": "main", "commit": object{"sha": mainSHA}, "protected": true},
		{"name": "fix/crank", "commit": object{"sha": topicSHA}, "protected": false},
	}
	commits = []object{commit(mainSHA, "Add the crank"), commit(topicSHA, "Oil the crank")}
	changes = []object{
		{"filename": "crank.go", "status": "modified", "additions": 1, "deletions": 1, "patch": "@@ -1 +1 @@\n-dry\n+oiled"},
		{"filename": "docs/guide.md", "previous_filename": "guide.md", "status": "renamed", "additions": 0, "deletions": 0},
	}
	releases = []object{
		{"tag_name": "v1.0.0", "name": "First", "published_at": moment, "html_url": repoURL + "/releases/tag/v1.0.0"},
		{"tag_name": "v1.1.0", "draft": true, "prerelease": true, "published_at": nil, "html_url": repoURL + "/releases/tag/v1.1.0"},
	}
	codeMatches = []object{
		{"path": "docs/guide.md", "repository": repositories[0], "text_matches": []object{{"fragment": "Turn the crank."}}},
		{"path": "README.md", "repository": repositories[0]},
	}

	issues = []object{
		with(newIssue(1, "The crank squeaks"), object{
			"body": "It squeaks when turned.", "comments": 2,
			"labels": []object{{"name": "bug"}}, "assignees": accounts[2:],
		}),
		newIssue(2, "Buy oil"),
		newIssue(7, "Find the oil can"),
		with(newIssue(3, "Oil the crank"), object{"html_url": repoURL + "/pull/3", "pull_request": object{"html_url": repoURL + "/pull/3"}}),
	}
	comments = []object{comment(11, "Heard it too."), comment(12, "Oil should help.")}
	pulls    = []object{
		with(newPull(3, "Oil the crank"), object{"body": "Fixes #1.", "mergeable_state": "clean", "changed_files": len(changes)}),
		with(newPull(4, "Add the crank"), object{"state": "closed", "merged_at": moment}),
	}
	reviews = []object{review(21, "CHANGES_REQUESTED"), review(22, "APPROVED")}

	runs = []object{workflowRun(30000000001, "failure"), workflowRun(30000000002, "success")}
	jobs = []object{
		{
			"name": "test", "status": "completed", "conclusion": "failure", "html_url": repoURL + "/actions/runs/30000000001/job/1",
			"steps": []object{{"name": "Build", "conclusion": "success"}, {"name": "Test", "conclusion": "failure"}},
		},
		{"name": "lint", "status": "completed", "conclusion": "success", "html_url": repoURL + "/actions/runs/30000000001/job/2"},
	}
	alerts = []object{
		alert(1, object{"id": "go/path-injection", "severity": "error", "security_severity_level": "high", "help": "Clean the path."}),
		alert(2, object{"id": "go/unchecked-value", "severity": "note"}),
	}

	gists = []object{
		with(gist("a1"), object{"description": "Crank notes", "public": true, "files": object{"b.md": object{}, "a.md": object{}}}),
		gist("b2"),
	}
	notifications = []object{
		notification("41", object{"type": "Issue", "title": "The crank squeaks", "url": site + APIPath + "/repos/" + fullName + "/issues/1"}),
		notification("42", object{"type": "Release", "title": "First", "url": site + APIPath + "/repos/" + fullName + "/releases/9"}),
	}
)

func account(login, kind string) object {
	return object{"login": login, "type": kind, "html_url": site + "/" + login}
}

func repository(owner, name string) object {
	return object{
		"name": name, "full_name": owner + "/" + name, "owner": object{"login": owner},
		"default_branch": "main", "private": false, "html_url": site + "/" + owner + "/" + name,
	}
}

func commit(sha, message string) object {
	return object{
		"sha": sha, "html_url": repoURL + "/commit/" + sha,
		"commit": object{"message": message, "author": object{"name": "Build Bot", "date": moment}},
	}
}

func newIssue(number int, title string) object {
	return object{
		"number": number, "title": title, "state": "open", "user": builder,
		"updated_at": moment, "html_url": fmt.Sprint(repoURL, "/issues/", number),
	}
}

func comment(id int, body string) object {
	return object{"id": id, "body": body, "user": builder, "created_at": moment, "html_url": fmt.Sprint(repoURL, "/issues/1#issuecomment-", id)}
}

func newPull(number int, title string) object {
	return with(newIssue(number, title), object{
		"html_url": fmt.Sprint(repoURL, "/pull/", number),
		"head":     object{"label": "acme:fix/crank", "sha": topicSHA},
		"base":     object{"ref": "main"},
	})
}

func review(id int, state string) object {
	return object{"id": id, "state": state, "user": accounts[2], "html_url": fmt.Sprint(repoURL, "/pull/3#pullrequestreview-", id)}
}

func workflowRun(id int64, conclusion string) object {
	return object{
		"id": id, "name": "CI", "head_branch": "main", "head_sha": mainSHA, "status": "completed",
		"conclusion": conclusion, "created_at": moment, "html_url": fmt.Sprint(repoURL, "/actions/runs/", id),
	}
}

func alert(number int, rule object) object {
	return object{
		"number": number, "state": "open", "rule": rule, "html_url": fmt.Sprint(repoURL, "/security/code-scanning/", number),
		"most_recent_instance": object{
			"message":  object{"text": "This value is not checked."},
			"location": object{"path": "crank.go", "start_line": 12},
		},
	}
}

func gist(id string) object {
	return object{"id": id, "public": false, "files": object{"note.txt": object{}}, "html_url": site + "/gist/" + id}
}

func notification(id string, subject object) object {
	return object{"id": id, "repository": repositories[0], "subject": subject, "reason": "subscribed", "unread": true, "updated_at": moment}
}
