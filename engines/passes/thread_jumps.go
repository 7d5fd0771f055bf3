package passes

import (
	"slices"

	"github.com/bfbench/bfbench/engines/ir"
)

// threadJumps is known-values that also moves what follows an if into its two
// arms, where they know more than is known once they have joined. That turns a
// flag that one if sets for the next into an else.
//
//	~#1 = 1; If ~#0 { A; ~#1 = 0 }; If ~#1 { B }  =>  ~#1 = 1; If ~#0 { A; ~#1 = 0 } Else { B }
func threadJumps(p *ir.Program) int { return propagate(p, knower{w: p.Width, threads: true}) }

// Only effects are ever copied, and only a few small ones.
const (
	maxCopiedEffects = 2
	maxCopiedCost    = 12
)

// thread moves statements from the start of rest into arms. It returns those
// that are left, and the move that has to come before them.
func (k *knower) thread(arms *[2]arm, rest []ir.Stmt) (_ []ir.Stmt, move int32) {
	for n := k.worthThreading(arms, rest); n > 0; n = k.worthThreading(arms, rest) {
		for i := range arms {
			k.extend(&arms[i], rest[:n])
		}
		for _, s := range rest[:n] {
			if s.Kind == ir.Effect {
				move += s.Move
			}
		}
		rest = rest[n:]
		k.rewrites++
	}
	if move != 0 { // so that a balanced arm stays balanced
		for _, a := range arms {
			stmts := a.block.Stmts
			if last := len(stmts) - 1; last >= 0 && stmts[last].Kind == ir.Effect {
				stmts[last].Move -= move
			} else {
				stmts = append(stmts, ir.NewEffect(0, -move))
			}
			a.block.Replace(stmts)
		}
	}
	return rest, move
}

func (k *knower) extend(a *arm, stmts []ir.Stmt) {
	if a.block == nil {
		a.block = &ir.Block{}
	}
	start := len(k.out)
	k.facts = a.facts
	k.stmts(stmts)
	a.block.Replace(append(a.block.Stmts, k.out[start:]...))
	a.facts, k.out = k.facts, k.out[:start]
}

// worthThreading returns how many statements of rest to move: effects and then
// a loop or if that just one arm is known to skip, or else an effect that adds
// to a cell which just one arm knows, which would make it wait for a load.
func (k *knower) worthThreading(arms *[2]arm, rest []ir.Stmt) int {
	n, copied := 0, 0
	var head int32
	for ; n < min(len(rest), maxCopiedEffects) && rest[n].Kind == ir.Effect; n++ {
		if copied += cost(rest[n].Assigns...); copied > maxCopiedCost || slices.ContainsFunc(rest[n].Assigns, setsTemp) {
			return 0
		}
		head += rest[n].Move
	}
	if n < len(rest) && (rest[n].Kind == ir.Loop || isCellIf(&rest[n])) && !assigns(rest[:n], ir.Var(head)) &&
		arms[0].nonZero.Has(ir.Var(head)) != arms[1].nonZero.Has(ir.Var(head)) {
		return n + 1
	}
	if n > 0 && len(rest[0].Assigns) == 1 {
		a := rest[0].Assigns[0]
		_, adds := a.Step()
		_, taken := arms[0].value(a.Dst)
		if _, other := arms[1].value(a.Dst); adds && taken != other {
			return 1
		}
	}
	return 0
}

// assigns reports whether effects assign the cell v, counted from the first head.
func assigns(effects []ir.Stmt, v ir.Var) bool {
	for _, s := range effects {
		if slices.ContainsFunc(s.Assigns, func(a ir.Assign) bool { return a.Dst == v }) {
			return true
		}
		v = v.Shift(-s.Move)
	}
	return false
}
