package bench

import (
	"math"
	"slices"
	"strings"
)

// Cost is one stage, summed over programs.
type Cost struct {
	Stage
	Seconds float64 // the sum of the medians
}

// Costs sums the stages of programs.
func Costs(programs []PassProgram) []Cost {
	var costs []Cost
	for _, p := range programs {
		for i, s := range p.Stages {
			if i == len(costs) {
				costs = append(costs, Cost{Stage: Stage{Name: s.Name}})
			}
			c := &costs[i]
			c.Allocations, c.Bytes, c.Rewrites = c.Allocations+s.Allocations, c.Bytes+s.Bytes, c.Rewrites+s.Rewrites
			c.Size, c.Cover = c.Size+s.Size, c.Cover+s.Cover
			if len(s.Time.Seconds) > 0 {
				c.Seconds += Median(s.Time.Seconds).Center
			}
		}
	}
	return costs
}

// Gain is what leaving out one pass does to the programs that it changes. Its
// figures are ratios of without to with, and 0 where nothing was measured.
type Gain struct {
	Pass       string
	Programs   int      // that come out differently
	Time       Estimate // the geometric mean
	Operations float64  // likewise
	Code       float64  // likewise, of the engine's code size
	Most       float64  // the greatest ratio of times
	MostOn     string   // the program that has it
	Timeouts   int      // programs that no longer finish, which the ratios leave out
}

// Gains returns the gain of each pass on programs, in the order of the pipeline.
func Gains(programs []PassProgram) []Gain {
	var gains []Gain
	for i, stage := range Costs(programs) {
		if i > 0 && !strings.Contains(stage.Name, "#") {
			gains = append(gains, gain(stage.Name, programs))
		}
	}
	return gains
}

func gain(pass string, programs []PassProgram) Gain {
	g := Gain{Pass: pass}
	var times []Estimate
	var operations, code []float64
	for _, p := range programs {
		i := slices.IndexFunc(p.Without, func(o Omission) bool { return o.Pass == pass })
		if i < 0 {
			continue
		}
		g.Programs++
		with, without := p.Full, p.Without[i]
		if with.Status.Ran() && without.Status == Timeout {
			g.Timeouts++
		}
		operations = appendRatio(operations, float64(without.Operations), float64(with.Operations))
		code = appendRatio(code, float64(without.CodeBytes), float64(with.CodeBytes))
		if len(with.Run.Seconds) > 0 && len(without.Run.Seconds) > 0 {
			ratio := Median(without.Run.Seconds).Over(Median(with.Run.Seconds))
			if times = append(times, ratio); ratio.Center > g.Most {
				g.Most, g.MostOn = ratio.Center, p.Name
			}
		}
	}
	g.Time, g.Operations, g.Code = geomeanOf(times), Geomean(operations), Geomean(code)
	return g
}

func appendRatio(ratios []float64, a, b float64) []float64 {
	if ratio := a / b; ratio > 0 && !math.IsInf(ratio, 0) {
		return append(ratios, ratio)
	}
	return ratios
}
