package burg

import "encoding/binary"

// Options control how tables are built. The zero value is the burg command's default.
type Options struct {
	Objective
	Triangle   bool  // add triangle trimming (-t)
	CostLimit  int64 // if positive, fail on a relative cost above it (-c)
	Plain      bool  // store whole words instead of packed bits (-T)
	Exceptions int   // let vectors that differ in at most this many places share storage (-e)
}

// Tables are a compressed automaton. Generated code holds the same data and
// reads it as [Tables.State] and [Tables.Rule] do. They are safe for concurrent use.
type Tables struct {
	Grammar *Grammar
	Options Options
	States  int // numbered from 1; state 0 is the error state

	Bits    []byte    // the elements of every Vector, least significant bit first
	Class   []int     // by state: its key in Left and Right; nil if that is the state itself
	Ops     []OpTable // by terminal index
	Goals   []Vector  // by nonterminal: from a state to a place in Numbers
	Numbers []int     // rule numbers

	form    *normalForm
	samples []*Tree  // by state
	costs   []vector // by state
}

// An OpTable holds one operator's transitions.
type OpTable struct {
	Left, Right Vector // from a child's class to a row and to a column
	Next        Vector // from row*Columns + column to a state
	Columns     int
}

// A Vector is an array of numbers in [Tables.Bits]. A stored 0 stands for 0,
// and any other stored n for Base+n.
type Vector struct {
	Offset, Width int // in bits
	Len           int
	Base          int
	Patches       []Patch
}

// A Patch overrides one stored element of a vector that shares another's storage.
type Patch struct{ Key, Stored int }

// Build makes the tables for a grammar. If the grammar has no finite automaton
// within the limits, the error is a [*Divergence].
func Build(g *Grammar, options Options) (*Tables, error) {
	a := newAutomaton(g, options)
	if err := a.explore(); err != nil {
		return nil, err
	}
	return a.compress(), nil
}

// State returns the state of a node from its terminal number and its children's
// states, with 0 for an absent child.
func (t *Tables) State(op, left, right int) int {
	term := t.Grammar.byNumber[op]
	if term == nil {
		return 0
	}
	o := &t.Ops[term.Index]
	return t.next(o, t.At(&o.Left, t.class(left)), t.At(&o.Right, t.class(right)))
}

func (t *Tables) next(o *OpTable, row, column int) int { return t.At(&o.Next, row*o.Columns+column) }

func (t *Tables) class(state int) int {
	if t.Class == nil {
		return state
	}
	return t.Class[state]
}

// Rule returns the number of the rule that starts the cheapest derivation of
// goal at a node in the given state, or 0. With triangle trimming that holds for
// [Start] at the root and for the goals that the chosen rules lead to.
func (t *Tables) Rule(state, goal int) int { return t.Numbers[t.At(&t.Goals[goal], state)] }

// At returns an element of one of the tables' vectors.
func (t *Tables) At(v *Vector, key int) int {
	bit := v.Offset + key*v.Width
	stored := int(binary.LittleEndian.Uint32(t.Bits[bit/8:]) >> (bit % 8) & (1<<v.Width - 1))
	for _, p := range v.Patches {
		if p.Key == key {
			stored = p.Stored
		}
	}
	if stored == 0 {
		return 0
	}
	return v.Base + stored
}

// Size returns the bytes that Bits, Class and Numbers take in generated code.
func (t *Tables) Size() int {
	return len(t.Bits) + len(t.Class)*t.ElementSize(t.Class) + len(t.Numbers)*t.ElementSize(t.Numbers)
}

// ElementSize returns the bytes that generated code gives each element of an array.
func (t *Tables) ElementSize(array []int) int {
	switch width := widthOf(array); {
	case width > 16:
		return 4
	case width > 8 || t.Options.Plain:
		return 2
	}
	return 1
}

// Sample returns a tree that has the given state, or nil for state 0. Its
// subtrees are shared and must not be changed.
func (t *Tables) Sample(state int) *Tree { return t.samples[state] }

// RelativeCost returns how much more a nonterminal costs in a state than the
// cheapest one, or zero if the state does not have it.
func (t *Tables) RelativeCost(state, nt int) Cost {
	if c := t.costs[state][nt]; c.finite() {
		return c
	}
	return Cost{}
}

// Chain returns the first rule on the cheapest way from one nonterminal down to
// another by chain rules, or nil.
func (t *Tables) Chain(from, to int) *Rule { return t.form.first[to][from] }

// Cover returns the cover that the tables pick for a tree, or [ErrNoCover].
func (t *Tables) Cover(tree *Tree) (Cover, error) {
	nodes, err := t.Grammar.flatten(tree)
	if err != nil {
		return Cover{}, err
	}
	states := make([]int, len(nodes)+1) // the last serves for absent children
	for i := len(nodes) - 1; i >= 0; i-- {
		n := &nodes[i]
		states[i] = t.State(n.op.Number, states[n.kids[0]], states[n.kids[1]])
	}
	return t.Grammar.reduce(nodes, func(node, goal int) (*Rule, Cost) {
		r := t.Grammar.Rule(t.Rule(states[node], goal))
		if r == nil {
			return nil, Cost{}
		}
		return r, t.Options.Cost(r)
	})
}
