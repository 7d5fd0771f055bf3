package gate

import (
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/bfbench/bfbench/bench"
)

// alpha is the chance of an alarm among many tests when nothing has changed.
const alpha = 1 - bench.Confidence

func (r *Row) test() {
	r.Test = benchmath.AssumeNothing.Compare(bench.Sample(r.olds), bench.Sample(r.news))
}

// judge gives verdicts to a family of rows. Rises and falls are corrected
// apart, so that many real improvements do not lower the bar for a regression.
func (c *Comparison) judge(family []*Row) {
	var rises, falls []float64
	tests := 0
	for _, r := range family {
		if r.Exact {
			continue
		}
		if tests++; r.Ratio() > 1 {
			rises = append(rises, r.Test.P)
		} else {
			falls = append(falls, r.Test.P)
		}
	}
	cutoffs := map[bool]float64{true: cutoff(rises, tests), false: cutoff(falls, tests)}
	for _, r := range family {
		significant := r.Ratio() != 1 && (r.Exact || r.Test.P <= cutoffs[r.Ratio() > 1])
		r.underpowered = !r.Exact && leastP(len(r.olds), len(r.news)) > alpha/float64(tests)
		switch worse := r.worsening(); {
		case significant && worse > c.Threshold:
			r.Verdict = Regressed
		case significant && worse < -c.Threshold:
			r.Verdict = Improved
		case significant:
			r.Verdict = Changed
		case r.underpowered && worse > c.Threshold:
			r.Verdict = TooFew
		}
	}
}

// cutoff returns the greatest of the p-values ps that is significant among so
// many tests by the Benjamini-Hochberg procedure, or -1 if none is.
func cutoff(ps []float64, tests int) float64 {
	slices.Sort(ps)
	for i, p := range slices.Backward(ps) {
		if p <= alpha*float64(i+1)/float64(tests) {
			return p
		}
	}
	return -1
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
