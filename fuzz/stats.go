package fuzz

import (
	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/amd64"
	"github.com/bfbench/bfbench/engines/aot"
	"github.com/bfbench/bfbench/engines/interp"
	"github.com/bfbench/bfbench/engines/jit"
	"github.com/bfbench/bfbench/engines/lower"
)

// Stats counts what a campaign has done.
type Stats struct {
	Compared  int64 // cases whose results were compared
	Discarded int64 // cases that left the dialect, or would have met a known fault
	TimedOut  int64 // cases that ran too long to check

	Sampled int64              // compared cases for which the next two were counted
	Passes  map[string]int64   // by pass: the cases in which it rewrote something
	Rules   map[string][]int64 // by grammar and rule number: how often it was selected
}

// Cases returns how many cases were generated.
func (s *Stats) Cases() int64 { return s.Compared + s.Discarded + s.TimedOut }

func (s *Stats) count(state status) {
	switch state {
	case compared:
		s.Compared++
	case discarded:
		s.Discarded++
	case timedOut:
		s.TimedOut++
	}
}

// targets returns the back ends whose grammars Stats.Rules may count.
func targets() []*lower.Target { return []*lower.Target{interp.Target(), amd64.Target()} }

func (s *Stats) prepare() {
	if s.Passes == nil {
		s.Passes, s.Rules = map[string]int64{}, map[string][]int64{}
	}
}

func (s *Stats) rules(grammar string, n int) []int64 {
	if s.Rules[grammar] == nil {
		s.Rules[grammar] = make([]int64, n)
	}
	return s.Rules[grammar]
}

// countFired counts the passes and rules that engines have used to compile p.
func (s *Stats) countFired(p *engines.Program, list []engines.Engine) {
	s.prepare()
	s.Sampled++
	rewrites, _ := p.Rewrites() // an error has been reported as a crash
	fired := map[string]int64{}
	for i, n := range rewrites {
		fired[p.Passes[i].Name] |= int64(min(n, 1))
	}
	for name, did := range fired {
		s.Passes[name] += did
	}
	for _, e := range list {
		var target *lower.Target
		switch e.(type) {
		case interp.Engine:
			target = interp.Target()
		case jit.Engine, aot.Engine:
			target = amd64.Target()
		default:
			continue
		}
		counts := s.rules(target.Name, len(target.Text))
		_, _ = lower.Lower(p, target, func(tree *lower.Node) { // as it has just done without error
			target.Cover(tree, func(rule int, _ *lower.Node) { counts[rule]++ })
		})
	}
}

func (s *Stats) add(other *Stats) {
	s.prepare()
	s.Compared += other.Compared
	s.Discarded += other.Discarded
	s.TimedOut += other.TimedOut
	s.Sampled += other.Sampled
	for name, n := range other.Passes {
		s.Passes[name] += n
	}
	for grammar, counts := range other.Rules {
		sums := s.rules(grammar, len(counts))
		for rule, n := range counts {
			sums[rule] += n
		}
	}
}
