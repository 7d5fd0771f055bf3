package burg

import "fmt"

// Options control how tables are built.
type Options struct {
	Objective
	Triangle  bool  // add triangle trimming (-t)
	CostLimit int64 // if positive, fail on a relative cost above it (-c)
}

// Tables are a compressed automaton. Generated code holds the same arrays and
// reads them as [Tables.State] and [Tables.Rule] do.
type Tables struct {
	Grammar *Grammar
	Options Options

	Ops    []OpTable // by terminal index
	Class  []int32   // by state: the states of a class behave alike as children
	Index  []int32   // vectors by class, each giving a row or a column
	Next   []int32   // matrices of states, by row and column
	Choice []int32   // rule numbers, by state and then nonterminal
}

// An OpTable says where one operator's data lies.
type OpTable struct {
	Left, Right int // offsets in Index
	Next        int // offset in Next
	Columns     int
}

// Build makes the tables for a grammar.
func Build(g *Grammar, options Options) (*Tables, error) {
	n := normalise(g, options.Objective)
	a := newAutomaton(n, &trimmer{n, options.Triangle, map[[2]int]Cost{}})
	err := a.explore(func() error {
		for _, c := range a.classes[len(a.classes)-1].costs {
			if options.CostLimit > 0 && c.finite() && c.size() > options.CostLimit || len(a.states) > 60000 || a.cells > 1<<24 {
				return fmt.Errorf("%s: the grammar diverges: %v", g.File, a.classes[len(a.classes)-1].costs[:a.users])
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	t := &Tables{Grammar: g, Options: options, Ops: make([]OpTable, len(a.ops)), Next: []int32{0}, Index: make([]int32, len(a.classes))}
	offsets := map[*view]int{}
	for _, v := range a.views {
		offsets[v] = len(t.Index)
		t.Index = append(t.Index, v.index...)
	}
	for i, op := range a.ops {
		if op != nil {
			t.Ops[i] = OpTable{offsets[op.views[0]], offsets[op.views[1]], len(t.Next), len(op.next[0])}
			for _, row := range op.next {
				t.Next = append(t.Next, row...)
			}
		}
	}
	for _, s := range a.states {
		t.Class = append(t.Class, s.class)
		for _, r := range s.chosen[Start:] {
			t.Choice = append(t.Choice, 0)
			if r != nil {
				t.Choice[len(t.Choice)-1] = int32(r.Number)
			}
		}
	}
	return t, nil
}
