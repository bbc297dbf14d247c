package tooldefs

import (
	"context"

	"github.com/google/go-github/v93/github"
)

// Team is a team in an organization.
type Team struct {
	Org string `json:"org"`
	// The name that other tools take as team_slug.
	Slug        string `json:"slug"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}

func newTeam(t *github.Team) Team {
	return Team{Org: t.GetOrganization().GetLogin(), Slug: t.GetSlug(), Name: t.GetName(), Description: t.GetDescription()}
}

// GetTeams lists the signed-in user's teams, across all organizations.
//
//inv:tool get_teams
//inv:toolsets context
//inv:access read
//inv:scopes read:org
func (gh *GitHub) GetTeams(ctx context.Context, in Paging) (Page[Team], error) {
	teams, resp, err := gh.api.Teams.ListUserTeams(ctx, new(in.options()))
	if err != nil {
		return Page[Team]{}, explain(err)
	}
	return newPage(teams, resp, newTeam), nil
}

// GetTeamMembersArgs names a team.
type GetTeamMembersArgs struct {
	// The organization's login.
	Org string `json:"org" pattern:"^[A-Za-z0-9_-]+$" maxLength:"100"`
	// The team's name as it appears in URLs, such as "release-team".
	TeamSlug string `json:"team_slug" minLength:"1" maxLength:"255"`
	Paging
}

// GetTeamMembers lists the logins of a team's members, including those of its child teams.
//
//inv:tool get_team_members
//inv:toolsets context
//inv:access read
//inv:scopes read:org
func (gh *GitHub) GetTeamMembers(ctx context.Context, in GetTeamMembersArgs) (Page[string], error) {
	members, resp, err := gh.api.Teams.ListTeamMembersBySlug(ctx, segment(in.Org), segment(in.TeamSlug),
		&github.TeamListTeamMembersOptions{ListOptions: in.options()})
	if err != nil {
		return Page[string]{}, explain(err)
	}
	return newPage(members, resp, (*github.User).GetLogin), nil
}
