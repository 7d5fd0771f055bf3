package lower

import (
	"math/bits"

	"github.com/bfbench/bfbench/engines/ir"
)

// value returns the tree of e, after the statements that it needs first.
func (l *lowerer) value(e ir.Expr, soon *ir.Cells) *Node {
	e = l.shallow(e)
	l.preload(e, soon, nil)
	l.clock++
	return l.expr(e)
}

// shallow moves to temporaries the operands in e that take more than one
// scratch value, which is what keeps a statement within Scratch.
func (l *lowerer) shallow(e ir.Expr) ir.Expr {
	e, _ = l.w.MapAtoms(e, func(t ir.Term) (ir.Expr, bool) {
		if t.Call == nil || l.isSimple(t.Call.X) && l.isSimple(t.Call.Y) {
			return e, false
		}
		if t.Call.Op == ir.NonZero && l.isDifference(t.Call.X) {
			return e, false
		}
		return ir.NewCall(t.Call.Op, l.simple(t.Call.X), l.simple(t.Call.Y)), true
	})
	return e
}

func (l *lowerer) simple(e ir.Expr) ir.Expr {
	if l.isSimple(e) {
		return e
	}
	return l.hold(l.shallow(e))
}

func (l *lowerer) isSimple(e ir.Expr) bool {
	return e.IsLit() || len(e.Terms) == 1 && l.isUnit(e.Terms[0]) && l.class(e.Const) != Wide
}

// isDifference reports whether e adds or subtracts two variables, as a comparison does.
func (l *lowerer) isDifference(e ir.Expr) bool {
	return len(e.Terms) == 2 && e.Const == 0 && l.isUnit(e.Terms[0]) && l.isUnit(e.Terms[1])
}

func (l *lowerer) isUnit(t ir.Term) bool {
	return t.Call == nil && (t.Coef == 1 || t.Coef == l.w.Max())
}

func (l *lowerer) expr(e ir.Expr) *Node { return l.sum(e, -1) }

// sum returns the tree of a shallow e without its term number skip. It opens
// with something positive if it can, and otherwise closes with the constant.
func (l *lowerer) sum(e ir.Expr, skip int) *Node {
	if t := e.Terms; e.Const == 1 && len(t) == 1 && t[0].Coef == l.w.Max() && t[0].Call != nil && t[0].Call.Op == ir.NonZero {
		return l.node(IsZero, l.expr(t[0].Call.X), nil)
	}
	var tree *Node
	add := func(n *Node) {
		if tree != nil {
			n = l.node(Add, tree, n)
		}
		tree = n
	}
	for i, t := range e.Terms {
		if i != skip && !l.subtracts(t) {
			add(l.term(t, t.Coef))
		}
	}
	constant := e.Const
	if tree == nil && constant != 0 {
		add(l.literal(constant))
		constant = 0
	}
	for _, t := range e.Terms {
		if l.subtracts(t) {
			add(l.node(Neg, l.term(t, -t.Coef&l.w.Max()), nil))
		}
	}
	if tree == nil || constant != 0 {
		add(l.literal(constant))
	}
	return tree
}

func (l *lowerer) subtracts(t ir.Term) bool {
	return -9 <= l.w.Signed(t.Coef) && l.w.Signed(t.Coef) < 0
}

func (l *lowerer) term(t ir.Term, coef uint64) *Node {
	var n *Node
	switch {
	case t.Call == nil:
		n = l.variable(t.Var)
	case t.Call.Op == ir.NonZero:
		n = l.node(NonZero, l.expr(t.Call.X), nil)
	default:
		op := [...]Op{ir.Mul: Mul, ir.Into: Into, ir.Div: Div, ir.Min: Min, ir.Above: Above}[t.Call.Op]
		n = l.node(op, l.expr(t.Call.X), l.expr(t.Call.Y))
	}
	if coef != 1 {
		n = l.node(Mul, n, l.literal(coef))
	}
	return n
}

func (l *lowerer) literal(k uint64) *Node {
	class := l.class(k)
	if class == Pow2 {
		return l.leaf(class, int64(k))
	}
	return l.leaf(class, l.w.Signed(k))
}

func (l *lowerer) class(k uint64) Op {
	switch signed := l.w.Signed(k); {
	case signed <= -1<<31 || signed >= 1<<31:
		return Wide
	case k == 2 || k == 4 || k == 8:
		return Scale
	case k == 3 || k == 5 || k == 9:
		return Lea
	case k > 1 && bits.OnesCount64(k) == 1:
		return Pow2
	}
	return Const
}
