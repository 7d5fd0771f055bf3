package passes

import (
	"slices"

	"github.com/bfbench/bfbench/engines/ir"
)

// reduceExprs multiplies products out and collects like monomials, wherever
// that leaves no more to compute.
//
//	(~#0 + 1) * ~#1 - ~#0 * ~#1  =>  ~#1
func reduceExprs(p *ir.Program) int {
	reduce := func(e ir.Expr) (ir.Expr, bool) {
		if !slices.ContainsFunc(e.Terms, isProduct) {
			return e, false
		}
		reduced := p.Width.Multinomial(e)
		return reduced, reduced.Size() <= e.Size() && !reduced.Equal(e)
	}
	return p.Body.MapStmt(func(s *ir.Stmt) bool { return s.MapExprs(reduce) > 0 })
}

func isProduct(t ir.Term) bool { return t.Call != nil && t.Call.Op == ir.Mul }
