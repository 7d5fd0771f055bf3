// This program drives generated Go as driver.c drives C. The test adds the
// generated files and the list of matchers.
package main

import (
	"bufio"
	"fmt"
	"os"
	"time"
)

type node struct {
	op, state int32
	kids      [2]*node
}

func (n *node) Op() int            { return int(n.op) }
func (n *node) Kid(i int) *node    { return n.kids[i] }
func (n *node) SetState(state int) { n.state = int32(state) }

// A matcher is the interface of one generated file.
type matcher struct {
	label func(*node) int
	state func(op, left, right int) int
	rule  func(state, goal int) int
	kids  func([]*node, *node, int) []*node
	nts   [][]int16
	cost  func(rule int) any
}

func newMatcher[Cost int | [4]int](label func(*node) int, state func(int, int, int) int, rule func(int, int) int,
	kids func([]*node, *node, int) []*node, nts [][]int16, costs []Cost) matcher {
	return matcher{label, state, rule, kids, nts, func(rule int) any { return costs[rule] }}
}

var (
	in    = bufio.NewReader(os.Stdin)
	nodes = make([]node, 0, 1<<21)
)

func read() *node {
	var op int32
	var arity int
	if _, err := fmt.Fscan(in, &op, &arity); err != nil {
		return nil
	}
	nodes = append(nodes, node{op: op})
	n := &nodes[len(nodes)-1]
	for i := range arity {
		n.kids[i] = read()
	}
	return n
}

func (m matcher) stateOf(n *node) int {
	if n == nil {
		return 0
	}
	return m.state(n.Op(), m.stateOf(n.kids[0]), m.stateOf(n.kids[1]))
}

func (m matcher) reduce(n *node, goal int, sum *[4]int) {
	rule := m.rule(int(n.state), goal)
	switch cost := m.cost(rule).(type) {
	case int:
		sum[0] += cost
	case [4]int:
		for i := range sum {
			sum[i] += cost[i]
		}
	}
	for i, kid := range m.kids(nil, n, rule) {
		m.reduce(kid, int(m.nts[rule][i]), sum)
	}
}

func main() {
	m := matchers[os.Args[1]]
	var trees []*node
	for n := read(); n != nil; n = read() {
		trees = append(trees, n)
	}
	if len(os.Args) > 2 {
		best := time.Hour
		for range 30 {
			start := time.Now()
			for _, n := range trees {
				m.label(n)
			}
			best = min(best, time.Since(start))
		}
		fmt.Println(best.Nanoseconds())
		return
	}
	for _, n := range trees {
		var sum [4]int
		switch state := m.label(n); {
		case state != m.stateOf(n):
			fmt.Println("disagreement")
		case m.rule(state, 1) == 0:
			fmt.Println("none")
		default:
			m.reduce(n, 1, &sum)
			fmt.Printf("%d,%d,%d,%d\n", sum[0], sum[1], sum[2], sum[3])
		}
	}
}
