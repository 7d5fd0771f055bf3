// Package fuzz finds programs that an engine gets wrong, makes them small, and
// names the cause.
//
// A Campaign does all of that, for the built-in engines, for anybody's command,
// and for engines and passes written in Go; Test runs one from a Go test. Check
// and Shrink are its parts, for use with other drivers such as go test -fuzz.
package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bfbench/bfbench/corpus"
	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/catalog"
	"github.com/bfbench/bfbench/engines/passes"
	"github.com/bfbench/bfbench/fuzz/generate"
	"github.com/bfbench/bfbench/oracle/trace"
)

// Campaign is a search for faults. It runs until Time is up, Cases are done,
// MaxFindings are made or its context ends, whichever is set and comes first.
type Campaign struct {
	Engines []engines.Engine // nil is all the built-in ones
	// Passes may be anybody's. Unless FixedPasses is set, cases also use subsets
	// and other orders of them, and nil is the default pipeline.
	Passes      []passes.Pass
	FixedPasses bool
	// Dialect is what the engines claim. What it leaves at zero is varied for the
	// built-in engines, probed for external ones, and the default for others.
	// FixedEOF says that its EOF is meant, even if that is zero.
	Dialect  engines.Dialect
	FixedEOF bool
	Limits   map[trace.Trait]int // the most that a case may have of each
	Timeout  time.Duration       // for a run of an engine that is not built in; 0 works it out

	Seed          uint64
	Shard, Shards int  // take the cases whose number is Shard modulo Shards; 0, 0 is all
	NoCorpus      bool // leave out mutants and pieces of the built-in corpus
	Uniform       bool // use only uniformly random programs, as a baseline

	Time        time.Duration
	Cases       uint64 // for each engine; aot, beside others, gets a 64th as many
	MaxFindings int
	Jobs        int // 0 means 1

	Out string // if not "", the folder to save findings in
	// Worker, if set, is a command that calls Serve. The built-in engines then run
	// in such processes, so that a crash in native code is only a finding.
	Worker []string

	// These may be nil, and are called one at a time. Found must not keep its argument.
	Notify   func(message string)
	Found    func(*Finding)
	Progress func(percent int, cases int64, findings int)

	steps    int64 // if not 0, in place of maxSteps
	oneWidth bool  // {cell} is not varied
	parents  *generate.Parents
	calling  *sync.Mutex
}

// Report is the result of a campaign.
type Report struct {
	Seed     uint64
	Elapsed  time.Duration
	Lanes    []LaneReport
	Total    Stats
	Findings []*Finding
}

// LaneReport is about engines that were given the same cases.
type LaneReport struct {
	Name string
	Stats
	Exhausted int // every program of up to this many commands was generated; -1 if not even the empty one
}

// prepare fills in defaults, and refuses settings that make no sense.
func (c *Campaign) prepare() error {
	if c.Shards = cmp.Or(c.Shards, 1); c.Shard < 0 || c.Shard >= c.Shards {
		return fmt.Errorf("there is no shard %d among %d", c.Shard, c.Shards)
	}
	if c.Jobs < 0 || c.Time < 0 || c.Timeout < 0 || c.MaxFindings < 0 {
		return errors.New("a campaign's jobs, times and counts cannot be negative")
	}
	if c.Engines == nil {
		c.Engines = catalog.Default()
	}
	if c.Passes == nil && !c.FixedPasses {
		c.Passes = passes.Default()
	}
	c.FixedEOF, c.calling = c.FixedEOF || c.Dialect.EOF != engines.EOFKeep, new(sync.Mutex)
	if !c.NoCorpus && !c.Uniform {
		cases, err := corpus.Embedded(engines.Dialect{})
		if err != nil {
			return err
		}
		c.parents = generate.NewParents(cases)
	}
	return c.Dialect.Validate()
}

func (c *Campaign) notify(message string) {
	if c.Notify != nil {
		c.calling.Lock()
		defer c.calling.Unlock()
		c.Notify(message)
	}
}

// Run carries out the campaign. When ctx ends, it saves what it has and returns
// the report so far. An error means that it could not go on, not that it found a fault.
func (c Campaign) Run(ctx context.Context) (*Report, error) {
	began := time.Now()
	if err := c.prepare(); err != nil {
		return nil, err
	}
	if err := checkWritable(c.Out); err != nil {
		return nil, err
	}
	r := &run{Campaign: &c, began: began, lanes: c.lanes(), groups: map[string]*Finding{}}
	ctx, r.abort = context.WithCancel(ctx)
	defer r.abort()
	if c.Time > 0 {
		defer time.AfterFunc(c.Time+overtime, r.abort).Stop()
	}
	errs := make([]error, max(c.Jobs, 1))
	var jobs sync.WaitGroup
	for i := range errs {
		jobs.Go(func() {
			t := &tester{campaign: r.Campaign}
			if err := r.work(ctx, t); ctx.Err() == nil && err != nil {
				errs[i] = err
				r.abort()
			}
			t.close()
		})
	}
	jobs.Wait()
	for _, f := range r.findings {
		if f.Count > 1 {
			r.save(f)
		}
	}
	if err := r.saveErr.Load(); err != nil {
		errs = append(errs, *err)
	}
	report := r.report()
	if err := errors.Join(errs...); err != nil || !r.timeIsUp() || len(r.findings) > 0 {
		return report, err
	}
	for _, l := range r.lanes {
		if l.stats.Compared == 0 && l.cell <= max(8, c.Dialect.Cell) {
			return report, fmt.Errorf("%v was too short to compare any case on %s", c.Time, l.name)
		}
	}
	return report, nil
}

// run is a campaign in progress.
type run struct {
	*Campaign
	began   time.Time
	lanes   []*lane
	abort   context.CancelFunc
	saveErr atomic.Pointer[error]

	mu       sync.Mutex
	cases    int64
	shown    time.Time
	groups   map[string]*Finding
	findings []*Finding
}

// work does batches until there are no more.
func (r *run) work(ctx context.Context, t *tester) error {
	for ctx.Err() == nil {
		l, b := r.take()
		if l == nil {
			break
		}
		if err := r.open(ctx, l); err != nil {
			return err
		}
		began := time.Now()
		var stats Stats
		err := r.do(ctx, t, l, b, &stats)
		r.mu.Lock()
		l.done = l.done || l.plan.Load() == nil
		l.spent += time.Duration(float64(time.Since(began)) / l.share)
		l.stats.add(&stats)
		r.cases += stats.Cases()
		r.showProgress()
		r.mu.Unlock()
		if err != nil {
			return err
		}
	}
	return nil
}

// showProgress is called with the mutex held.
func (r *run) showProgress() {
	if r.Progress == nil || time.Since(r.shown) < 100*time.Millisecond {
		return
	}
	r.shown = time.Now()
	var percent int64
	if r.Time > 0 {
		percent = int64(100 * time.Since(r.began) / r.Time)
	}
	if r.Cases > 0 {
		var total uint64
		for _, l := range r.lanes {
			total += r.quota(l)
		}
		percent = max(percent, int64(100*uint64(r.cases)/max(total, 1)))
	}
	r.calling.Lock()
	defer r.calling.Unlock()
	r.Progress(int(min(percent, 100)), r.cases, len(r.findings))
}

func (r *run) timeIsUp() bool { return r.Time > 0 && time.Since(r.began) >= r.Time }

// overtime is how long a campaign may go on past its time, to finish a finding.
const overtime = 6 * time.Second

// minCases is how many cases each engine gets even if probing took all the time.
const minCases = 32

// take hands out cases of the lane that has had least time.
func (r *run) take() (*lane, batch) {
	r.mu.Lock()
	defer r.mu.Unlock()
	open := slices.DeleteFunc(slices.Clone(r.lanes), func(l *lane) bool {
		return l.done || r.timeIsUp() && (l.next >= minCases || l.cell > max(8, r.Dialect.Cell) || len(r.findings) > 0)
	})
	if len(open) == 0 {
		return nil, batch{}
	}
	l := slices.MinFunc(open, func(a, b *lane) int { return cmp.Compare(a.spent, b.spent) })
	b := batch{First: uint64(r.Shard) + l.next*uint64(r.Shards), Stride: uint64(r.Shards), Count: 1}
	if l.command == nil {
		b.Count = uint64(float64(min(16+l.next/2, 512)) * l.share * l.share)
	}
	if r.Cases > 0 {
		b.Count = min(b.Count, r.quota(l)-l.next)
	}
	l.next += b.Count
	l.done = l.next == r.quota(l)
	return l, b
}

// quota returns how many cases l gets, if the campaign counts them.
func (r *run) quota(l *lane) uint64 {
	if l.share < 1 && len(r.lanes) > 1 {
		return (r.Cases + 63) / 64
	}
	return r.Cases
}

// do checks a batch, and looks into each failure.
func (r *run) do(ctx context.Context, t *tester, l *lane, b batch, stats *Stats) error {
	searching := ctx
	if r.Time > 0 && b.First >= minCases*b.Stride { // overtime is for findings, not for a slow case
		var cancel context.CancelFunc
		searching, cancel = context.WithDeadline(ctx, r.began.Add(r.Time+overtime/12))
		defer cancel()
	}
	for b.Count > 0 && ctx.Err() == nil && l.plan.Load() != nil {
		done, failure, err := t.search(searching, l, b, stats)
		if failure == nil {
			return err
		}
		n := b.First + done*b.Stride
		state, err := r.investigate(ctx, t, l, failure, n)
		if stats.count(state); err != nil || r.timeIsUp() {
			return err
		}
		b.First, b.Count = n+b.Stride, b.Count-done-1
	}
	return nil
}

func (r *run) report() *Report {
	report := &Report{Seed: r.Seed, Elapsed: time.Since(r.began), Findings: r.findings}
	for _, l := range r.lanes {
		p := l.plan.Load()
		if p == nil {
			continue
		}
		one := LaneReport{l.name, l.stats, -1}
		if r.Shards == 1 && !r.Uniform {
			one.Exhausted = p.generator.Exhausted(uint64(l.stats.Cases()))
		}
		report.Lanes = append(report.Lanes, one)
		report.Total.add(&l.stats)
	}
	return report
}

// TB is the part of testing.TB that Test uses.
type TB interface {
	Helper()
	Context() context.Context
	Error(args ...any)
}

// Test runs c, for 5,000 cases unless it says how long, and fails t with the note of each finding.
func Test(t TB, c Campaign) {
	t.Helper()
	if c.Time == 0 && c.Cases == 0 {
		c.Cases = 5000
	}
	report, err := c.Run(t.Context())
	if err != nil {
		t.Error(err)
		return
	}
	for _, f := range report.Findings {
		t.Error(f.Note())
	}
}
