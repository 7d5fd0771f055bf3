package passes

import (
	"github.com/bfbench/bfbench/engines/ir"
)

// flattenIfs replaces a small if by arithmetic on its condition, which no
// branch predictor can miss.
//
//	If ~#0 { ~#0 = 0; ~#1 += 2 }  =>  ~#0 = 0; ~#1 += 2 * (~#0 != 0)
func flattenIfs(p *ir.Program) int {
	w := p.Width
	return p.Body.MapStmt(func(s *ir.Stmt) bool {
		if !isCellIf(s) {
			return false
		}
		body, ok := bodyEffect(w, s.Body)
		if !ok || body.head != 0 {
			return false
		}
		flat := body.times(w.Apply(ir.NonZero, *s.Value, ir.Expr{}))
		if cost(flat.assigns...) > maxFlatCost {
			return false
		}
		*s = flat.effect(s.Pos)
		return true
	})
}

// maxFlatCost is about what a branch costs that is missed now and then.
const maxFlatCost = 18
