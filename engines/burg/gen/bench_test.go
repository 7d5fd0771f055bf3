package gen_test

import (
	"flag"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/bfbench/bfbench/engines/burg/gen"
	"github.com/bfbench/bfbench/engines/burg/internal/fixture"
)

var peer = flag.String("peer", "", "a build of the C program, whose matcher BenchmarkLabel then times too")

func BenchmarkGenerate(b *testing.B) {
	for _, name := range []string{"stress_wide", "stress_deep"} {
		g := fixture.Grammar(b, name)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				source(b, g, gen.Options{})
			}
		})
	}
}

// BenchmarkLabel compiles generated matchers and has each time itself on the
// same 20,000 trees.
func BenchmarkLabel(b *testing.B) {
	for _, name := range []string{"stress_wide", "stress_deep", "costvec"} {
		b.Run(name, func(b *testing.B) {
			g := fixture.Grammar(b, name)
			input, nodes := encode(fixture.DerivedTrees(rand.New(rand.NewPCG(1, 2)), g, 20000, 5))
			time := func(title, exe string, args ...string) {
				b.Run(title, func(b *testing.B) {
					ns, err := strconv.ParseFloat(strings.TrimSpace(run(b, "", input, exe, args...)), 64)
					fixture.Check(b, err)
					b.ReportMetric(ns, "ns/op")
					b.ReportMetric(ns/float64(nodes), "ns/node")
				})
			}
			generic := gen.Options{Lang: "go", Internals: true}
			typed := generic
			typed.Node = "*node"
			exe := goDriver(b, [][]byte{source(b, g, typed), source(b, g, generic)})
			time("go", exe, "0", "time")
			time("go-generic", exe, "1", "time")
			time("c", cDriver(b, source(b, g, gen.Options{Internals: true}), "-O2", "-DNDEBUG"), "time")
			if *peer != "" {
				tables := run(b, "", string(fixture.Read(b, "grammars/"+name+".gr")), *peer, "-I")
				time("peer", cDriver(b, []byte(tables), "-O2", "-DNDEBUG", "-w"), "time")
			}
		})
	}
}
