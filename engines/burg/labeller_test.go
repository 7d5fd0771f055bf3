package burg_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/bfbench/bfbench/engines/burg"
	"github.com/bfbench/bfbench/engines/burg/internal/fixture"
)

func TestGreedyTakesTheLargestPattern(t *testing.T) {
	g := fixture.Parse(t, `%term A=1 U=2 V=3 %%
		s: A = 1; s: U(s) = 2 (1); s: V(s) = 3 (9); s: U(U(s)) = 4 (1); s: U(V(A)) = 5 (1);
		s: U(U(V(never))) = 6; never: V(never) = 7;`)
	l, tree := burg.NewLabeller(g, burg.Objective{}), parseTree(t, g, "U(U(V(A)))")
	if best, greedy := cost(burg.Objective{}, l.Cover, tree), cost(burg.Objective{}, l.Greedy, tree); best != "2" || greedy != "10" {
		t.Errorf("optimum %s and greedy %s, want 2 and 10", best, greedy)
	}
}

func TestEnumerate(t *testing.T) {
	g := fixture.Parse(t, "%term A=1 F=2 %% s: A = 1; s: t = 2; t: s = 3; t: A = 4; s: F(s,s) = 5;")
	l, covers := burg.NewLabeller(g, burg.Objective{}), map[string]bool{}
	fixture.Check(t, l.Enumerate(parseTree(t, g, "F(A,F(A,A))"), func(c burg.Cover) bool {
		covers[c.String()] = true
		return true
	}))
	if len(covers) != 8 {
		t.Errorf("%d covers, want two choices for each of three leaves", len(covers))
	}
	large := parseTree(t, g, strings.Repeat("F(A,", 40)+"A"+strings.Repeat(")", 40))
	if _, err := l.BruteForce(large); !errors.Is(err, burg.ErrTooManyCovers) {
		t.Errorf("got %v, want ErrTooManyCovers", err)
	}
}

func TestNegativeDynamicCost(t *testing.T) {
	g := fixture.Parse(t, "%term A=1 %% s: A = 1; s: s = 2;")
	l := burg.NewLabeller(g, burg.Objective{})
	l.Dynamic = func(*burg.Rule, *burg.Tree, burg.Cost) (burg.Cost, bool) { return burg.Cost{-1}, true }
	if got := cost(burg.Objective{}, l.Cover, &burg.Tree{Op: 1}); !strings.Contains(got, "out of range") {
		t.Errorf("got %q, want an error", got)
	}
}

// A dynamic cost allows the short form only for literals that fit in a byte.
func ExampleLabeller() {
	g, err := burg.Parse("example.gr", []byte(`
		%term Add=1 Lit=2
		%%
		reg:  Lit           = 1 (2); /* @load */
		reg:  Add(reg,reg)  = 2 (1); /* @add */
		reg:  Add(reg,byte) = 3 (1); /* @addi */
		byte: Lit           = 4 (0); /* @byte */`))
	if err != nil {
		panic(err)
	}
	l := burg.NewLabeller(g, burg.Objective{})
	l.Dynamic = func(r *burg.Rule, node *burg.Tree, static burg.Cost) (burg.Cost, bool) {
		return static, r.Name != "byte" || node.Value < 256
	}
	lit := func(n int64) *burg.Tree { return &burg.Tree{Op: 2, Value: n} }
	add := func(kids ...*burg.Tree) *burg.Tree { return &burg.Tree{Op: 1, Kids: kids} }
	cover, err := l.Cover(add(add(lit(1), lit(999)), lit(7)))
	if err != nil {
		panic(err)
	}
	fmt.Println(cover.Cost[0], burg.Fold(cover, func(s burg.Step, operands []string) string {
		if len(operands) == 0 {
			return fmt.Sprint(s.Rule.Name, " ", s.Node.Value)
		}
		return s.Rule.Name + "(" + strings.Join(operands, ", ") + ")"
	}))
	// Output: 6 addi(add(load 1, load 999), byte 7)
}
