package passes

import (
	"github.com/bfbench/bfbench/engines/ir"
)

// onceLoops turns a loop whose body always ends on a zero cell into an if.
//
//	[>+<[-]]  =>  If ~#0 { >+< Clear }
func onceLoops(p *ir.Program) int {
	return p.Body.MapStmt(func(s *ir.Stmt) bool {
		if s.Kind != ir.Loop || s.Body.Summary().NonZero.Has(0) {
			return false
		}
		makeIf(s)
		return true
	})
}

// makeIf turns a loop that has at most one trip into an if.
func makeIf(s *ir.Stmt) { s.Kind, s.Value, s.Entered = ir.If, new(ir.Ref(0)), false }
