package decimal_test

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/invgen/invgen/internal/decimal"
)

var numbers = rapid.OneOf(
	rapid.StringMatching(`-?(0|[125][05]{0,2})(\.[0125]{1,3})?([eE][+-]?[0-3])?`),
	rapid.StringMatching(`-?(0|[1-9][0-9]{0,21})(\.[0-9]{1,5})?([eE][+-]?[0-9]{1,2})?`),
)

func exact(text string) *big.Rat {
	number, _ := new(big.Rat).SetString(text)
	return number
}

func agreesWithBig(t *rapid.T) {
	a, b := numbers.Draw(t, "a"), numbers.Draw(t, "b")
	n, m, x, y := decimal.Parse(a), decimal.Parse(b), exact(a), exact(b)
	if got := n.Compare(m); got != x.Cmp(y) {
		t.Errorf("Compare = %d", got)
	}
	if same := n.String() == m.String(); exact(n.String()).Cmp(x) != 0 || same != (x.Cmp(y) == 0) {
		t.Errorf("the texts are %s and %s", n, m)
	}
	size := new(big.Int).Abs(x.Num())
	magnitude, fits := n.Magnitude()
	if shouldFit := x.IsInt() && size.IsUint64(); fits != shouldFit {
		t.Errorf("fits = %t", fits)
	}
	if fits && magnitude != size.Uint64() {
		t.Errorf("Magnitude = %d", magnitude)
	}
	if y.Sign() != 0 && n.IsMultipleOf(m) != new(big.Rat).Quo(x, y).IsInt() {
		t.Errorf("IsMultipleOf = %t", n.IsMultipleOf(m))
	}
}

func TestAgreesWithBig(t *testing.T) { rapid.Check(t, agreesWithBig) }

func FuzzAgreesWithBig(f *testing.F) { f.Fuzz(rapid.MakeFuzz(agreesWithBig)) }

func TestHugeExponents(t *testing.T) {
	huge, tiny := decimal.Parse("1e99999999999"), decimal.Parse("1e-99999999999")
	if !huge.IsMultipleOf(decimal.Parse("0.25")) || tiny.Compare(decimal.Parse("0")) != 1 || len(huge.String()) > 20 {
		t.Errorf("%s and %s", huge, tiny)
	}
}
