package passes

import (
	"slices"

	"github.com/bfbench/bfbench/engines/ir"
)

// Bounds on the search for paths. Leaving a path out is always safe.
const (
	maxPaths    = 12
	maxPathBody = 40 // statements
)

// test is a condition on the values that cells had at the start of a path.
type test struct {
	value ir.Expr
	zero  bool // value must be zero, rather than not zero
}

// path is one way through a block that does no I/O and takes at most one trip
// of any loop: the tests that lead along it, and its effect.
type path struct {
	state
	tests  []test
	shared bool // another path has the same storage for its assignments
}

// require returns p on the condition t, unless that is impossible.
func (p path) require(t test) (path, bool) {
	if t.value.IsLit() {
		return p, t.value.IsZero() == t.zero
	}
	t.value = p.w.Monic(t.value)
	for _, earlier := range p.tests {
		if earlier.value.Equal(t.value) {
			return p, earlier.zero == t.zero
		}
	}
	p.tests = append(slices.Clip(p.tests), t)
	return p, manageable(t.value)
}

// where returns the paths on which value, read at their ends, can be as zero says.
func where(paths []path, value ir.Expr, zero bool) []path {
	var kept []path
	for _, p := range paths {
		if p, ok := p.require(test{p.read(value), zero}); ok {
			p.shared = true
			kept = append(kept, p)
		}
	}
	return kept
}

// follow extends paths, which it takes over, through stmts.
func follow(w ir.Width, paths []path, stmts []ir.Stmt) []path {
	for i := 0; i < len(stmts) && len(paths) > 0; i++ {
		switch s := &stmts[i]; s.Kind {
		case ir.Effect:
			kept := paths[:0]
			for _, p := range paths {
				if p.shared && len(s.Assigns) > 0 {
					p.state, p.shared = p.clone(), false
				}
				if p.apply(s) {
					kept = append(kept, p)
				}
			}
			paths = kept
		case ir.If:
			others := where(paths, *s.Value, true)
			if s.Else != nil {
				others = follow(w, others, s.Else.Stmts)
			}
			paths = append(follow(w, where(paths, *s.Value, false), s.Body.Stmts), others...)
		case ir.Loop:
			paths = followLoop(w, paths, ir.Ref(0), s.Body.Stmts, s.Balanced())
		case ir.Scan:
			paths = followLoop(w, paths, w.Sub(ir.Ref(0), *s.Value), []ir.Stmt{ir.NewEffect(s.Pos, s.Move)}, false)
		default:
			return nil
		}
		paths = paths[:min(len(paths), maxPaths)]
	}
	return paths
}

// followLoop takes no trip or one. An unbalanced loop is often a branch that
// lands on a spare zero, but a balanced one is only followed where it must end.
func followLoop(w ir.Width, paths []path, cond ir.Expr, body []ir.Stmt, balanced bool) []path {
	entering := where(paths, cond, false)
	if balanced {
		entering = slices.DeleteFunc(entering, func(p path) bool { return !p.read(cond).IsLit() })
	}
	return where(append(follow(w, entering, body), paths...), cond, true)
}

// balancedPaths returns ways through body that bring the head back.
func balancedPaths(w ir.Width, body *ir.Block) []path {
	paths := follow(w, []path{{state: state{w: w}}}, body.Stmts)
	paths = slices.DeleteFunc(paths, func(p path) bool { return p.head != 0 })
	for i := range paths {
		paths[i].dropTemps()
	}
	return paths
}
