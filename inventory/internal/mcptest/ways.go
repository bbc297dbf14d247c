package mcptest

import (
	"context"
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/mcphttp"
	"github.com/invgen/invgen/inventory/mcpstdio"
)

// ThroughSDK is middleware that does nothing but turn the direct path off.
var ThroughSDK = []mcp.Middleware{func(next mcp.MethodHandler) mcp.MethodHandler { return next }}

// A Way is one way to serve an inventory, with one generation of the protocol.
type Way struct {
	// Transport is NewServer, RegisterAll, http or stdio.
	Transport string
	Version   string
	// Direct is set if the transport's direct path is on.
	Direct bool
}

// CanAsk reports whether the server can put a question to the client.
func (w Way) CanAsk() bool { return w.Transport != "http" || w.Version == NewProtocol }

// EveryWay runs a test once for each way.
func EveryWay(t *testing.T, test func(*testing.T, Way)) {
	for _, version := range []string{OldProtocol, NewProtocol} {
		for name, way := range map[string]Way{
			"NewServer":   {"NewServer", version, false},
			"RegisterAll": {"RegisterAll", version, false},
			"http":        {"http", version, true},
			"http+sdk":    {"http", version, false},
			"stdio":       {"stdio", version, true},
			"stdio+sdk":   {"stdio", version, false},
		} {
			t.Run(version+"/"+name, func(t *testing.T) { test(t, way) })
		}
	}
}

// A Source is an inventory or a Live.
type Source[D any] interface {
	inventory.Source[D]
	NewServer(*mcp.Implementation, *mcp.ServerOptions, D, ...inventory.ToolMiddleware) (*mcp.Server, error)
	RegisterAll(context.Context, *mcp.Server, D, ...inventory.ToolMiddleware) error
}

// A Setup is what a session needs beside its inventory.
type Setup struct {
	Client     *mcp.ClientOptions
	Middleware []inventory.ToolMiddleware
	// Grant is the caller's. If it is nil, the scopes are unknown.
	Grant *inventory.Grant
}

// Open returns a session of the SDK's client with a source that is served in some way.
func Open[D any](t *testing.T, way Way, source Source[D], deps D, setup Setup) *mcp.ClientSession {
	t.Helper()
	if setup.Grant == nil {
		setup.Grant = &inventory.Grant{Unknown: true}
	}
	ctx, sdkMiddleware := inventory.ContextWithGrant(t.Context(), setup.Grant), ThroughSDK
	if way.Direct {
		sdkMiddleware = nil
	}
	inMemory := func(server *mcp.Server) mcp.Transport {
		serverEnd, clientEnd := mcp.NewInMemoryTransports()
		Must(server.Connect(ctx, serverEnd, nil))
		return clientEnd
	}

	var transport mcp.Transport
	switch way.Transport {
	case "NewServer":
		transport = inMemory(Must(source.NewServer(Implementation, nil, deps, setup.Middleware...)))
	case "RegisterAll":
		server := mcp.NewServer(Implementation, nil)
		transport = inMemory(Must(server, source.RegisterAll(t.Context(), server, deps, setup.Middleware...)))
	case "http":
		opts := mcphttp.Options{Auth: Granting(setup.Grant), ToolMiddleware: setup.Middleware, SDKMiddleware: sdkMiddleware}
		handler := Must(mcphttp.NewHandler(source, deps, opts))
		site := httptest.NewServer(handler)
		t.Cleanup(site.Close)
		t.Cleanup(handler.EndStreams)
		transport = &mcp.StreamableClientTransport{Endpoint: site.URL}
	case "stdio":
		pipe := ServeStdio(ctx, t, source, deps, mcpstdio.Options{ToolMiddleware: setup.Middleware, SDKMiddleware: sdkMiddleware})
		transport = &mcp.IOTransport{Reader: pipe.Out, Writer: pipe.In}
	}
	session := Must(mcp.NewClient(Implementation, setup.Client).Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: way.Version}))
	t.Cleanup(func() { _ = session.Close() })
	return session
}
