package gate

import (
	"cmp"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/bfbench/bfbench/bench"
)

const (
	// alpha is the chance that any of a family of tests is significant when
	// nothing has changed.
	alpha = 1 - bench.Confidence
	// startJitter is how many seconds the start of a process varies by with
	// what else the machine is doing.
	startJitter = 0.5e-3
)

// test is the Mann-Whitney U test of r's samples, with the old ones scaled.
func (r *Row) test(scale float64) benchmath.Comparison {
	return benchmath.AssumeNothing.Compare(bench.Sample(appendScaled(nil, r.olds, scale)), bench.Sample(r.news))
}

// judge gives verdicts to a family of rows.
//
// Two runs of one build differ by a few percent for reasons that no number of
// samples averages out, such as where the code lies in memory. So a regression
// must be significant even after the old samples are given half the threshold.
func (c *Comparison) judge(family []*Row) {
	noisy := slices.DeleteFunc(slices.Clone(family), func(r *Row) bool { return r.Exact })
	differ := significant(noisy, func(r *Row) float64 {
		r.Test = r.test(1)
		return r.Test.P
	})
	differClearly := significant(noisy, func(r *Row) float64 {
		if math.Abs(r.worsening(r.Ratio())) <= c.Threshold {
			return 1
		}
		return r.test(math.Pow(1+c.Threshold/2, math.Copysign(1, r.Ratio()-1))).P
	})
	for _, r := range family {
		r.underpowered = !r.Exact && leastP(len(r.olds), len(r.news)) > alpha/float64(len(noisy))
		worse, sure := r.worsening(r.Ratio()), r.Exact || differClearly[r]
		switch {
		case worse > c.Threshold && sure && (r.Exact || r.bestWorsening() > c.Threshold):
			r.Verdict = Regressed
		case worse > c.Threshold && r.underpowered:
			r.Verdict = TooFew
		case worse > c.Threshold && differ[r]:
			r.Verdict = Noisy
		case worse < -c.Threshold && sure:
			r.Verdict = Improved
		case r.Ratio() != 1 && (r.Exact || differ[r]):
			r.Verdict = Changed
		}
	}
}

// worsening returns the fraction by which a ratio of new to old is worse in r's
// unit. It is negative for the better, and 0 if neither direction is better.
func (r *Row) worsening(ratio float64) float64 {
	if ratio = math.Pow(ratio, float64(-r.better)); ratio < 1 {
		return -rounded(1/ratio - 1)
	}
	return rounded(ratio - 1)
}

// rounded drops the error of division, which would put 110/100 past 10%.
func rounded(fraction float64) float64 { return math.Round(fraction*1e12) / 1e12 }

// bestWorsening compares the best samples. A busy machine spoils most samples
// but seldom all, whereas slower code moves the best one too.
func (r *Row) bestWorsening() float64 {
	if r.Timing == bench.TimingProcess && r.Unit == "sec/op" && r.newBest-r.oldBest < startJitter {
		return 0
	}
	return r.worsening(r.newBest / r.oldBest)
}

// significant applies the Benjamini-Hochberg procedure to the p-values of rows.
// It takes rises and falls apart, so that many real improvements do not lower
// the bar for a regression.
func significant(rows []*Row, pValue func(*Row) float64) map[*Row]bool {
	ps, sides := map[*Row]float64{}, map[bool][]*Row{}
	for _, r := range rows {
		ps[r], sides[r.Ratio() > 1] = pValue(r), append(sides[r.Ratio() > 1], r)
	}
	found := map[*Row]bool{}
	for _, side := range sides {
		slices.SortFunc(side, func(a, b *Row) int { return cmp.Compare(ps[a], ps[b]) })
		passed := false
		for i, r := range slices.Backward(side) {
			passed = passed || ps[r] <= alpha*float64(i+1)/float64(len(rows))
			found[r] = passed
		}
	}
	return found
}

// leastP returns the p-value of samples of sizes m and n that do not overlap:
// two of all the ways to order them.
func leastP(m, n int) float64 {
	logFactorial := func(k int) float64 {
		log, _ := math.Lgamma(float64(k + 1))
		return log
	}
	return 2 * math.Exp(logFactorial(m)+logFactorial(n)-logFactorial(m+n))
}

// samplesNeeded returns the least samples on each side with which one row alone
// can be significant among so many tests.
func samplesNeeded(tests int) int {
	n := 1
	for leastP(n, n) > alpha/float64(tests) {
		n++
	}
	return n
}
