package dispatch

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/catalog"
)

const confirmationKey = "invgen.confirmation"

func (s *Settings) confirms(access catalog.Access) bool {
	return s.Confirm != "" && access.Strength() >= s.Confirm.Strength()
}

// confirm returns nil once the user has agreed to the call.
func confirm(call *Call) error {
	answer, err := call.ask(confirmationKey, &mcp.ElicitParams{Mode: "form", Message: question(call)})
	switch {
	case statusOf(err) == StatusCannotAsk:
		return fmt.Errorf("%s needs the user's confirmation, and did not run: %w", call.Tool.Name, err)
	case err != nil:
		return err
	case answer.Action != "accept":
		return &refusal{StatusDeclined, fmt.Errorf("the user did not confirm %s, so it did not run", call.Tool.Name)}
	}
	return nil
}

// question shows the arguments as the client sent them, since middleware may have added secrets.
func question(call *Call) string {
	var b strings.Builder
	b.WriteString(cmp.Or(call.Tool.ConfirmText, "Run this tool?"))
	fmt.Fprintf(&b, "\n\nTool: %s", call.Tool.Name)
	sent := call.scope.request.Arguments
	isObject := eachMember(sent, func(name string, _, value jsontext.Value) {
		compact := value.Clone()
		_ = compact.Compact() // it has been read as JSON
		quoted, _ := jsontext.AppendQuote(nil, name)
		fmt.Fprintf(&b, "\n%s: %s", shown(string(quoted)), shown(string(compact)))
	})
	if !isObject {
		fmt.Fprintf(&b, "\nArguments: %s", shown(string(sent)))
	}
	return b.String()
}

// maxShownCharacters keeps a whole file from pushing the other arguments out of sight.
const maxShownCharacters = 2000

// shown escapes what is invisible in JSON text, so that a value cannot pose as another line or turn the text around.
func shown(text string) string {
	var b strings.Builder
	characters := []rune(text)
	for _, c := range characters[:min(len(characters), maxShownCharacters)] {
		if unicode.IsPrint(c) {
			b.WriteRune(c)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	if more := len(characters) - maxShownCharacters; more > 0 {
		fmt.Fprintf(&b, "… (%d more characters are not shown)", more)
	}
	return b.String()
}
