package property_test

import (
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"

	"github.com/bfbench/bfbench/engines/ir"
)

// term is an expression built with the IR's algebra, and its value worked out beside it.
type term struct {
	Width ir.Width
	Cells [3]uint64
	Expr  ir.Expr
	Value uint64
}

func terms(p *gopter.GenParameters) *gopter.GenResult {
	t := term{Width: 8 << p.Rng.Intn(4)}
	w := t.Width
	number := func() uint64 {
		return [...]uint64{p.NextUint64(), uint64(p.Rng.Intn(4)), -uint64(p.Rng.Intn(4)), 1 << p.Rng.Intn(int(w))}[p.Rng.Intn(4)] & w.Max()
	}
	for i := range t.Cells {
		t.Cells[i] = number()
	}
	var build func(depth int) (ir.Expr, uint64)
	build = func(depth int) (ir.Expr, uint64) {
		if n := p.Rng.Intn(4); depth == 0 && n < len(t.Cells) {
			return ir.Ref(ir.Var(n)), t.Cells[n]
		} else if depth == 0 {
			k := number()
			return ir.Lit(k), k
		}
		x, a := build(p.Rng.Intn(depth))
		y, b := build(depth - 1)
		switch k := number(); p.Rng.Intn(8) {
		case 0, 1:
			return w.AddScaled(x, y, k), (a + k*b) & w.Max()
		case 2:
			return w.Sub(x, y), (a - b) & w.Max()
		case 3, 4, 5:
			return w.Apply(ir.Mul, x, y), a * b & w.Max()
		case 6:
			return w.Apply(ir.NonZero, y, ir.Expr{}), min(b, 1)
		}
		op := ir.Op(p.Rng.Intn(int(ir.NonZero)))
		return w.Apply(op, x, y), w.Calc(op, a, b)
	}
	t.Expr, t.Value = build(p.Rng.Intn(5))
	return gopter.NewGenResult(t, gopter.NoShrinker)
}

func TestMultinomialsAgreeWithEvaluation(t *testing.T) {
	holds(t, "algebra and normal form keep the value", 20_000, prop.ForAll(func(t term) bool {
		cell := func(v ir.Var) uint64 { return t.Cells[v] }
		return t.Width.Eval(t.Expr, cell) == t.Value && t.Width.Eval(t.Width.Multinomial(t.Expr), cell) == t.Value
	}, gopter.Gen(terms)))
}

func TestIntoAgreesWithCountingAtEightBits(t *testing.T) {
	for value := range uint64(256) {
		for step := range uint64(256) {
			want := uint64(0)
			for want < 256 && want*step%256 != value {
				want++
			}
			if got, ok := ir.Width(8).Into(value, step); ok != (want < 256) || got != want%256 {
				t.Fatalf("Into(%d, %d) = %d, %v; counting gives %d", value, step, got, ok, want)
			}
		}
	}
}

func TestIntoFindsTheLeastCountAtEveryWidth(t *testing.T) {
	holds(t, "into undoes a product", 5000, prop.ForAll(func(log, twos int, count, odd uint64) bool {
		w := ir.Width(8) << log
		twos %= int(w)
		step := (odd | 1) << twos & w.Max()
		got, ok := w.Into(count*step&w.Max(), step)
		_, oddFits := w.Into(count&w.Max()|1, step)
		return ok && got == count&(w.Max()>>twos) && oddFits == (twos == 0)
	}, gen.IntRange(0, 3), gen.IntRange(0, 63), gen.UInt64(), gen.UInt64()))
}
