package burg

import "slices"

// A normalForm is a grammar without nested patterns: each distinct subpattern
// has an auxiliary nonterminal, numbered after the user's, with one free rule.
type normalForm struct {
	g      *Grammar
	users  int          // nonterminals below this number are the user's
	size   int          // nonterminals of both kinds, and the unused 0
	rules  [][]flatRule // by terminal index, in source order
	chains []flatRule
	dist   []vector   // dist[b][a] is the least cost of deriving a from b by chain rules
	first  [][]*Rule  // first[b][a] is the first rule on that chain
	nested []*Pattern // what each auxiliary nonterminal stands for
}

// A flatRule is lhs: op(kids...), or for a chain rule lhs: kids[0].
type flatRule struct {
	lhs    int
	kids   [2]int
	cost   Cost
	source *Rule // nil for an auxiliary rule
}

func normalise(g *Grammar, objective Objective) *normalForm {
	users := len(g.Nonterminals)
	n := &normalForm{g: g, users: users, size: users, rules: make([][]flatRule, len(g.Terminals))}
	type shape struct {
		op   *Terminal
		kids [2]int
	}
	auxiliary := map[shape]int{}
	var flatten func(p *Pattern) [2]int
	flatten = func(p *Pattern) (kids [2]int) {
		for i, kid := range p.Kids {
			if kids[i] = kid.Nonterminal; kid.Op == nil {
				continue
			}
			s := shape{kid.Op, flatten(kid)}
			if auxiliary[s] == 0 {
				auxiliary[s] = n.size
				n.rules[s.op.Index] = append(n.rules[s.op.Index], flatRule{lhs: n.size, kids: s.kids})
				n.nested = append(n.nested, kid)
				n.size++
			}
			kids[i] = auxiliary[s]
		}
		return kids
	}
	for _, r := range g.Rules {
		flat := flatRule{r.LHS, flatten(r.Pattern), objective.Cost(r), r}
		if op := r.Pattern.Op; op != nil {
			n.rules[op.Index] = append(n.rules[op.Index], flat)
		} else {
			flat.kids[0] = r.Pattern.Nonterminal
			n.chains = append(n.chains, flat)
		}
	}
	n.dist, n.first = make([]vector, users), make([][]*Rule, users)
	for b := range n.dist {
		n.dist[b], n.first[b] = newVector(users), make([]*Rule, users)
		n.dist[b][b] = Cost{}
		n.close(n.dist[b], n.first[b])
	}
	return n
}

// name returns a nonterminal's name, or an auxiliary one's pattern.
func (n *normalForm) name(nt int) string {
	if nt < n.users {
		return n.g.Nonterminals[nt]
	}
	text, _ := n.g.describe(n.nested[nt-n.users])
	return text
}

// distance returns the least cost of deriving a from b by chain rules.
func (n *normalForm) distance(a, b int) Cost {
	switch {
	case a == b:
		return Cost{}
	case a < n.users && b < n.users:
		return n.dist[b][a]
	}
	return infinite()
}

// close applies chain rules until none helps. Only strict improvements count,
// so the rules chosen never form a cycle, even where a cycle is free.
func (n *normalForm) close(costs vector, chosen []*Rule) {
	for changed := true; changed; {
		changed = false
		for i := range n.chains {
			r := &n.chains[i]
			if from := costs[r.kids[0]]; from.finite() && from.Add(r.cost).Less(costs[r.lhs]) {
				costs[r.lhs], chosen[r.lhs], changed = from.Add(r.cost), r.source, true
			}
		}
	}
}

// admits reports whether %gram keeps a node that derives nt.
func (n *normalForm) admits(nt int) bool {
	return len(n.g.Gram) == 0 ||
		slices.ContainsFunc(n.g.Gram, func(listed int) bool { return n.distance(listed, nt).finite() })
}

// distinct returns the sorted set of one nonterminal from each rule.
func distinct(rules []flatRule, pick func(flatRule) int) []int {
	nts := make([]int, len(rules))
	for i, r := range rules {
		nts[i] = pick(r)
	}
	slices.Sort(nts)
	return slices.Compact(nts)
}
