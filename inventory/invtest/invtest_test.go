package invtest_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/defs"
	"github.com/invgen/invgen/inventory/internal/testcatalog/generated"
	"github.com/invgen/invgen/inventory/invtest"
)

func TestACallerSeesAndCallsWhatItsScopesAllow(t *testing.T) {
	inv := mcptest.Must(generated.NewBuilder().WithTools(generated.ToolShred, generated.ToolBehave).Build())
	anyone := invtest.New(t, inv, generated.Deps{Store: &defs.Store{}})
	reader := anyone.WithScopes(generated.ScopeNotesRead)
	mcptest.Equal(t, "a reader's tools", fmt.Sprint(reader.Tools()), "[behave echo read_note search shred]")
	mcptest.Equal(t, "who sees a write", fmt.Sprint(anyone.Sees(generated.ToolWriteNote), reader.Sees(generated.ToolWriteNote)), "true false")

	mcptest.Equal(t, "typed arguments", reader.Call(generated.ToolEcho, defs.Text{Text: "hi"}).Text, "hi")
	var exact struct{ N int64 }
	reader.Call(generated.ToolBehave, `{"as":"structured"}`).Decode(&exact)
	mcptest.Equal(t, "a large number", fmt.Sprint(exact.N), "9223372036854775807")

	if lacking, ok := errors.AsType[*inventory.ScopeError](reader.Try(generated.ToolWriteNote, nil).Err); !ok || lacking.Missing[0] != "notes:write" {
		t.Errorf("a write was refused with %v", lacking)
	}
	if err := reader.Try(generated.ToolBehave, `{"as":"unauthorized"}`).Err; !errors.Is(err, inventory.ErrUnauthorized) {
		t.Errorf("a handler's error came back as %v", err)
	}
	mcptest.Contains(t, "a hidden tool", fmt.Sprint(anyone.Try(generated.ToolWipe, nil).Err), "unknown tool")

	mcptest.Contains(t, "without a user", reader.Try(generated.ToolShred, defs.Text{}).Text, "needs the user's confirmation")
	willing := reader.WithUser(func(*mcp.ElicitParams) *mcp.ElicitResult { return &mcp.ElicitResult{Action: "accept"} })
	mcptest.Equal(t, "with one", willing.Call(generated.ToolShred, defs.Text{Text: "it"}).Text, "shredded it")
	mcptest.Equal(t, "with a context", anyone.WithContext(context.WithValue(t.Context(), defs.DoorKey{}, true)).Call(generated.ToolEnter, nil).Text, "entered")
}
