package catalog

import "slices"

// A Scope is a permission that a token can hold.
type Scope struct {
	Name        string
	Description string
	Public      bool
	Implies     []string // as declared
	Grants      []string // every other scope that it implies, at any distance, sorted
	GrantedBy   []string // every other scope that implies it, at any distance, sorted
}

// ExpandScopes fills in Grants and GrantedBy from Implies. It passes over a
// name that is not among the scopes.
func ExpandScopes(scopes []Scope) {
	byName := make(map[string]*Scope, len(scopes))
	for i := range scopes {
		scopes[i].Grants, scopes[i].GrantedBy = nil, nil
		byName[scopes[i].Name] = &scopes[i]
	}
	for i := range scopes {
		holder := &scopes[i]
		seen := map[string]bool{holder.Name: true}
		for queue := slices.Clone(holder.Implies); len(queue) > 0; queue = queue[1:] {
			implied := byName[queue[0]]
			if implied == nil || seen[implied.Name] {
				continue
			}
			seen[implied.Name] = true
			holder.Grants = append(holder.Grants, implied.Name)
			implied.GrantedBy = append(implied.GrantedBy, holder.Name)
			queue = append(queue, implied.Implies...)
		}
	}
	for i := range scopes {
		slices.Sort(scopes[i].Grants)
		slices.Sort(scopes[i].GrantedBy)
	}
}
