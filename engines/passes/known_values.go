package passes

import (
	"github.com/bfbench/bfbench/engines/ir"
)

// knownValues follows which cells are zero, not zero or a known literal, also
// through loops. It folds them into expressions, drops stores that change
// nothing and tests that are decided, and finds loops that have only one trip.
//
//	Clear; Add(3); Loop { ~#1 = 0; ... }  =>  ~#0 = 3; Loop (entered) { ... }
func knownValues(p *ir.Program) int { return propagate(p, knower{w: p.Width}) }

func propagate(p *ir.Program, k knower) int {
	if !p.Blank {
		k.facts.nonZero = ir.AllCells()
	}
	k.block(p.Body)
	return k.rewrites
}

type knower struct {
	facts
	w        ir.Width
	threads  bool      // see threadJumps
	out      []ir.Stmt // the statements so far of all the open blocks
	rewrites int
}

func (k *knower) block(b *ir.Block) {
	start, before := len(k.out), k.rewrites
	k.stmts(b.Stmts)
	if k.rewrites > before {
		b.Replace(append(b.Stmts[:0], k.out[start:]...))
	}
	k.out = k.out[:start]
}

func (k *knower) fold(e ir.Expr) (ir.Expr, bool) { return k.w.Subst(e, k.value) }

func (k *knower) stmts(stmts []ir.Stmt) {
	for len(stmts) > 0 {
		s := stmts[0]
		stmts = stmts[1:]
		k.rewrites += s.MapExprs(k.fold)
		keep := true
		switch s.Kind {
		case ir.Effect:
			keep = k.effect(&s)
		case ir.Input:
			k.assign(0, ir.Ref(0))
		case ir.Loop:
			keep = k.loop(&s)
		case ir.Scan:
			value, known := k.value(0)
			if keep = !known || !value.Equal(*s.Value); keep {
				k.enter(&s, known || s.Value.IsZero() && k.isNonZero(ir.Ref(0)))
				k.pass(&s)
			}
		case ir.Excursion:
			k.body(&s, k.facts)
		}
		switch {
		case !keep:
			k.rewrites++
		case s.Kind == ir.If:
			stmts = k.branch(s, stmts)
		default:
			k.out = append(k.out, s)
		}
	}
}

// effect, like loop, reports whether s is still needed.
func (k *knower) effect(s *ir.Stmt) bool {
	k.rewrites += s.KeepAssigns(func(a ir.Assign) bool {
		old, known := k.value(a.Dst)
		return !a.Src.IsVar(a.Dst) && (!known || !old.Equal(a.Src))
	})
	for _, a := range s.Assigns {
		k.assign(a.Dst, a.Src)
	}
	k.move(s.Move)
	return len(s.Assigns) > 0 || s.Move != 0
}

func (k *knower) loop(s *ir.Stmt) bool {
	if !k.nonZero.Has(0) {
		return false
	}
	body := s.Body.Summary()
	landing := ir.Var(body.Net)
	if body.Fixed && !k.nonZero.Has(landing) && !body.Dirty.Has(landing) {
		makeIf(s)
		k.rewrites++
		return true
	}
	k.enter(s, k.isNonZero(ir.Ref(0)))
	inside := k.facts
	inside.pass(s)
	inside.nonZero.Add(0)
	inside.assumeNonZero(0)
	k.body(s, inside)
	return true
}

// branch emits the if s, and returns what is left of the statements after it.
func (k *knower) branch(s ir.Stmt, rest []ir.Stmt) []ir.Stmt {
	if taken := k.isNonZero(*s.Value); taken || s.Value.IsZero() {
		if k.rewrites++; taken {
			k.stmts(s.Body.Stmts)
		} else if s.Else != nil {
			k.stmts(s.Else.Stmts)
		}
		return rest
	}
	arms, before := [2]arm{{block: s.Body}, {block: s.Else}}, k.facts
	for i := range arms {
		k.facts = before
		if k.assume(k.w, *s.Value, i == 1); arms[i].block != nil {
			k.block(arms[i].block)
		}
		arms[i].facts = k.facts
	}
	var move int32
	if k.threads {
		rest, move = k.thread(&arms, rest)
	}
	s.Else, k.facts = arms[1].block, arms[0].facts
	k.join(&arms[1].facts)
	if k.out = append(k.out, s); move != 0 {
		k.out = append(k.out, ir.NewEffect(s.Pos, move))
	}
	return rest
}

// arm is one side of an if, and the facts at its end.
type arm struct {
	block *ir.Block // may be nil
	facts
}

// body rewrites the body of s, given the facts at its start, and steps over s.
func (k *knower) body(s *ir.Stmt, inside facts) {
	after := k.facts
	after.pass(s)
	k.facts = inside
	k.block(s.Body)
	k.facts = after
}

func (k *knower) enter(s *ir.Stmt, entered bool) {
	if entered && !s.Entered {
		s.Entered = true
		k.rewrites++
	}
}
