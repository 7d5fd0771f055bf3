package passes

import (
	"github.com/bfbench/bfbench/engines/ir"
)

// reduceExprs multiplies products out and collects like monomials, wherever
// that leaves no more to compute.
//
//	(~#0 + 1) * ~#1 - ~#0 * ~#1  =>  ~#1
func reduceExprs(p *ir.Program) int {
	reduce := func(e ir.Expr) (ir.Expr, bool) {
		if !hasCall(e) {
			return e, false
		}
		reduced := p.Width.Multinomial(e)
		return reduced, reduced.Size() <= e.Size() && !reduced.Equal(e)
	}
	return p.Body.MapStmt(func(s *ir.Stmt) bool { return s.MapExprs(reduce) > 0 })
}

func hasCall(e ir.Expr) bool { return len(e.Terms) > 0 && e.Terms[len(e.Terms)-1].Call != nil }
