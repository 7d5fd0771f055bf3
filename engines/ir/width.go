package ir

import "math/bits"

// Width is the number of bits in a cell. Its methods do arithmetic modulo
// 2^width, on numbers and on expressions.
type Width uint8

// Max returns the largest cell value, which is also minus one.
func (w Width) Max() uint64 { return ^uint64(0) >> (64 - w) }

// Bytes returns the size of a cell.
func (w Width) Bytes() int { return int(w) / 8 }

// Signed returns v as the integer nearest zero that wraps to it.
func (w Width) Signed(v uint64) int64 { return int64(v<<(64-w)) >> (64 - w) }

// Inverse returns the number that gives one when multiplied by odd.
func (w Width) Inverse(odd uint64) uint64 {
	inverse := odd // right in three bits; each Newton step doubles that
	for range 5 {
		inverse *= 2 - odd*inverse
	}
	return inverse & w.Max()
}

// Into returns the least n for which n*step equals value, or 0 and false if
// there is none.
func (w Width) Into(value, step uint64) (uint64, bool) {
	if step == 0 {
		return 0, value == 0
	}
	twos := bits.TrailingZeros64(step)
	if bits.TrailingZeros64(value) < twos {
		return 0, false
	}
	return (value >> twos) * w.Inverse(step>>twos) & (w.Max() >> twos), true
}

// Calc applies op to two cell values.
func (w Width) Calc(op Op, x, y uint64) uint64 {
	switch op {
	case Mul:
		return x * y & w.Max()
	case Into:
		n, _ := w.Into(x, y)
		return n
	case Div:
		if y == 0 {
			return 0
		}
		return x / y
	case Min:
		return min(x, y)
	case Above:
		return min(x-min(x, y), 1)
	default:
		return min(x, 1)
	}
}

// Eval returns e's value, given the values of its variables.
func (w Width) Eval(e Expr, value func(Var) uint64) uint64 {
	sum := e.Const
	for _, t := range e.Terms {
		if c := t.Call; c != nil {
			sum += t.Coef * w.Calc(c.Op, w.Eval(c.X, value), w.Eval(c.Y, value))
		} else {
			sum += t.Coef * value(t.Var)
		}
	}
	return sum & w.Max()
}
