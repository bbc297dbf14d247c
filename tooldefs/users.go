package tooldefs

import (
	"context"

	"github.com/google/go-github/v93/github"
)

// User is the profile of a user or an organization.
type User struct {
	Login string `json:"login"`
	// User, Organization or Bot.
	Type    string `json:"type"`
	Name    string `json:"name,omitempty"`
	Company string `json:"company,omitempty"`
	Bio     string `json:"bio,omitempty"`
	URL     string `json:"url"`
}

func newUser(u *github.User) User {
	return User{
		Login:   u.GetLogin(),
		Type:    u.GetType(),
		Name:    u.GetName(),
		Company: u.GetCompany(),
		Bio:     u.GetBio(),
		URL:     u.GetHTMLURL(),
	}
}

// GetMe returns the signed-in user. Use it to learn whom "me" and "my" refer to.
//
//inv:tool get_me
//inv:toolsets context
//inv:access read
//inv:scopes none
func (gh *GitHub) GetMe(ctx context.Context) (User, error) {
	user, _, err := gh.api.Users.Get(ctx, "")
	if err != nil {
		return User{}, explain(err)
	}
	return newUser(user), nil
}

// GetUserArgs names an account.
type GetUserArgs struct {
	// The login of a user, an organization or a bot.
	Username string `json:"username" pattern:"^[A-Za-z0-9_-]+(\\[bot\\])?$" maxLength:"100"`
}

// GetUser returns the public profile of a user or an organization.
//
//inv:tool get_user
//inv:toolsets users
//inv:access read
//inv:scopes none
func (gh *GitHub) GetUser(ctx context.Context, in GetUserArgs) (User, error) {
	user, _, err := gh.api.Users.Get(ctx, segment(in.Username))
	if err != nil {
		return User{}, explain(err)
	}
	return newUser(user), nil
}
