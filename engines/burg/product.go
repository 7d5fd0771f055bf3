package burg

import (
	"container/heap"
	"encoding/binary"
	"slices"
)

// A product is the automaton whose states pair a state of the tables with the
// true relative costs, which are computed here with no trimming and none of the
// builder's matching code. It is explored from the smallest trees up.
type product struct {
	*normalForm
	t       *Tables
	points  []point
	groups  []group
	faces   []face
	sides   [][2]productSide // by terminal index
	pointOf map[string]int32
	groupOf map[string]int32
	queue   queue
	cells   int // transitions made so far

	key    []byte
	costs  vector
	offers vector
	chosen []*Rule
}

// A point is a state of the product.
type point struct {
	op       *Terminal
	state    int
	costs    vector     // closed and normalised
	cheapest []bool     // by rule of op: whether it gives its left side the least cost
	size     int        // nodes in the smallest tree that has this point
	kids     [2]int32   // the faces under that tree's root
	sources  [][2]int32 // every pair of faces that leads here
}

// A group holds the points that look the same to any parent.
type group struct{ points []int32 }

// A face holds the groups that look the same as one child of one operator.
type face struct {
	index  int    // the row or column in the tables
	costs  vector // over the side's nonterminals, normalised
	groups []int32
	sample int32 // its smallest point; -1 for an absent child
	size   int
}

type productSide struct {
	nts    []int
	places []int // by rule: the place in nts of its child on this side
	faces  []int32
	known  map[string]int32
}

// largestTree caps sizes, which can double with each level.
const largestTree = 1 << 29

func newProduct(t *Tables) *product {
	n := t.form
	p := &product{
		normalForm: n, t: t, sides: make([][2]productSide, len(n.rules)),
		faces:   []face{{costs: vector{{}}, sample: -1}},
		pointOf: map[string]int32{}, groupOf: map[string]int32{},
		costs: newVector(n.size), chosen: make([]*Rule, n.users),
	}
	for _, op := range n.g.Terminals {
		for i := range 2 {
			s := &p.sides[op.Index][i]
			s.nts = distinct(n.rules[op.Index], func(r flatRule) int { return r.kids[i] })
			s.known = map[string]int32{}
			for _, r := range n.rules[op.Index] {
				s.places = append(s.places, slices.Index(s.nts, r.kids[i]))
			}
			if i >= op.Arity {
				s.faces = []int32{0}
			}
		}
	}
	return p
}

// explore stops after about budget transitions, or at a bound on memory. If the
// product has not closed, it returns the size up to which all trees have been reached.
func (p *product) explore(budget int) (size int, closed bool) {
	for _, op := range p.g.Terminals {
		if op.Arity <= 0 { // an unused terminal, too, is a subtree with no cover
			p.transition(op, [2]int32{})
		}
	}
	for p.queue.Len() > 0 {
		next := p.queue.pop()
		if next.priority != p.points[next.id].size {
			continue
		}
		if p.cells > budget || len(p.points)*p.size > 2*maxCosts {
			return next.priority, false
		}
		p.settle(next.id)
	}
	return 0, true
}

// settle puts a point, whose smallest tree is now known, under every operator.
func (p *product) settle(id int32) {
	pt := p.points[id]
	class := p.t.class(pt.state)
	p.key = pt.costs.appendKey(binary.AppendUvarint(p.key[:0], uint64(class)))
	if g, known := p.groupOf[string(p.key)]; known {
		p.groups[g].points = append(p.groups[g].points, id)
		return
	}
	g := int32(len(p.groups))
	p.groupOf[string(p.key)], p.groups = g, append(p.groups, group{[]int32{id}})
	for _, op := range p.g.Terminals {
		table := &p.t.Ops[op.Index]
		for i, index := range []*Vector{&table.Left, &table.Right}[:max(op.Arity, 0)] {
			s := &p.sides[op.Index][i]
			f := face{index: p.t.At(index, class), costs: gather(pt.costs, s.nts), sample: id, size: pt.size}
			f.costs.normalise()
			p.key = f.costs.appendKey(binary.AppendUvarint(p.key[:0], uint64(f.index)))
			if old, known := s.known[string(p.key)]; known {
				p.faces[old].groups = append(p.faces[old].groups, g)
				continue
			}
			var pair [2]int32
			pair[i], f.groups = int32(len(p.faces)), []int32{g}
			s.known[string(p.key)], s.faces, p.faces = pair[i], append(s.faces, pair[i]), append(p.faces, f)
			for _, pair[1-i] = range p.sides[op.Index][1-i].faces {
				p.transition(op, pair)
			}
		}
	}
}

func (p *product) transition(op *Terminal, pair [2]int32) {
	p.cells++
	left, right := &p.faces[pair[0]], &p.faces[pair[1]]
	state := p.t.next(&p.t.Ops[op.Index], left.index, right.index)
	p.price(op, left.costs, right.costs)
	key := binary.AppendUvarint(binary.AppendUvarint(p.key[:0], uint64(op.Index)), uint64(state))
	flags := len(key)
	for i, r := range p.rules[op.Index] {
		key = append(key, 0)
		if p.offers[i].finite() && p.offers[i] == p.costs[r.lhs] {
			key[flags+i] = 1
		}
	}
	p.costs.normalise()
	p.key = p.costs.appendKey(key)
	id, known := p.pointOf[string(p.key)]
	if !known {
		id = int32(len(p.points))
		p.pointOf[string(p.key)] = id
		pt := point{op: op, state: state, costs: slices.Clone(p.costs), size: largestTree + 1}
		for _, flag := range key[flags:] {
			pt.cheapest = append(pt.cheapest, flag == 1)
		}
		p.points = append(p.points, pt)
	}
	pt := &p.points[id]
	pt.sources = append(pt.sources, pair)
	if size := min(1+left.size+right.size, largestTree); size < pt.size {
		pt.size, pt.kids = size, pair
		p.queue.push(id, size)
	}
}

// price sets p.offers to what each of op's rules costs over the given children,
// and p.costs to the least cost of every nonterminal.
func (p *product) price(op *Terminal, left, right vector) {
	sides := &p.sides[op.Index]
	p.costs.reset()
	p.offers = p.offers[:0]
	for i, r := range p.rules[op.Index] {
		offer := r.cost.Add(left[sides[0].places[i]]).Add(right[sides[1].places[i]])
		if p.offers = append(p.offers, offer); offer.finite() && offer.Less(p.costs[r.lhs]) {
			p.costs[r.lhs] = offer
		}
	}
	p.close(p.costs, p.chosen)
	if len(p.g.Gram) > 0 && !slices.ContainsFunc(p.g.Gram, func(nt int) bool { return p.costs[nt].finite() }) {
		p.costs.reset()
	}
}

// A queue yields the entry with the least priority first.
type queue []entry

type entry struct {
	id       int32
	priority int
}

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].priority < q[j].priority }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(e any)        { *q = append(*q, e.(entry)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

func (q *queue) push(id int32, priority int) { heap.Push(q, entry{id, priority}) }
func (q *queue) pop() entry                  { return heap.Pop(q).(entry) }
