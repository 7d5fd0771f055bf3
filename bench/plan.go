package bench

import (
	"context"
	"time"
)

// Plan says how much to measure.
type Plan struct {
	// Count is the samples to take of each program on each engine. With 0,
	// programs are checked and not timed.
	Count int
	// Budget, unless 0, is the time that one program's samples on one engine may
	// take in all. The first sample is taken whatever it costs.
	Budget time.Duration
	// Timeout, unless 0, stops any single run.
	Timeout time.Duration
	// FullReference runs the reference to its end even on a long case that has
	// an expected output, so that outcomes and tapes are checked against it too.
	FullReference bool
	// Progress, unless nil, hears of each step before it is taken.
	Progress func(Step)
}

// The phases of a measurement.
const (
	PhaseChecking = "checking"
	PhaseTiming   = "timing"
)

// Step is a point in a measurement.
type Step struct {
	Phase       string
	Done, Total int // of the phase
	Subject     string
}

func (p Plan) report(s Step) {
	if p.Progress != nil {
		p.Progress(s)
	}
}

// limit returns ctx with the plan's timeout.
func (p Plan) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if p.Timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, p.Timeout)
}

// wants reports whether the plan has room for one more sample after taken
// samples that cost spent.
func (p Plan) wants(taken int, spent time.Duration) bool {
	return taken < p.Count && (taken == 0 || p.Budget == 0 || spent+spent/time.Duration(taken) <= p.Budget)
}

// A sampler is something timed over and over.
type sampler interface {
	String() string
	// sample takes one more sample, if the plan has room for it.
	sample(ctx context.Context) error
}

// interleave samples everything once in each round, so that the samples of each
// sampler are spread over the whole measurement and a slow spell of the machine
// falls on all alike. The members of a group, which are compared with each
// other, run back to back and take turns at going first.
func (p Plan) interleave(ctx context.Context, groups [][]sampler) error {
	for round := range p.Count {
		for g, group := range groups {
			for i := range group {
				if ctx.Err() != nil {
					return nil
				}
				s := group[(i+round)%len(group)]
				p.report(Step{PhaseTiming, round*len(groups) + g, p.Count * len(groups), s.String()})
				if err := s.sample(ctx); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// shortestSample is the least time that a sample is taken over.
const shortestSample = 500 * time.Microsecond

// reading is the time of a batch of repetitions.
type reading struct {
	batch int
	total time.Duration
}

func once(d time.Duration) reading { return reading{1, d} }

// clock times step, which reports whether to go on. If one call is too short to
// time, it serves as a warm-up for a batch that is long enough. Every sample sizes
// its own batch, so that no one unlucky estimate can tilt them all.
func clock(step func() bool) (r reading, ok bool) {
	start := time.Now()
	ok = step()
	if r = once(time.Since(start)); !ok || r.total >= shortestSample {
		return r, ok
	}
	r, start = reading{}, time.Now()
	for r.total < shortestSample {
		for range r.batch/4 + 1 {
			if r.batch++; !step() {
				return r, false
			}
		}
		r.total = time.Since(start)
	}
	return r, true
}
