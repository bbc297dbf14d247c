package validate

import (
	"go/token"
	"strings"
	"unicode/utf8"

	"github.com/invgen/invgen/gen/internal/diag"
	"github.com/invgen/invgen/gen/internal/model"
	"github.com/invgen/invgen/inventory"
)

// maxPortableText is where Claude Code cuts a tool's description, and a server's instructions.
const maxPortableText = 2048

func (c *checker) checkDescription(item *model.Item) {
	name := item.Name
	c.checkRemarks(name.Pos, item.Description)
	if length := utf8.RuneCountInString(item.Description); item.Kind == inventory.KindTool && length > maxPortableText {
		c.diags.Warnf(diag.LongDescription, name.Pos,
			"Claude Code cuts a description at %d characters, and that of %q has %d; shorten it, or move details to its arguments", maxPortableText, name.Text, length)
	}
}

// checkUndescribed waits until there are no mistakes, which a draft's many missing comments would bury.
func (c *checker) checkUndescribed() {
	if c.diags.Failed() {
		return
	}
	for _, item := range c.Items {
		if item.Kind == inventory.KindTool && strings.TrimSpace(item.Description) == "" {
			c.diags.Warnf(diag.NoDescription, item.Name.Pos, "Bedrock refuses a tool with no description, such as %q; say in its comment what it does", item.Name.Text)
		}
	}
}

// checkInstructions measures the instructions as they are sent with every toolset on.
func (c *checker) checkInstructions() {
	const separator = "\n\n"
	var (
		length   = -len(separator)
		firstCut *model.Instruction
	)
	for _, instruction := range c.Instructions {
		c.checkRemarks(instruction.Pos, instruction.Text)
		length += len(separator) + utf8.RuneCountInString(instruction.Text)
		if length > maxPortableText && firstCut == nil {
			firstCut = instruction
		}
	}
	if firstCut != nil {
		c.diags.Warnf(diag.LongDescription, firstCut.Pos,
			"Claude Code cuts instructions at %d characters, which is in this paragraph; with every toolset on they have %d; shorten them, or move details to the tools' descriptions", maxPortableText, length)
	}
}

func (c *checker) checkRemarks(pos token.Pos, text string) {
	if diag.HasTODO(text) {
		c.diags.Warnf(diag.TODO, pos, "every client would pass this TODO on to the model or the user; move it out of the text, into a comment of its own")
	}
}
