package inventory

import (
	"flag"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/invgen/invgen/inventory/internal/onoff"
)

// A Config is a selection given as text, from flags, the environment or
// headers. Names are trimmed, may be comma-separated, and match in any case.
type Config struct {
	// Toolsets may hold "all", "default", and NAME:read for a toolset's read items.
	Toolsets []string
	// Tools are on beside the toolsets. If no toolsets are named, only they are on.
	Tools        []string
	ExcludeTools []string
	Features     []string
	ReadOnly     bool
	Insiders     bool
}

// A setting is one field of a Config, as flags and the environment name it.
type setting struct {
	name, usage string
	value       flag.Value
}

func (c *Config) settings() []setting {
	return []setting{
		{"toolsets", "toolsets to turn on: comma-separated `names`, all, default, or NAME:read", (*nameList)(&c.Toolsets)},
		{"tools", "tools to turn on: comma-separated `names`", (*nameList)(&c.Tools)},
		{"exclude-tools", "tools to hide whatever else is on: comma-separated `names`", (*nameList)(&c.ExcludeTools)},
		{"features", "feature flags to turn on: comma-separated `names`", (*nameList)(&c.Features)},
		{"read-only", "offer only what reads", (*latch)(&c.ReadOnly)},
		{"insiders", "turn on insiders mode", (*latch)(&c.Insiders)},
	}
}

// BindFlags defines --toolsets, --tools, --exclude-tools, --features,
// --read-only and --insiders. A repeated flag adds to the earlier ones.
func (c *Config) BindFlags(flags *flag.FlagSet) {
	for _, s := range c.settings() {
		flags.Var(s.value, s.name, s.usage)
	}
}

// LoadEnv reads the variables PREFIX_TOOLSETS, _TOOLS, _EXCLUDE_TOOLS,
// _FEATURES, _READ_ONLY and _INSIDERS through getenv, which is usually
// [os.Getenv]. Call it after the flags are parsed: a list that they have set
// wins, except that exclusions add up and read-only mode stays on.
func (c *Config) LoadEnv(prefix string, getenv func(string) string) error {
	for _, s := range c.settings() {
		variable := prefix + "_" + strings.ToUpper(strings.ReplaceAll(s.name, "-", "_"))
		text := strings.TrimSpace(getenv(variable))
		list, isList := s.value.(*nameList)
		if text == "" || isList && len(*list) > 0 && list != (*nameList)(&c.ExcludeTools) {
			continue
		}
		if err := s.value.Set(text); err != nil {
			return fmt.Errorf("%s: %w", variable, err)
		}
	}
	return nil
}

type nameList []string

func (l *nameList) String() string { return strings.Join(*l, ",") }

func (l *nameList) Set(text string) error {
	for name := range splitNames([]string{text}) {
		*l = append(*l, name)
	}
	return nil
}

// A latch is a boolean that stays on once it is set.
type latch bool

func (l *latch) String() string { return strconv.FormatBool(bool(*l)) }

func (*latch) IsBoolFlag() bool { return true }

func (l *latch) Set(text string) error {
	on, err := onoff.Parse(text)
	*l = *l || latch(on)
	return err
}

// splitNames yields each name in texts.
func splitNames(texts []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, text := range texts {
			for more := true; more; {
				var name string
				name, text, more = strings.Cut(text, ",")
				if name = strings.TrimSpace(name); name != "" && !yield(name) {
					return
				}
			}
		}
	}
}
