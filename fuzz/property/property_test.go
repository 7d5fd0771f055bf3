package property_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/leanovate/gopter"

	"github.com/bfbench/bfbench/engines/catalog"
	"github.com/bfbench/bfbench/engines/ir"
	"github.com/bfbench/bfbench/engines/passes"
	"github.com/bfbench/bfbench/fuzz"
	"github.com/bfbench/bfbench/fuzz/generate"
	"github.com/bfbench/bfbench/fuzz/property"
)

func parameters(cases int) *gopter.TestParameters {
	p := gopter.DefaultTestParametersWithSeed(1)
	p.MinSuccessfulTests = cases
	return p
}

func holds(t *testing.T, name string, cases int, prop gopter.Prop) {
	t.Helper()
	properties := gopter.NewProperties(parameters(cases))
	properties.Property(name, prop)
	var report strings.Builder
	if !properties.Run(gopter.NewFormatedReporter(false, 160, &report)) {
		t.Error(report.String())
	}
}

func TestEachPassPreservesMeaning(t *testing.T) {
	for _, pass := range passes.All() {
		holds(t, pass.Name+" alone", 150, property.Preserves(pass))
	}
	pipeline := passes.Default()
	for i, pass := range pipeline {
		holds(t, fmt.Sprintf("%s as pass %d", pass.Name, i), 300, property.Preserves(pass, pipeline[:i]...))
	}
}

func TestEnginesAgree(t *testing.T) {
	holds(t, "engines agree", 500, property.Agree(generate.Everything(), catalog.Default()...))
}

func TestAWrongPassIsFalsifiedAndShrunk(t *testing.T) {
	dropScans := passes.Pass{Name: "drop-scans", Run: func(p *ir.Program) int {
		return p.Body.MapStmts(func(s *ir.Stmt) ([]ir.Stmt, bool) { return nil, s.Kind == ir.Scan })
	}}
	result := property.Preserves(dropScans, passes.Default()...).Check(parameters(1000))
	if result.Status != gopter.TestFailed {
		t.Fatalf("status %v", result.Status)
	}
	if c := result.Args[0].Arg.(fuzz.Case); len(c.Source) > 6 {
		t.Errorf("shrunk only to %v", c)
	}
}
