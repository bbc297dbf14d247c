package fakegithub

import "encoding/json"

// ExampleArguments returns, for the name of each tool of the reference
// catalog, arguments with which a call to it succeeds against a [Server].
func ExampleArguments() map[string]json.RawMessage {
	inRepo := func(members string) json.RawMessage {
		if members != "" {
			members = "," + members
		}
		return json.RawMessage(`{"owner":"acme","repo":"widgets"` + members + `}`)
	}
	return map[string]json.RawMessage{
		"get_me":           []byte(`{}`),
		"get_teams":        []byte(`{}`),
		"get_team_members": []byte(`{"org":"acme","team_slug":"core"}`),
		"get_user":         []byte(`{"username":"build-bot"}`),
		"search_users":     []byte(`{"query":"bot in:login"}`),

		"get_repository":        inRepo(``),
		"search_repositories":   []byte(`{"query":"crank language:go"}`),
		"create_repository":     []byte(`{"name":"sprockets","org":"acme","description":"Sprockets.","auto_init":true}`),
		"delete_repository":     inRepo(`"confirm":"acme/widgets"`),
		"get_file_contents":     inRepo(`"path":"docs/guide.md","ref":"fix/crank"`),
		"create_or_update_file": inRepo(`"path":"docs/oil.md","content":"Oil it.\n","message":"Explain oiling","branch":"fix/crank"`),
		"search_code":           []byte(`{"query":"crank repo:acme/widgets"}`),
		"list_branches":         inRepo(``),
		"create_branch":         inRepo(`"branch":"fix/squeak"`),
		"list_commits":          inRepo(`"ref":"main","path":"crank.go","author":"build-bot","since":"2026-01-01T00:00:00Z"`),
		"get_commit":            inRepo(`"ref":"fix/crank"`),
		"list_releases":         inRepo(``),

		"list_issues":         inRepo(`"labels":["bug","help wanted"],"assignee":"*","since":"2026-01-01T00:00:00Z"`),
		"search_issues":       []byte(`{"query":"squeak is:issue"}`),
		"get_issue":           inRepo(`"issue_number":1`),
		"list_sub_issues":     inRepo(`"issue_number":1`),
		"create_issue":        inRepo(`"title":"The handle is loose","body":"It wobbles.","labels":["bug"],"assignees":["test-bot"]`),
		"update_issue":        inRepo(`"issue_number":1,"state":"closed","state_reason":"completed"`),
		"list_issue_comments": inRepo(`"issue_number":1`),
		"add_issue_comment":   inRepo(`"issue_number":1,"body":"Oiled."`),

		"list_pull_requests":        inRepo(`"state":"all","head":"acme:fix/crank","base":"main"`),
		"get_pull_request":          inRepo(`"pull_number":3`),
		"list_pull_request_files":   inRepo(`"pull_number":3`),
		"create_pull_request":       inRepo(`"title":"Stop the squeak","head":"fix/crank","base":"main","body":"Adds oil.","draft":true`),
		"merge_pull_request":        inRepo(`"pull_number":3,"merge_method":"squash","head_sha":"` + topicSHA + `","commit_title":"Oil","commit_message":"It squeaked."`),
		"list_pull_request_reviews": inRepo(`"pull_number":3`),
		"review_pull_request":       inRepo(`"pull_number":3,"body":"One question.","comments":[{"path":"crank.go","line":1,"body":"Which oil?"}]`),

		"list_workflow_runs": inRepo(`"branch":"main","status":"completed"`),
		"list_workflow_jobs": inRepo(`"run_id":30000000001`),
		"rerun_failed_jobs":  inRepo(`"run_id":30000000001`),

		"list_code_scanning_alerts": inRepo(`"severity":"high","ref":"main"`),
		"get_code_scanning_alert":   inRepo(`"alert_number":1`),

		"list_gists":  []byte(`{"username":"build-bot"}`),
		"create_gist": []byte(`{"filename":"oil.md","content":"Two drops.","description":"Dosage"}`),

		"list_notifications":     []byte(`{"all":true,"participating":true}`),
		"mark_notification_read": []byte(`{"thread_id":"41"}`),
	}
}
