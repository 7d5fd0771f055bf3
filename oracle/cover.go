package oracle

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/amd64"
	"github.com/bfbench/bfbench/engines/burg"
	"github.com/bfbench/bfbench/engines/interp"
	"github.com/bfbench/bfbench/engines/lower"
)

// Selector checks a back end's instruction selector. It reads the text of the
// grammar afresh, and so shares nothing with the tables that it checks.
type Selector struct {
	target   *lower.Target
	rules    map[int]*burg.Rule // by number
	labeller *burg.Labeller
}

// NewSelector returns the checker for target.
func NewSelector(target *lower.Target) (*Selector, error) {
	grammar, err := burg.Parse(target.Name, []byte(target.Grammar))
	if err != nil {
		return nil, err
	}
	s := &Selector{target, map[int]*burg.Rule{}, burg.NewLabeller(grammar, burg.Objective{})}
	for _, rule := range grammar.Rules {
		s.rules[rule.Number] = rule
	}
	return s, nil
}

var shipped struct {
	once      sync.Once
	selectors [2]*Selector
	errs      [2]error
}

// Selectors returns the checkers for the amd64 and bytecode grammars, in that order.
func Selectors() ([]*Selector, error) {
	shipped.once.Do(func() {
		for i, target := range []*lower.Target{amd64.Target(), interp.Target()} {
			shipped.selectors[i], shipped.errs[i] = NewSelector(target)
		}
	})
	return shipped.selectors[:], errors.Join(shipped.errs[:]...)
}

// Name returns the grammar's name.
func (s *Selector) Name() string { return s.target.Name }

// TreeCover is three ways to cover one tree.
type TreeCover struct {
	Tree     *lower.Node
	Selected burg.Cover // what the back end's tables and reducer pick
	Optimum  burg.Cover // by dynamic programming
	Greedy   burg.Cover // by maximal munch
}

// Optimal reports whether the selected cover costs exactly the optimum. Less
// would mean that it is no cover at all.
func (c TreeCover) Optimal() bool { return c.Selected.Cost == c.Optimum.Cost }

// Check calls visit with each of p's trees, which is valid only during the call.
func (s *Selector) Check(p *engines.Program, visit func(TreeCover)) error {
	var failure error
	err := s.lower(p, func(root *lower.Node) {
		c, tree := TreeCover{Tree: root, Selected: s.selected(root)}, plainTree(root)
		var err error
		if c.Optimum, err = s.labeller.Cover(tree); err == nil {
			c.Greedy, err = s.labeller.Greedy(tree)
		}
		if err != nil {
			failure = fmt.Errorf("%s grammar: %v: %w", s.Name(), root, err)
			return
		}
		visit(c)
	})
	return cmp.Or(err, failure)
}

// Cost returns the cost of the covers that are selected for p, unchecked.
func (s *Selector) Cost(p *engines.Program) (cost int, err error) {
	err = s.lower(p, func(root *lower.Node) {
		s.target.Cover(root, func(rule int, _ *lower.Node) { cost += int(burg.Objective{}.Cost(s.rules[rule])[0]) })
	})
	return cost, err
}

// lower turns a panic, which is how a reducer reports a tree with no cover, into an error.
func (s *Selector) lower(p *engines.Program, emit func(*lower.Node)) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%s selector: %v", s.Name(), r)
		}
	}()
	_, err = lower.Lower(p, s.target, emit)
	return err
}

// selected records the rules that reduction picks. They come leaves first, and
// a burg.Cover has them root first.
func (s *Selector) selected(root *lower.Node) (cover burg.Cover) {
	var stack []*derivation
	s.target.Cover(root, func(number int, _ *lower.Node) {
		rule := s.rules[number]
		first := len(stack) - len(rule.Leaves)
		stack = append(stack[:first], &derivation{rule, slices.Clone(stack[first:])})
	})
	stack[0].appendTo(&cover, 0)
	return cover
}

type derivation struct {
	rule *burg.Rule
	kids []*derivation
}

func (d *derivation) appendTo(cover *burg.Cover, depth int) {
	cost := burg.Objective{}.Cost(d.rule)
	cover.Cost = cover.Cost.Add(cost)
	cover.Steps = append(cover.Steps, burg.Step{Rule: d.rule, Cost: cost, Depth: depth})
	for _, kid := range d.kids {
		kid.appendTo(cover, depth+1)
	}
}

// plainTree copies n without the states that the tables gave it.
func plainTree(n *lower.Node) *burg.Tree {
	tree := &burg.Tree{Op: int(n.Op), Value: n.Value}
	for _, kid := range []*lower.Node{n.Left, n.Right} {
		if kid != nil {
			tree.Kids = append(tree.Kids, plainTree(kid))
		}
	}
	return tree
}
