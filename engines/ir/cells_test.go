package ir

import (
	"math/rand/v2"
	"testing"
)

func TestCellsShiftKeepsEveryMember(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		var set Cells
		members := map[Var]bool{}
		for range random.IntN(6) {
			v := Var(random.IntN(2*Window) - Window)
			set.Add(v)
			members[v] = true
		}
		n := int32(random.IntN(6*Window) - 3*Window)
		shifted, lost := set.Shift(n), false
		for v := range members {
			lost = lost || v.Shift(n) < -Window || v.Shift(n) >= Window
		}
		if shifted.Bounded() == lost {
			t.Fatalf("%v shifted by %d: Bounded is %v", members, n, shifted.Bounded())
		}
		for v := Var(-Window); v < Window; v++ {
			if shifted.Has(v) != members[v.Shift(-n)] {
				t.Fatalf("%v shifted by %d: Has(%v) is %v", members, n, v, shifted.Has(v))
			}
		}
		back := shifted.Shift(-n)
		for v := range members {
			if !back.Has(v) {
				t.Fatalf("%v shifted by %d and back has lost %v", members, n, v)
			}
		}
	}
}
