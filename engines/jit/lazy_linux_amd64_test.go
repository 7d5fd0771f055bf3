package jit_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/ir"
	"github.com/bfbench/bfbench/engines/jit"
	"github.com/bfbench/bfbench/engines/passes"
	"github.com/bfbench/bfbench/fuzz"
)

// lazy is not known to the fuzzer, which so does not expect it to prove the same loops endless.
type lazy struct{ jit.Engine }

func (lazy) Name() string { return "lazy" }

func TestLazyLoopsKeepMeaning(t *testing.T) {
	for _, longest := range []ir.Pos{6, 40, 4000} {
		jit.BeLazy(t, longest)
		for _, d := range []engines.Dialect{{}, {Cell: 16, Tape: 40}, {Cell: 64, EOF: engines.EOFMinusOne}} {
			fuzz.Test(t, fuzz.Campaign{
				Engines: []engines.Engine{lazy{}}, Dialect: d, Passes: passes.Default(), FixedPasses: true, Seed: uint64(longest), Cases: 1500,
			})
		}
	}
}

func TestLazyLoops(t *testing.T) {
	never := "[" + strings.Repeat(",.>", 9000) + "]>"
	source := ",>,<" + strings.Repeat(">>"+never+",", 12) + "+[" + strings.Repeat(" ", 300) + ">+<[>]<]"
	p, err := engines.Parse("large", []byte(source), engines.Config{Passes: passes.Default()})
	if err != nil {
		t.Fatal(err)
	}
	exe, err := jit.Engine{}.Compile(p)
	if err != nil {
		t.Fatal(err)
	}
	defer exe.Close()
	if exe.Size() > 4096 {
		t.Errorf("%d bytes of code for loops that have not been entered", exe.Size())
	}
	jit.BeLazy(t, 100)
	p, _ = engines.Parse("endless", []byte("+[>+[.]]"), engines.Config{Passes: passes.Default()})
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if result, err := engines.Run(ctx, jit.Engine{}, p, engines.Job{}); err != nil || result.Outcome != engines.TimedOut {
		t.Errorf("cancelling inside a lazy loop gives %v, %v", result.Outcome, err)
	}
}
