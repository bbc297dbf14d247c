package confine

import (
	"fmt"
	"strings"
)

const renamedFormat = "The %s parameter %q."

// Renamed returns the sentence that must start the description of an argument which stands
// for an API's parameter of another name, in a location such as "query". The argument's
// name may have lost letters or its end, so a rule judges the parameter's name too.
func Renamed(location, parameter string) string {
	return fmt.Sprintf(renamedFormat, location, parameter)
}

// renamedFrom returns the name in the sentence of [Renamed], or "" if a description does not start with that.
func renamedFrom(description string) (parameter string) {
	// Scanning is slow, and this rules out nearly every description.
	if !strings.Contains(description, "parameter") {
		return ""
	}
	unwrapped := strings.Join(strings.Fields(description), " ")
	if _, err := fmt.Sscanf(unwrapped, renamedFormat, new(string), &parameter); err != nil {
		return ""
	}
	return parameter
}

// label quotes a place's path, with the name that the API knows it by.
func (p *place) label() string {
	if p.renamedFrom == "" {
		return fmt.Sprintf("%q", p.path)
	}
	return fmt.Sprintf("%q, which is the parameter %q,", p.path, p.renamedFrom)
}
