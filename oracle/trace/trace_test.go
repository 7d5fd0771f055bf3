package trace_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/oracle/trace"
)

func TestOutcomes(t *testing.T) {
	for _, test := range []struct {
		source  string
		dialect engines.Dialect
		want    engines.Outcome
	}{
		{"+[--]", engines.Dialect{}, engines.NeverEnds},
		{"++[--]", engines.Dialect{}, engines.Halted},
		{"+[>+[-]<]", engines.Dialect{}, engines.NeverEnds}, // found as a cycle
		{"+[.]", engines.Dialect{}, engines.TimedOut},       // endless, but not silent
		{"+[,]", engines.Dialect{}, engines.TimedOut},
		{"+[>+]", engines.Dialect{}, engines.TimedOut},
		{"+[>+]", engines.Dialect{Memory: 100}, engines.OutOfMemory},
		{"<>+", engines.Dialect{Tape: 1}, engines.Halted},
		{"<+", engines.Dialect{Tape: 1}, engines.OffTape},
		{"-[-]", engines.Dialect{Cell: 64}, engines.Halted},
	} {
		m := trace.New(test.dialect, nil)
		m.Leap = true
		if got := m.Run([]byte(test.source), 10_000); got != test.want {
			t.Errorf("%s with %v: %v, want %v", test.source, test.dialect, got, test.want)
		}
	}
}

func TestLeapingSolvesWideLoops(t *testing.T) {
	m := trace.New(engines.Dialect{Cell: 64}, nil)
	m.Leap = true
	if m.Run([]byte("+[--->+<]"), 100); m.Cell(1)*3 != 1 {
		t.Errorf("a third of 1 is %d", m.Cell(1))
	}
}

func TestTraits(t *testing.T) {
	source := "[[<<<]]-+ ,[->>+<<],.<" + strings.Repeat(">", 5) + "+[-]"
	m := trace.New(engines.Dialect{}, []byte{200})
	m.Run([]byte(source), 10_000)
	for trait, want := range map[trace.Trait]int{
		trace.Left: 1, trace.Right: 4, trace.Length: len(source), trace.Depth: 2, trace.LoopLength: 6, trace.MoveRun: 5,
		trace.MixedRuns: 2, trace.LeadingLoop: 1, trace.Reads: 1, trace.EOFReads: 1, trace.Writes: 1, trace.Underflows: 1,
		trace.Overflows: 1, trace.HighTests: 73, trace.SkippedNests: 1, trace.MultiplyLoops: 1, trace.ClearLoops: 1, trace.Scans: 0,
	} {
		if got := m.Traits[trait]; got != want {
			t.Errorf("%v is %d, want %d", trait, got, want)
		}
	}
	limit := trace.Unlimited()
	if limit.In.Remove(200); m.Within(&limit) || m.Excess(&limit) != "it reads the byte 0xc8" {
		t.Errorf("excess: %q", m.Excess(&limit))
	}
}

func TestTraitNamesParse(t *testing.T) {
	for trait := range trace.NumTraits {
		if got, err := trace.ParseTrait(trait.String()); got != trait || err != nil {
			t.Errorf("%v parses as %v, %v", trait, got, err)
		}
	}
}

func TestRollbackAndReleaseLeaveNothing(t *testing.T) {
	m := trace.New(engines.Dialect{}, nil)
	m.Supply = func() (byte, bool) { return 9, true }
	m.Run([]byte("++>+."), 100)
	usage, tape := m.Usage, m.Tape()
	m.Mark()
	m.Run([]byte(",.<<<+>>[-]"), 100)
	if m.Rollback(); m.Usage != usage || !m.Tape().Equal(tape) || len(m.Input) != 0 || !bytes.Equal(m.Output, []byte{1}) {
		t.Errorf("after a rollback: %v, input %v, output %v", m.Tape(), m.Input, m.Output)
	}
	m.Release()
	if m = trace.New(engines.Dialect{}, nil); m.Cell(0)|m.Cell(1)|m.Cell(-2) != 0 {
		t.Error("a new machine's tape is not blank")
	}
}
