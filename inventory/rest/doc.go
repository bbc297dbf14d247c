// Package rest sends the requests of an API that "invgen import" has read from
// an OpenAPI document, and turns the replies into tools' results.
//
// The imported package describes each request with an [Operation], and its
// handlers pass that to [Client.Call]. A server's author meets only [Options],
// which the imported package's New function takes:
//
//	api, err := petstore.New(rest.Options{Token: os.Getenv("API_TOKEN")})
//
// A client sends each request once, and never retries. It keeps the credential
// out of results and errors, and away from any origin that a redirect leads to.
package rest
