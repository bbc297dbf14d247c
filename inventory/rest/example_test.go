package rest_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/rest"
)

func ExampleClient_Call() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Method, " ", r.RequestURI)
	}))
	defer server.Close()

	client, err := rest.NewClient(rest.Options{BaseURL: server.URL})
	if err != nil {
		fmt.Println(err)
		return
	}
	listBooks := rest.Operation{Method: "GET", Path: "/shelves/{shelf}/books", Parameters: []rest.Parameter{
		{Name: "shelf", In: rest.Path},
		{Name: "tag", In: rest.Query, Explode: true},
	}}
	result, err := client.Call(context.Background(), &listBooks, json.RawMessage(`{"shelf": "a/b", "tag": ["new", "short"]}`))
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(result.Content[0].(*mcp.TextContent).Text)
	// Output: GET /shelves/a%2Fb/books?tag=new&tag=short
}
