package fuzz

import (
	"slices"
	"testing"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/catalog"
	"github.com/bfbench/bfbench/fuzz/generate"
)

// BenchmarkCampaign generates cases and checks them on naive, interp and jit, as
// one worker of a campaign does.
func BenchmarkCampaign(b *testing.B) {
	c := Campaign{Engines: slices.DeleteFunc(catalog.Default(), func(e engines.Engine) bool { return e.Name() == "aot" })}
	if err := c.prepare(); err != nil {
		b.Fatal(err)
	}
	l := c.lanes()[0]
	if err := c.open(b.Context(), l); err != nil {
		b.Fatal(err)
	}
	defer collectSeldom()()
	b.ReportAllocs()
	b.ResetTimer()
	var stats Stats
	if _, failure, err := l.plan.Load().search(b.Context(), 1, batch{0, 1, uint64(b.N)}, &stats, func(uint64) {}); failure != nil || err != nil {
		b.Fatal(failure, err)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "cases/s")
	b.ReportMetric(100*float64(stats.Compared)/float64(b.N), "%compared")
}

func BenchmarkGenerate(b *testing.B) {
	g, commands := generate.New(generate.Everything()), 0
	b.ReportAllocs()
	for n := range uint64(b.N) {
		commands += len(g.Case(1, n).Source)
	}
	b.ReportMetric(float64(commands)/float64(b.N), "commands/case")
}
