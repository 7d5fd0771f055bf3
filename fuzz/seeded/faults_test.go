package main

import "testing"

func TestEveryFaultStillApplies(t *testing.T) {
	all, err := faults()
	if err != nil || len(all) < 50 {
		t.Fatalf("%d faults, %v", len(all), err)
	}
	for _, f := range all {
		if _, _, err := f.apply("../.."); err != nil || f.old == f.new {
			t.Errorf("%s: %v", f.name, err)
		}
	}
}
