package lower

// Target is a back end as lowering sees it: a number of registers and the
// tables generated from its grammar.
type Target struct {
	Name      string
	Grammar   string // the text that the tables were made from
	Registers int    // at most MaxRegisters
	Unroll    int    // copies of a small walking loop's body, if above 1

	State func(op, left, right int) int
	Rule  func(state, goal int) int
	Nts   [][]int16  // by rule: the nonterminals of its pattern
	Paths [][]string // by rule: the way down to each of those
	Text  []string   // by rule; empty where there is none
}

// startGoal is the number of every grammar's start symbol.
const startGoal = 1

// Reducer walks the cheapest cover of trees from the leaves up, left to right,
// and gives each rule's action the values of its nonterminals.
type Reducer[V comparable] struct {
	Target *Target
	Act    func(rule int, n *Node, kids []V) V
	values []V
}

// Reduce runs the actions for a tree that Lower has labelled for r.Target.
func (r *Reducer[V]) Reduce(tree *Node) { r.reduce(tree, startGoal) }

func (r *Reducer[V]) reduce(n *Node, goal int) V {
	rule := r.Target.Rule(int(n.State), goal)
	if rule == 0 {
		panic("no cover in the " + r.Target.Name + " grammar for " + n.String())
	}
	base, paths := len(r.values), r.Target.Paths[rule]
	for i, nt := range r.Target.Nts[rule] {
		kid := n
		for _, step := range []byte(paths[i]) {
			if step == '0' {
				kid = kid.Left
			} else {
				kid = kid.Right
			}
		}
		value := r.reduce(kid, int(nt))
		r.values = append(r.values, value)
	}
	value := r.Act(rule, n, r.values[base:])
	r.values = r.values[:base]
	return value
}

// Cover calls visit with each rule of tree's cover and the node that it matched.
func (t *Target) Cover(tree *Node, visit func(rule int, n *Node)) {
	r := Reducer[struct{}]{Target: t, Act: func(rule int, n *Node, _ []struct{}) struct{} {
		visit(rule, n)
		return struct{}{}
	}}
	r.Reduce(tree)
}
