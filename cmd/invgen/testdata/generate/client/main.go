// Command client serves the package example.test/app/generated to a real
// client, and makes the requests on its standard input, one to a line:
//
//	tools | show TOOL | call TOOL JSON | prompt NAME JSON | read URI | complete PROMPT ARGUMENT
//
// Scripts copy it into their module, beside a file that declares deps. Its
// arguments are the features to turn on.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.test/app/generated"
	"github.com/invgen/invgen/inventory"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx := context.Background()
	inv := must(generated.NewBuilder().WithConfig(inventory.Config{Features: os.Args[1:]}).Build())
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	must(must(inv.NewServer(&mcp.Implementation{Name: "server"}, nil, deps)).Connect(ctx, serverEnd, nil))
	c := client{must(mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(ctx, clientEnd, nil)), map[string]*inventory.Tool{}}
	for _, tool := range must(inv.AvailableTools(ctx)) {
		c.tools[tool.Name] = tool
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		fmt.Println(">", lines.Text())
		verb, rest, _ := strings.Cut(lines.Text(), " ")
		name, arguments, _ := strings.Cut(rest, " ")
		c.request(ctx, verb, name, []byte(arguments))
	}
}

type client struct {
	*mcp.ClientSession
	tools map[string]*inventory.Tool
}

func (c client) request(ctx context.Context, verb, name string, arguments json.RawMessage) {
	switch verb {
	case "tools":
		for _, tool := range must(c.ListTools(ctx, nil)).Tools {
			fmt.Printf("%s: %q\n", tool.Name, tool.Description)
		}
	case "show":
		printSchema("in", c.tools[name].InputSchema)
		printSchema("out", c.tools[name].OutputSchema)
	case "call":
		result := must(c.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: arguments}))
		for _, content := range result.Content {
			fmt.Println(content.(*mcp.TextContent).Text)
		}
		if tool := c.tools[name]; tool != nil && tool.OutputSchema != "" && !result.IsError {
			var schema jsonschema.Schema
			must(0, json.Unmarshal([]byte(tool.OutputSchema), &schema))
			must(0, must(schema.Resolve(nil)).Validate(result.StructuredContent))
		}
	case "prompt":
		params := &mcp.GetPromptParams{Name: name}
		must(0, json.Unmarshal(arguments, &params.Arguments))
		fmt.Println(must(c.GetPrompt(ctx, params)).Messages[0].Content.(*mcp.TextContent).Text)
	case "read":
		contents := must(c.ReadResource(ctx, &mcp.ReadResourceParams{URI: name})).Contents[0]
		fmt.Printf("%s: %s%s\n", contents.MIMEType, contents.Text, contents.Blob)
	case "complete":
		params := &mcp.CompleteParams{Ref: &mcp.CompleteReference{Type: "ref/prompt", Name: name}}
		params.Argument.Name = string(arguments)
		fmt.Println(must(c.Complete(ctx, params)).Completion.Values)
	default:
		log.Fatalf("unknown request %q", verb)
	}
}

// printSchema gives each property of the root a line, in the order of the text.
func printSchema(label, schema string) {
	if schema == "" {
		return
	}
	var b strings.Builder
	depth := 0
	for i, c := range schema {
		b.WriteRune(c)
		if c == '{' {
			depth++
		} else if c == '}' {
			depth--
		}
		if depth == 2 && (c == '{' || c == ',') && schema[i+1] == '"' {
			b.WriteString("\n  ")
		}
	}
	fmt.Println(label, b.String())
}
