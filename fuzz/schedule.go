package fuzz

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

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
