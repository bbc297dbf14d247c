// Package tooldefs is the catalog that the scripts beside it copy. It has an item for each rule.
package tooldefs

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// Orders.
	//
	//inv:toolset default
	Orders = "orders"
	// The shop itself.
	//
	//inv:toolset
	Admin = "admin"

	// Everything.
	//
	//inv:scope
	//inv:implies orders:write
	Owner = "owner"
	// Changing orders.
	//
	//inv:scope
	//inv:implies orders:read
	OrdersWrite = "orders:write"
	// Reading orders.
	//
	//inv:scope public
	OrdersRead = "orders:read"

	// Search by meaning.
	//
	//inv:feature optin
	Fuzzy = "fuzzy"
)

type OrderArgs struct {
	// The order's number.
	ID int `json:"id" minimum:"1"`
}

// GetOrder returns an order.
//
//inv:tool get_order
//inv:toolsets orders
//inv:access read
//inv:scopes orders:read
//inv:alias show_order
//inv:meta insiders ui {"resourceUri":"ui://order"}
func GetOrder(context.Context, OrderArgs) (string, error) { return "", nil }

// Refund pays an order back.
//
//inv:tool refund
//inv:toolsets orders admin
//inv:access write
//inv:scopes orders:write
//inv:requires elicitation form
func Refund(context.Context, OrderArgs) (string, error) { return "", nil }

// Search finds orders.
//
//inv:tool search
//inv:toolsets orders
//inv:access read
//inv:scopes none
//inv:features !fuzzy
func Search(context.Context) (string, error) { return "", nil }

// FuzzySearch finds orders by meaning.
//
//inv:tool search
//inv:toolsets orders
//inv:access read
//inv:scopes none
//inv:features fuzzy
func FuzzySearch(context.Context) (string, error) { return "", nil }

// CloseShop closes the shop for good.
//
//inv:tool close_shop
//inv:toolsets admin
//inv:access destructive
//inv:scopes owner
//inv:insiders
//inv:enabled AfterHours
func CloseShop(context.Context) (string, error) { return "", nil }

func AfterHours(context.Context) (bool, error) { return false, nil }

// Apologize drafts an apology.
//
//inv:prompt apologize
//inv:toolsets orders
//inv:scopes none
func Apologize(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) { return nil, nil }

// Terms holds the terms of sale.
//
//inv:resource terms shop://terms
//inv:toolsets orders
//inv:scopes none
func Terms(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	return nil, nil
}

// Invoice holds an order's invoice.
//
//inv:resource invoice shop://invoices/{id}
//inv:toolsets orders
//inv:scopes orders:read
func Invoice(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	return nil, nil
}
