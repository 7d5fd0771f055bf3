package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/bfbench/bfbench/corpus"
	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/aot"
	"github.com/bfbench/bfbench/engines/external"
	"github.com/bfbench/bfbench/engines/passes"
	"github.com/bfbench/bfbench/oracle"
)

// longRun is how long a check must take to be kept as a sample: being the first
// hardly shows in it, and the time is too dear to waste.
const longRun = 250 * time.Millisecond

// watchedRun is how long a process must live for its peak memory to be believed,
// since that of a small one is found by looking now and then.
const watchedRun = 5 * time.Millisecond

// trial is one case on one engine with one list of passes.
type trial struct {
	*Measurement
	plan    Plan
	c       *corpus.Case
	passes  []passes.Pass
	engine  engines.Engine
	wrapped engines.Engine // the built-in engine that engine runs as a command, if it does

	checked oracle.Observation // the first run, which every timed run must repeat
	timed   bool               // it is ready to take samples
	spent   time.Duration
}

// lap is one sample of compiling and of running.
type lap struct {
	compile, run reading
	peak         int64
}

func (l lap) cost() time.Duration { return l.compile.total + l.run.total }

func (t *trial) String() string { return t.c.Name + " on " + t.Engine }

// check runs the case once, judges all that can be seen of the run, and sets
// the status. Its error is for faults of the surroundings.
func (t *trial) check(ctx context.Context, want *expectation) (first lap, err error) {
	if t.Status = NotRun; ctx.Err() != nil {
		return first, nil
	}
	limited, cancel := t.plan.limit(ctx)
	defer cancel()
	start := time.Now()
	exe, err := t.compile(limited)
	if err != nil {
		return first, t.failCompile(ctx, err)
	}
	first.compile = once(time.Since(start))
	t.checked, err = oracle.ObserveRun(limited, exe, oracle.Options{Input: t.c.Input, MaxOutput: want.maxOutput()})
	first.run, first.peak = once(time.Since(start)-first.compile.total), t.checked.PeakMemory
	size := exe.Size()
	if err = errors.Join(err, exe.Close()); err != nil || ctx.Err() != nil {
		return first, err
	}
	_, t.checked.Foreign = t.engine.(*external.Engine)
	if want.judge(t, t.checked); !t.Status.Ran() {
		t.checked = oracle.Observation{}
		return first, nil
	}
	t.CodeBytes, t.Operations = max(t.CodeBytes, size), max(t.Operations, t.checked.Steps)
	t.checked.Tape = nil
	if bytes.Equal(t.checked.Output, want.want.Output) {
		t.checked.Output = want.want.Output // one copy for all engines
	}
	return first, nil
}

// prepare gets ready to take samples, after a check that took first.
func (t *trial) prepare(first lap) {
	if t.timed = t.Status.Ran() && t.plan.Count > 0; t.timed && first.cost() >= longRun {
		t.record(first)
	}
}

// runsAsProcess reports whether a built-in engine's Run starts a process.
func runsAsProcess(e engines.Engine) bool {
	_, ok := e.(aot.Engine)
	return ok
}

func (t *trial) sample(ctx context.Context) error {
	if !t.timed || !t.Status.Ran() || !t.plan.wants(len(t.Run.Seconds), t.spent) {
		return nil
	}
	l, ok, err := t.lap(ctx)
	if ok {
		t.record(l)
	}
	return err
}

func (t *trial) record(l lap) {
	t.spent += l.cost()
	command, foreign := t.engine.(*external.Engine)
	t.Run.Process = foreign || runsAsProcess(t.engine)
	t.Run.add(l.run)
	if !foreign || command.IsCompiler() {
		t.Compile.Process = foreign
		t.Compile.add(l.compile)
	}
	if l.peak > 0 && l.run.total >= watchedRun {
		t.PeakBytes = append(t.PeakBytes, float64(l.peak))
	}
}

// lap compiles afresh and runs, so that work which an engine puts off until its
// first run is counted in every sample.
func (t *trial) lap(ctx context.Context) (l lap, ok bool, err error) {
	runtime.GC() // or this lap would pay for the garbage of the last
	limited, cancel := t.plan.limit(ctx)
	defer cancel()
	var exes []engines.Executable
	defer func() {
		for _, exe := range exes {
			err = errors.Join(err, exe.Close())
		}
	}()
	l.compile, ok = clock(func() bool {
		var exe engines.Executable
		if exe, err = t.compile(limited); err == nil {
			exes = append(exes, exe)
		}
		return err == nil
	})
	if !ok {
		return l, false, t.failCompile(ctx, err)
	}
	var got oracle.Observation
	l.run, ok = clock(func() (same bool) {
		got, same, err = t.run(limited, exes[len(exes)-1])
		l.peak = max(l.peak, got.PeakMemory)
		return same && err == nil
	})
	if !ok && err == nil && ctx.Err() == nil {
		t.failRun(got)
	}
	return l, ok, err
}

// compile starts from the source, since a Program remembers its optimised IR.
func (t *trial) compile(ctx context.Context) (exe engines.Executable, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v", r)
		}
	}()
	p, err := parse(t.c, t.passes)
	if err != nil {
		return nil, err
	}
	return engines.Compile(ctx, t.engine, p)
}

func parse(c *corpus.Case, list []passes.Pass) (*engines.Program, error) {
	return engines.Parse(c.Path, c.Source, engines.Config{Dialect: c.Dialect, Passes: list})
}

// run runs exe once and reports whether it did as in the check. Only if not
// does the observation hold the output.
func (t *trial) run(ctx context.Context, exe engines.Executable) (got oracle.Observation, same bool, err error) {
	defer func() {
		if r := recover(); r != nil {
			got.Outcome, got.Detail = engines.Crashed, fmt.Sprint("panic: ", r)
		}
	}()
	out := matcher{want: t.checked.Output}
	got.Result, err = exe.Run(ctx, engines.Job{In: bytes.NewReader(t.c.Input), Out: &out})
	if same = out.complete() && got.Outcome == t.checked.Outcome; !same {
		got.Output, got.Capped = out.output(), out.stray != nil
	}
	if got.Capped {
		got.Outcome, err = engines.TimedOut, nil
	}
	return got, same, err
}

// failRun records a timed run that did not do as the check did.
func (t *trial) failRun(got oracle.Observation) {
	p := &engines.Program{Source: t.c.Source, Config: engines.Config{Dialect: t.c.Dialect}}
	if verdict := oracle.Compare(p, t.checked, got); got.Outcome == engines.TimedOut && !verdict.Mismatch() {
		t.fail(Timeout, "")
	} else {
		t.fail(Wrong, "a later run differs from the first: "+verdict.String())
	}
}

// failCompile records a failure to compile, or returns it if the engine is not to blame.
func (t *trial) failCompile(ctx context.Context, err error) error {
	_, foreign := t.engine.(*external.Engine)
	refusal, refused := errors.AsType[*external.CompileError](err)
	switch {
	case ctx.Err() != nil:
	case refused && refusal.Result.Outcome == engines.TimedOut:
		t.fail(Timeout, "while compiling")
	case foreign && !refused, errors.Is(err, engines.ErrUnavailable):
		return err
	default:
		t.fail(Wrong, "crash while compiling: "+err.Error())
	}
	return nil
}

// fail drops the samples too: the times of an engine that is sometimes wrong or
// too slow would flatter it.
func (t *trial) fail(status Status, detail string) {
	*t.Measurement = Measurement{Engine: t.Engine, Status: status, Detail: detail}
	if status == Wrong {
		t.Reproduce = t.command(nil)
	}
}
