// Package gate compares two sets of benchmark results and decides whether the
// newer one is a regression.
//
// A row regresses when its median and its best sample are both worse by more than
// a threshold, significantly so after correcting for the number of rows. The rows of
// a series (one engine over all programs) are also tested together, which finds
// a general slow-down that no single row has the samples to show.
package gate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/perf/benchmath"

	"github.com/bfbench/bfbench/bench"
)

// Verdict is what a comparison makes of one row.
type Verdict uint8

// The verdicts.
const (
	Same      Verdict = iota // no significant difference
	Changed                  // significant, but within the threshold or in a unit with no better direction
	TooFew                   // worse by more than the threshold, with too few samples to tell
	Noisy                    // worse by more than the threshold, in a way that a busy machine would explain
	Improved                 // significantly better, by more than the threshold
	Regressed                // significantly worse, by more than the threshold
)

// Row compares one benchmark, or the geometric means of a series.
type Row struct {
	Key
	Old, New bench.Estimate
	Exact    bool                 // the unit has no noise, so there is no test
	Test     benchmath.Comparison // before correction
	Verdict  Verdict

	better           int // +1 if higher is better, -1 if lower, 0 if unknown
	olds, news       []float64
	oldBest, newBest float64
	underpowered     bool // no samples of this size could be significant
}

// Ratio returns the new centre over the old.
func (r *Row) Ratio() float64 {
	if r.Old.Center == r.New.Center {
		return 1
	}
	return r.New.Center / r.Old.Center
}

// Series is the rows that differ only in their program.
type Series struct {
	Key
	Rows []*Row
	Mean *Row // nil unless two rows or more are above zero
}

// Comparison is the outcome of Compare.
type Comparison struct {
	Threshold  float64 // as a fraction
	Series     []*Series
	NewlyWrong []string // results that have become wrong or too slow to finish
	Warnings   []string
}

// With returns the means and then the rows that have one of the verdicts.
func (c *Comparison) With(verdicts ...Verdict) []*Row {
	return slices.DeleteFunc(append(c.means(), c.rows()...), func(r *Row) bool { return !slices.Contains(verdicts, r.Verdict) })
}

// Failed reports whether the gate should stop the change.
func (c *Comparison) Failed() bool { return len(c.NewlyWrong)+len(c.With(Regressed)) > 0 }

func (c *Comparison) rows() (all []*Row) {
	for _, s := range c.Series {
		all = append(all, s.Rows...)
	}
	return all
}

func (c *Comparison) means() (all []*Row) {
	for _, s := range c.Series {
		if s.Mean != nil {
			all = append(all, s.Mean)
		}
	}
	return all
}

// Compare judges after against before. threshold is the fraction by which a
// result may get worse. It is an error if there is nothing to compare.
func Compare(before, after *File, threshold float64) (*Comparison, error) {
	c := &Comparison{Threshold: threshold}
	series := map[Key]*Series{}
	for _, key := range before.keys {
		if after.values[key] == nil || key.marker() {
			continue
		}
		s := series[key.series()]
		if s == nil {
			s = &Series{Key: key.series()}
			series[s.Key], c.Series = s, append(c.Series, s)
		}
		s.Rows = append(s.Rows, newRow(key, before, after))
	}
	for _, s := range c.Series {
		s.Mean = meanRow(s)
	}
	c.findNewlyWrong(before, after)
	if c.Series == nil && c.NewlyWrong == nil {
		return nil, errors.New("the two files have no benchmark in common")
	}
	c.judge(c.rows())
	c.judge(c.means())
	c.warn(before, after)
	return c, nil
}

func newRow(key Key, before, after *File) *Row {
	r := &Row{Key: key, olds: before.values[key], news: after.values[key], better: after.units.GetBetter(key.Unit)}
	r.Old, r.New = bench.Median(r.olds), bench.Median(r.news)
	r.Exact = after.units.GetAssumption(key.Unit) == benchmath.AssumeExact
	if r.oldBest, r.newBest = slices.Min(r.olds), slices.Min(r.news); r.better > 0 {
		r.oldBest, r.newBest = slices.Max(r.olds), slices.Max(r.news)
	}
	return r
}

// meanRow tests a series as a whole. Dividing each row's samples by their joint
// median puts programs of any size on one scale, where they can be ranked together.
func meanRow(s *Series) *Row {
	mean := &Row{Key: s.Key, Exact: s.Rows[0].Exact, better: s.Rows[0].better}
	var olds, news, oldBests, newBests []float64
	for _, r := range s.Rows {
		if min(r.Old.Center, r.New.Center, r.oldBest, r.newBest) == 0 {
			continue
		}
		olds, news = append(olds, r.Old.Center), append(news, r.New.Center)
		oldBests, newBests = append(oldBests, r.oldBest), append(newBests, r.newBest)
		scale := 1 / bench.Median(slices.Concat(r.olds, r.news)).Center
		mean.olds, mean.news = appendScaled(mean.olds, r.olds, scale), appendScaled(mean.news, r.news, scale)
	}
	if len(olds) < 2 {
		return nil
	}
	mean.Name = strings.TrimSpace("geomean " + s.Name)
	mean.Old.Center, mean.New.Center = bench.Geomean(olds), bench.Geomean(news)
	mean.oldBest, mean.newBest = bench.Geomean(oldBests), bench.Geomean(newBests)
	return mean
}

func appendScaled(to, values []float64, scale float64) []float64 {
	for _, v := range values {
		to = append(to, v*scale)
	}
	return to
}

// marker reports whether k stands for a failure and not for a measurement.
func (k Key) marker() bool { return k.Unit == bench.UnitWrong || k.Unit == bench.UnitTimeout }

func (c *Comparison) findNewlyWrong(before, after *File) {
	slowest := map[string]float64{}
	for key, values := range before.values {
		if key.Unit == "sec/op" {
			slowest[key.Name] = slices.Max(values)
		}
	}
	for _, key := range after.keys {
		was := slowest[key.Name]
		switch {
		case !key.marker():
		case before.values[key] != nil:
			c.Warnings = append(c.Warnings, key.Name+" failed in both")
		case key.Unit == bench.UnitWrong:
			c.NewlyWrong = append(c.NewlyWrong, key.Name+" is newly wrong")
		case was > 0 && was*(1+c.Threshold) < after.values[key][0]:
			c.NewlyWrong = append(c.NewlyWrong, fmt.Sprintf("%s took %.3gs and now times out after %gs", key.Name, was, after.values[key][0]))
		default:
			c.Warnings = append(c.Warnings, key.Name+" timed out in the new results")
		}
	}
}
