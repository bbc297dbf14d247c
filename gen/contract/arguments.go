package contract

import (
	"github.com/invgen/invgen/internal/schema"
)

// Input returns the schema of an item's arguments: its input schema, or
// else an object with a string for each argument of a prompt.
func (it *Item) Input() (*schema.Node, error) {
	if it.InputSchema != nil {
		return schema.Parse(it.InputSchema)
	}
	var properties []schema.Member
	var required []*schema.Node
	for _, argument := range it.Arguments {
		properties = append(properties, schema.Member{Name: argument.Name, Value: schema.Object(
			schema.Member{Name: "type", Value: schema.String("string")},
			schema.Member{Name: "title", Value: schema.String(argument.Title)},
			schema.Member{Name: "description", Value: schema.String(argument.Description)},
		)})
		if argument.Required {
			required = append(required, schema.String(argument.Name))
		}
	}
	return schema.Object(
		schema.Member{Name: "properties", Value: schema.Object(properties...)},
		schema.Member{Name: "required", Value: schema.Array(required...)},
	), nil
}
