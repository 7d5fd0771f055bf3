package burg

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// An automaton is a BURS automaton under construction.
//
// What a parent needs of a child is its closed cost vector and not its rules,
// so states with equal vectors form one class, and only classes are projected.
type automaton struct {
	*normalForm
	options Options
	ops     []*operator // by terminal index; nil if unused
	views   []*view
	states  []state
	classes []class
	classOf map[string]int32
	cells   int // transitions made so far
	widest  gap // the largest relative cost in any state
	probed  int // how many states there were at the last search for divergence
	key     []byte
	closed  vector // scratch
}

type state struct {
	op     *operator
	kids   [2]int32 // the states below it when it was first made
	class  int32
	chosen []*Rule // by user nonterminal
}

type class struct {
	costs  vector // by nonterminal; closed and normalised
	sample int32  // its first state
}

// A view is the set of nonterminals that some operators' rules ask of one child.
type view struct {
	nts         []int
	readers     []reader
	projections []class // over nts; number 0 has none of them
	known       map[string]int32
	index       []int32 // the projection of each class
}

type reader struct {
	op   *operator
	side int
}

// An operator holds one terminal's rules and transitions.
type operator struct {
	*Terminal
	slots    []int // the left sides of its rules, in rising order
	rules    []slotRule
	admitted []bool // by slot: whether it satisfies %gram
	trims    []trim
	views    [2]*view
	known    map[string]int32
	next     [][]int32 // by left and right projection

	costs  vector  // by slot: the outcome of the latest match
	winner []int32 // by slot: index into rules
}

// A slotRule is a flatRule with its nonterminals as places in slots and views.
type slotRule struct {
	slot   int
	kids   [2]int
	cost   Cost
	source *Rule
}

// A trim drops slot i wherever cost(j) + bound <= cost(i).
type trim struct {
	i, j  int
	bound Cost
}

// newAutomaton returns an automaton with only the error state.
func newAutomaton(g *Grammar, options Options) *automaton {
	n := normalise(g, options.Objective)
	t := &trimmer{n, options.Triangle, map[[2]int]Cost{}}
	a := &automaton{normalForm: n, options: options, ops: make([]*operator, len(n.rules)), closed: newVector(n.size)}
	a.states = []state{{chosen: make([]*Rule, n.users)}}
	a.classes = []class{{costs: newVector(n.size)}}
	a.classOf = map[string]int32{}
	// An absent child is seen through a view whose only projection is free.
	absent := &view{nts: []int{0}, projections: []class{{costs: vector{{}}}}}
	views := map[string]*view{}
	for _, term := range n.g.Terminals {
		if term.Arity < 0 {
			continue
		}
		rules := n.rules[term.Index]
		op := &operator{Terminal: term, views: [2]*view{absent, absent}, known: map[string]int32{}, next: [][]int32{{0}}}
		for side := range term.Arity {
			nts := distinct(rules, func(r flatRule) int { return r.kids[side] })
			name := fmt.Sprint(nts)
			if views[name] == nil {
				views[name] = newView(nts)
				a.views = append(a.views, views[name])
			}
			op.views[side] = views[name]
			views[name].readers = append(views[name].readers, reader{op, side})
		}
		op.setRules(n, t)
		a.ops[term.Index] = op
	}
	return a
}

func newView(nts []int) *view {
	none := newVector(len(nts))
	return &view{nts: nts, projections: []class{{costs: none}}, known: map[string]int32{string(none.appendKey(nil)): 0}}
}

func (op *operator) setRules(n *normalForm, t *trimmer) {
	op.slots = distinct(n.rules[op.Index], func(r flatRule) int { return r.lhs })
	op.costs, op.winner = newVector(len(op.slots)), make([]int32, len(op.slots))
	for _, r := range n.rules[op.Index] {
		kids := [2]int{slices.Index(op.views[0].nts, r.kids[0]), slices.Index(op.views[1].nts, r.kids[1])}
		op.rules = append(op.rules, slotRule{slices.Index(op.slots, r.lhs), kids, r.cost, r.source})
	}
	for i, nt := range op.slots {
		op.admitted = append(op.admitted, n.admits(nt))
		for j, other := range op.slots {
			if i != j && t.bound(nt, other).finite() {
				op.trims = append(op.trims, trim{i, j, t.bound(nt, other)})
			}
		}
	}
}

// explore makes states until there are no new ones.
func (a *automaton) explore() error {
	for _, op := range a.ops {
		if op != nil && op.Arity == 0 {
			op.next[0][0] = a.transition(op, 0, 0)
		}
	}
	for c := 0; c < len(a.classes); c++ {
		for _, v := range a.views {
			if !a.project(v, a.classes[c]) {
				continue
			}
			for _, r := range v.readers {
				a.extend(r.op, r.side)
				if err := a.checkGrowth(); err != nil {
					return err
				}
			}
		}
	}
	return a.checkGrowth()
}

// project notes how the next class looks through a view, and reports whether
// that look is new.
func (a *automaton) project(v *view, c class) bool {
	costs := a.closed[:len(v.nts)]
	for i, nt := range v.nts {
		costs[i] = c.costs[nt]
	}
	costs.normalise()
	a.key = costs.appendKey(a.key[:0])
	id, known := v.known[string(a.key)]
	if !known {
		id = int32(len(v.projections))
		v.known[string(a.key)] = id
		v.projections = append(v.projections, class{slices.Clone(costs), c.sample})
	}
	v.index = append(v.index, id)
	return !known
}

// extend adds a row (side 0) or a column (side 1) to an operator's transitions.
func (a *automaton) extend(op *operator, side int) {
	rows, columns := len(op.next), len(op.next[0])
	if side == 1 {
		for row := range rows {
			op.next[row] = append(op.next[row], a.transition(op, row, columns))
		}
		return
	}
	row := make([]int32, columns)
	for column := range row {
		row[column] = a.transition(op, rows, column)
	}
	op.next = append(op.next, row)
}

// transition returns the state for an operator and two projections.
func (a *automaton) transition(op *operator, row, column int) int32 {
	a.cells++
	left, right := &op.views[0].projections[row], &op.views[1].projections[column]
	if !op.match(left.costs, right.costs) {
		return 0
	}
	op.trim()
	op.costs.normalise()
	key := a.key[:0]
	for slot, cost := range op.costs {
		if cost.finite() {
			key = cost.appendKey(binary.AppendUvarint(key, uint64(op.winner[slot])))
		}
	}
	a.key = key
	id, known := op.known[string(key)]
	if !known {
		id = int32(len(a.states))
		op.known[string(key)] = id
		a.addState(op, [2]int32{left.sample, right.sample})
	}
	return id
}

// match finds the cheapest rule for each slot, the earliest on a tie, and
// reports whether the result is other than the error state.
func (op *operator) match(left, right vector) bool {
	op.costs.reset()
	live := false
	for i := range op.rules {
		r := &op.rules[i]
		l, m := &left[r.kids[0]], &right[r.kids[1]]
		// Most rules lose on the first element, which is quick to see.
		if !l.finite() || !m.finite() || r.cost[0]+l[0]+m[0] > op.costs[r.slot][0] {
			continue
		}
		if cost := r.cost.Add(*l).Add(*m); cost.Less(op.costs[r.slot]) {
			op.costs[r.slot], op.winner[r.slot] = cost, int32(i)
			live = live || op.admitted[r.slot]
		}
	}
	return live
}

func (op *operator) trim() {
	for k := range op.trims {
		t := &op.trims[k]
		i, j := &op.costs[t.i], &op.costs[t.j]
		if margin := i[0] - j[0] - t.bound[0]; j.finite() && (margin > 0 || margin == 0 && !i.Less(j.Add(t.bound))) {
			*i = infinite()
		}
	}
}

// addState closes the items of the latest match and appends them as a state.
func (a *automaton) addState(op *operator, kids [2]int32) {
	s := state{op: op, kids: kids, chosen: make([]*Rule, a.users)}
	a.noteGap(op)
	a.closeItems(op, a.closed, s.chosen)
	a.key = a.closed.appendKey(a.key[:0])
	var known bool
	if s.class, known = a.classOf[string(a.key)]; !known {
		s.class = int32(len(a.classes))
		a.classOf[string(a.key)] = s.class
		a.classes = append(a.classes, class{slices.Clone(a.closed), int32(len(a.states))})
	}
	a.states = append(a.states, s)
}

// closeItems spreads the items of op's latest match over all nonterminals.
func (a *automaton) closeItems(op *operator, costs vector, chosen []*Rule) {
	costs.reset()
	for slot, nt := range op.slots {
		if costs[nt] = op.costs[slot]; costs[nt].finite() && nt < a.users {
			chosen[nt] = op.rules[op.winner[slot]].source
		}
	}
	a.close(costs, chosen)
}
