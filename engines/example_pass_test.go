package engines_test

import (
	"fmt"
	"log"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/ir"
	"github.com/bfbench/bfbench/engines/passes"
)

// unwrapLoops turns [[X]] into [X]: the inner loop ends on a zero cell, so the
// outer one never repeats.
func unwrapLoops(p *ir.Program) (rewrites int) {
	return p.Body.MapStmt(func(s *ir.Stmt) bool {
		if s.Kind != ir.Loop || s.Entered || len(s.Body.Stmts) != 1 || s.Body.Stmts[0].Kind != ir.Loop {
			return false
		}
		*s = s.Body.Stmts[0]
		s.Entered = false // only the outer test made that true
		return true
	})
}

// A pass of your own is a function, and goes anywhere among the built-in ones.
func Example_ownPass() {
	list := []passes.Pass{{Name: "unwrap-loops", Run: unwrapLoops}}
	p, err := engines.Parse("nest.b", []byte(",[[[.,]]]"), engines.Config{Passes: list, Verify: true})
	if err != nil {
		log.Fatal(err)
	}
	code, err := p.IR()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(code)
	// Output:
	// Input
	// Loop {
	//     Output
	//     Input
	// }
}
