package burg

// A trimmer knows when one nonterminal in a state makes another needless.
type trimmer struct {
	*normalForm
	triangle bool
	bounds   map[[2]int]Cost
}

// bound returns a cost such that i is needless in any state where
// cost(j) + bound <= cost(i).
func (t *trimmer) bound(i, j int) Cost {
	if !t.triangle || i == Start {
		return t.distance(i, j)
	}
	bound, known := t.bounds[[2]int{i, j}]
	if known {
		return bound
	}
	bound = t.distance(i, j)
	if triangle := t.triangleBound(i, j); triangle.Less(bound) {
		bound = triangle
	}
	t.bounds[[2]int{i, j}] = bound
	return bound
}

// triangleBound returns the most that it can cost extra to use j wherever i
// might have been used.
func (t *trimmer) triangleBound(i, j int) Cost {
	worst, used := infinite(), false
	consider := func(extra Cost) bool {
		if !used || worst.Less(extra) {
			worst, used = extra, true
		}
		return extra.finite()
	}
	for k := Start; k < t.users; k++ {
		if via := t.distance(k, i); k != i && k != j && via.finite() && !consider(t.distance(k, j).Sub(via)) {
			return infinite()
		}
	}
	for _, op := range t.g.Terminals {
		for _, p := range t.rules[op.Index] {
			for side := range max(op.Arity, 0) {
				via := t.distance(p.kids[side], i)
				if via.finite() && !consider(t.substitute(op, p, side, j).Sub(p.cost).Sub(via)) {
					return infinite()
				}
			}
		}
	}
	return worst
}

// substitute returns the least cost of doing the job of rule p when the child
// on the given side offers only j.
func (t *trimmer) substitute(op *Terminal, p flatRule, side, j int) Cost {
	best := infinite()
	for _, s := range t.rules[op.Index] {
		cost := s.cost.Add(t.distance(p.lhs, s.lhs)).
			Add(t.distance(s.kids[side], j)).
			Add(t.distance(s.kids[1-side], p.kids[1-side]))
		if cost.Less(best) {
			best = cost
		}
	}
	return best
}
