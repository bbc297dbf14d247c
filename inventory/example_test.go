package inventory_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/generated"
	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/tooldefs"
)

func Example() {
	inv, err := generated.NewBuilder().
		WithToolsets(generated.ToolsetContext).
		WithTools(generated.ToolGetFileContents).
		WithReadOnly(true).
		WithTokenScopes([]string{"gist"}).
		Build()
	if err != nil {
		log.Fatal(err)
	}
	gh, err := tooldefs.NewGitHub("https://github.example/api/v3", nil)
	if err != nil {
		log.Fatal(err)
	}
	server, err := inv.NewServer(&mcp.Implementation{Name: "example"}, nil, generated.Deps{GitHub: gh})
	if err != nil {
		log.Fatal(err)
	}

	// A program would now call server.Run(ctx, &mcp.StdioTransport{}).
	ctx := context.Background()
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	if _, err := server.Connect(ctx, serverEnd, nil); err != nil {
		log.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(ctx, clientEnd, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	for tool, err := range session.Tools(ctx, nil) {
		fmt.Println(tool.Name, err)
	}
	// Output:
	// get_file_contents <nil>
	// get_me <nil>
}

func ExampleBuilder_WithConfig() {
	inv, err := generated.NewBuilder().WithConfig(inventory.Config{Toolsets: []string{"Issues:read, gists, gits"}}).Build()
	if err != nil {
		log.Fatal(err)
	}
	for _, toolset := range inv.EnabledToolsets() {
		fmt.Println("on:", toolset.Name)
	}
	fmt.Println("unknown:", inv.UnrecognizedToolsets())

	_, err = generated.NewBuilder().WithConfig(inventory.Config{ExcludeTools: []string{"delete_repositry"}}).Build()
	fmt.Println(err)
	// Output:
	// on: gists
	// on: issues
	// unknown: [gits]
	// unknown tools: "delete_repositry" (did you mean "delete_repository"?)
}

func ExampleInventory_Explain() {
	inv, err := generated.NewBuilder().WithTokenScopes([]string{"repo"}).Build()
	if err != nil {
		log.Fatal(err)
	}
	explanations, err := inv.Explain(context.Background(), "get_teams")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(explanations[0])
	// Output:
	// tool get_teams is hidden: the token's scopes do not satisfy it (add read:org to the token)
}
