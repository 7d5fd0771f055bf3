package bench

import (
	"math"
	"slices"

	"golang.org/x/perf/benchmath"
)

// Confidence is the level of every interval.
const Confidence = 0.95

// Estimate is a positive quantity and its confidence interval. With too few
// samples the interval runs from 0 to infinity.
type Estimate struct{ Center, Lo, Hi float64 }

// Sample returns a sorted copy of values for benchmath.
func Sample(values []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
}

// Median estimates the median of what values, which is not empty, was drawn from.
func Median(values []float64) Estimate {
	s := benchmath.AssumeNothing.Summary(Sample(values), Confidence)
	return Estimate{s.Center, max(s.Lo, 0), s.Hi}
}

// Bounded reports whether there were enough samples for an interval.
func (e Estimate) Bounded() bool { return !math.IsInf(e.Hi, 0) }

// Spread returns the longer side of the interval as a fraction of the centre.
func (e Estimate) Spread() float64 {
	if e.Lo == e.Hi {
		return 0
	}
	return max(e.Hi/e.Center-1, 1-e.Lo/e.Center)
}

// Over estimates e divided by f. Pairing opposite ends makes the interval cautious.
func (e Estimate) Over(f Estimate) Estimate {
	return Estimate{e.Center / f.Center, e.Lo / f.Hi, e.Hi / f.Lo}
}

// Geomean returns the geometric mean of values, which is not empty.
func Geomean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}
