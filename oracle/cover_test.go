package oracle_test

import (
	"strings"
	"testing"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/amd64"
	"github.com/bfbench/bfbench/engines/passes"
	"github.com/bfbench/bfbench/oracle"
)

func arithmetic(t *testing.T) *engines.Program {
	p, err := engines.Parse("p", []byte(",>,<[->+++>+++++<<]>+.>--.[->>+<<]>>[.>]"), engines.Config{Passes: passes.Default()})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestShippedSelectorsAreOptimal(t *testing.T) {
	selectors, err := oracle.Selectors()
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range selectors {
		total := 0
		err := s.Check(arithmetic(t), func(c oracle.TreeCover) {
			if total += int(c.Selected.Cost[0]); !c.Optimal() || c.Greedy.Cost.Less(c.Optimum.Cost) {
				t.Errorf("%s: %v: selected %v, optimum %v, greedy %v", s.Name(), c.Tree, c.Selected.Cost, c.Optimum.Cost, c.Greedy.Cost)
			}
		})
		if cost, costErr := s.Cost(arithmetic(t)); err != nil || costErr != nil || cost != total || total == 0 {
			t.Errorf("%s: cost %d, sum %d, errors %v, %v", s.Name(), cost, total, err, costErr)
		}
	}
}

func TestStaleTablesAreCaught(t *testing.T) {
	target := *amd64.Target()
	// The text gains a free rule that the tables know nothing of.
	target.Grammar = strings.Replace(target.Grammar, "\n%%\n", "\n%%\nlist: Seq(Output(val), list) = 999 (0);\n", 1)
	s, err := oracle.NewSelector(&target)
	if err != nil {
		t.Fatal(err)
	}
	missed := 0
	err = s.Check(arithmetic(t), func(c oracle.TreeCover) {
		if !c.Optimal() {
			missed++
		}
	})
	if err != nil || missed == 0 {
		t.Errorf("%d trees missed, error %v", missed, err)
	}
}

func TestTreeWithNoCoverIsAnError(t *testing.T) {
	target := *amd64.Target()
	target.Rule = func(int, int) int { return 0 }
	s, err := oracle.NewSelector(&target)
	if err != nil {
		t.Fatal(err)
	}
	if s.Check(arithmetic(t), func(oracle.TreeCover) {}) == nil {
		t.Error("no error")
	}
}
