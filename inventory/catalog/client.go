package catalog

import "strings"

// A Client is what the program at the other end can do.
type Client struct {
	Protocol        string // a revision's date, such as "2026-07-28"
	FormElicitation bool
	URLElicitation  bool
	Sampling        bool
	Roots           bool
}

// Meets reports whether the client has everything that is required.
func (c Client) Meets(required Client) bool {
	switch {
	case c.Protocol < required.Protocol,
		required.FormElicitation && !c.FormElicitation,
		required.URLElicitation && !c.URLElicitation,
		required.Sampling && !c.Sampling,
		required.Roots && !c.Roots:
		return false
	}
	return true
}

// String lists what the client has, such as "protocol 2026-07-28, url elicitation".
func (c Client) String() string {
	var has []string
	add := func(on bool, what string) {
		if on {
			has = append(has, what)
		}
	}
	add(c.Protocol != "", "protocol "+c.Protocol)
	add(c.FormElicitation, "form elicitation")
	add(c.URLElicitation, "url elicitation")
	add(c.Sampling, "sampling")
	add(c.Roots, "roots")
	return strings.Join(has, ", ")
}
