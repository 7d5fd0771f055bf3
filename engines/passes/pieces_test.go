package passes_test

import (
	"strings"
	"testing"

	"github.com/bfbench/bfbench/corpus"
	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/interp"
	"github.com/bfbench/bfbench/engines/passes"
	"github.com/bfbench/bfbench/oracle"
)

func TestPiecesKeepMeaning(t *testing.T) {
	cases, err := corpus.Embedded(engines.Dialect{})
	if err != nil {
		t.Fatal(err)
	}
	for _, size := range []int{2, 7, 40} {
		passes.CutSmall(t, size)
		for _, c := range cases {
			if size < 40 && strings.HasSuffix(c.Name, "maze") { // slow to verify
				continue
			}
			p, err := engines.Parse(c.Name, c.Source, engines.Config{Dialect: c.Dialect, Passes: passes.Default(), Verify: true})
			if err != nil {
				t.Fatal(err)
			}
			got, err := oracle.Observe(t.Context(), interp.Engine{}, p, oracle.Options{Input: c.Input})
			if verdict := oracle.Compare(p, oracle.Expect(c.Output), got); err != nil || verdict.Kind != oracle.Agree {
				t.Fatalf("%s in pieces of %d: %v %v", c.Name, size, verdict, err)
			}
			if code, _ := p.IR(); code.Verify() != nil {
				t.Fatalf("%s in pieces of %d: %v", c.Name, size, code.Verify())
			}
		}
	}
}
