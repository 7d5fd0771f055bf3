package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/bfbench/bfbench/corpus"
	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/external"
	"github.com/bfbench/bfbench/oracle"
)

const (
	// referenceSteps bounds the reference on a case that has an expected output,
	// where it only adds the outcome, the input consumed and the tape.
	referenceSteps = 1 << 21
	// outputSlack is how far past the expected output a run may print, so that a
	// mismatch can show what came next.
	outputSlack = 64 << 10
)

// expectation is what is known about the right way to run a case.
type expectation struct {
	program   *engines.Program
	want      oracle.Observation
	overruled *oracle.Observation // the run of the reference, if the expected output contradicts it
	// Where the reference did not finish, the first engine that did stands in for it.
	witness *trial
	seen    oracle.Observation // by the witness
}

func expect(ctx context.Context, c *corpus.Case, plan Plan) (*expectation, error) {
	p, err := engines.Parse(c.Path, c.Source, engines.Config{Dialect: c.Dialect})
	if err != nil {
		return nil, err
	}
	var steps int64
	if c.HasOutput && !plan.FullReference {
		steps = referenceSteps
	}
	ctx, cancel := plan.limit(ctx)
	defer cancel()
	want, err := oracle.Reference(ctx, p, oracle.Options{Input: c.Input}, steps)
	e := &expectation{program: p, want: want}
	if c.HasOutput && (!finished(want) || !bytes.Equal(want.Output, c.Output)) {
		if e.want = oracle.Expect(c.Output); finished(want) {
			e.overruled = &want
		}
	}
	return e, err
}

func finished(o oracle.Observation) bool {
	return o.Outcome != engines.TimedOut && o.Outcome != engines.OutOfMemory
}

// maxOutput returns how much a run may print before it is surely wrong, or 0.
func (e *expectation) maxOutput() int {
	if !finished(e.want) {
		return 0
	}
	return len(e.want.Output) + outputSlack
}

// judge sets the status of t from got, its first run.
func (e *expectation) judge(t *trial, got oracle.Observation) {
	verdict := oracle.Compare(e.program, e.want, got)
	t.Status, t.Detail = OK, ""
	if verdict.Kind == oracle.Inconclusive {
		t.Status, t.Detail = Unchecked, verdict.Detail
	}
	switch {
	case verdict.Kind == oracle.WrongOutput && e.overruled != nil && bytes.Equal(e.overruled.Output, got.Output):
		t.fail(Wrong, verdict.String()+"\nthe reference prints the same, so check the expected output and the dialect")
	case verdict.Mismatch():
		t.fail(Wrong, verdict.String()+untoldDialect(t))
	case got.Capped:
		t.fail(Stopped, fmt.Sprintf("it was still printing after %d bytes", len(got.Output)))
	case got.Outcome == engines.TimedOut && finished(e.want) && !e.want.Given && got.Detail == "":
		t.fail(Timeout, fmt.Sprintf("the reference ends after %d commands", e.want.Steps))
	case got.Outcome == engines.TimedOut:
		t.fail(Timeout, got.Detail)
	case got.Outcome == engines.OutOfMemory:
		t.fail(Stopped, got.Outcome.Explain(e.program.Dialect))
	case got.Outcome == engines.Crashed: // a foreign engine that left the tape, as it should
	case e.witness != nil:
		if second := oracle.Compare(e.program, e.seen, got); second.Mismatch() {
			t.fail(Wrong, "the reference did not finish, and this run disagrees with the first, on "+e.witness.Engine+": "+second.String())
			t.Reproduce = t.command(e.witness)
		}
	case e.want.Given || !finished(e.want):
		e.witness, e.seen = t, got
	}
}

// untoldDialect points out what a case asks for that t's command has no way to hear of.
func untoldDialect(t *trial) string {
	command, ok := t.engine.(*external.Engine)
	if !ok || t.wrapped != nil {
		return ""
	}
	untold := engines.Dialect{EOF: t.c.Dialect.EOF}
	if !command.TakesCell() {
		untold.Cell = t.c.Dialect.Cell
	}
	if untold.Args() == nil {
		return ""
	}
	return "\nthe program is for " + untold.String() + ", which the command is not told"
}

// matcher checks output as it is written, without allocating, so that it adds
// next to nothing to a timed run.
type matcher struct {
	want    []byte
	matched int
	stray   []byte // the first write that did not match
}

var errStray = errors.New("unexpected output")

func (m *matcher) Write(data []byte) (int, error) {
	if m.stray == nil && bytes.HasPrefix(m.want[m.matched:], data) {
		m.matched += len(data)
		return len(data), nil
	}
	if m.stray == nil {
		m.stray = bytes.Clone(data)
	}
	return 0, errStray
}

func (m *matcher) complete() bool { return m.stray == nil && m.matched == len(m.want) }
func (m *matcher) output() []byte { return slices.Concat(m.want[:m.matched], m.stray) }
