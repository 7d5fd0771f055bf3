package passes

import (
	"github.com/bfbench/bfbench/engines/ir"
)

// clearLoops replaces a loop that only adds an odd number, which reaches zero
// from any value.
//
//	[-]  =>  Clear
func clearLoops(p *ir.Program) int {
	store := []ir.Assign{{}}
	return p.Body.MapStmt(func(s *ir.Stmt) bool {
		if s.Kind != ir.Loop || len(s.Body.Stmts) != 1 {
			return false
		}
		k, adds := s.Body.Stmts[0].AsAdd()
		if !adds || k&1 == 0 {
			return false
		}
		*s = ir.NewEffect(s.Pos, 0, store...)
		return true
	})
}
