package lower_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/amd64"
	"github.com/bfbench/bfbench/engines/burg/gen"
	"github.com/bfbench/bfbench/engines/interp"
	"github.com/bfbench/bfbench/engines/ir"
	"github.com/bfbench/bfbench/engines/jit"
	"github.com/bfbench/bfbench/engines/lower"
	"github.com/bfbench/bfbench/engines/naive"
	"github.com/bfbench/bfbench/engines/passes"
)

// TestEveryRuleMeansItsPattern runs random IR on boundary and random operands
// until every rule of both grammars has been used many times at every width,
// and compares each run with plain evaluation.
func TestEveryRuleMeansItsPattern(t *testing.T) {
	const enough, limit = 3, 20_000
	for _, width := range []int{8, 16, 32, 64} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			t.Parallel()
			uses := map[string]int{}
			targets := []*lower.Target{amd64.Target(), interp.Target()}
			var rare []string
			for seed := range uint64(limit) {
				p, job := randomCase(t, seed, width)
				compare(t, p, job)
				rare = rare[:0]
				for _, target := range targets {
					_, _ = lower.Lower(p, target, func(tree *lower.Node) {
						target.Cover(tree, func(rule int, _ *lower.Node) { uses[target.Name+target.Text[rule]]++ })
					})
					for _, text := range target.Text {
						if text != "" && uses[target.Name+text] < enough && reachable(text, width) {
							rare = append(rare, target.Name+" "+text)
						}
					}
				}
				if len(rare) == 0 && seed >= 500 {
					return
				}
			}
			t.Errorf("hardly ever selected:\n%s", strings.Join(rare, "\n"))
		})
	}
}

// reachable leaves out the call of a deferred loop, which package jit tests, and
// what needs a literal too wide for an immediate.
func reachable(rule string, width int) bool {
	return !strings.Contains(rule, "Call") && (width >= 32 || !strings.Contains(rule, "Wide") && rule != "goal: val")
}

func randomCase(t *testing.T, seed uint64, width int) (*engines.Program, engines.Job) {
	r := writer{Rand: rand.New(rand.NewPCG(seed, uint64(width))), w: ir.Width(width)}
	start := &engines.Tape{Cells: make([]uint64, cells)}
	for i := range start.Cells {
		start.Cells[i] = r.number()
	}
	write := passes.Pass{Name: "random", Run: func(p *ir.Program) int {
		r.program = p
		p.Body = r.block(0, 2)
		return 1
	}}
	dialect := engines.Dialect{Cell: width, EOF: engines.EOF(r.IntN(3)), Tape: 1 << 14}
	p, err := engines.Parse("random", []byte("  "), engines.Config{Dialect: dialect, Passes: []passes.Pass{write}, Verify: true, UsedTape: true})
	if err != nil {
		t.Fatal(err)
	}
	return p, engines.Job{Start: start, KeepTape: true}
}

func compare(t *testing.T, p *engines.Program, job engines.Job) {
	t.Helper()
	others := []engines.Engine{interp.Engine{}}
	for _, level := range amd64.Levels() {
		others = append(others, jit.Engine{Vector: level})
	}
	observe := func(e engines.Engine) (string, error) {
		var out bytes.Buffer
		job.In, job.Out = strings.NewReader("\xff\x80"), &out
		result, err := engines.Run(t.Context(), e, p, job)
		if result.Outcome != engines.Halted {
			result.Tape = nil
		}
		return fmt.Sprintf("%v %d %d %q %v", result.Outcome, result.Pos, result.Consumed, &out, result.Tape), err
	}
	want, err := observe(naive.Engine{})
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range others {
		if got, err := observe(e); !errors.Is(err, engines.ErrUnavailable) && (err != nil || got != want) {
			code, _ := p.IR()
			t.Fatalf("%s %+v on %v: %v\n%v\ngot  %.300s\nwant %.300s", e.Name(), e, job.Start.Cells, err, code, got, want)
		}
	}
}

func TestTablesAreCurrent(t *testing.T) {
	for pkg, grammar := range map[string]string{"amd64": "amd64.gr", "interp": "bytecode.gr"} {
		want, err := gen.File("../"+pkg+"/"+grammar, gen.Options{Lang: "go", Package: pkg, Internals: true, Triangle: true})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := os.ReadFile("../" + pkg + "/tables.go"); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s/tables.go is stale (%v); run go generate ./engines/...", pkg, err)
		}
	}
}

func TestGrammarsNumberTheOperatorsAlike(t *testing.T) {
	for _, target := range []*lower.Target{amd64.Target(), interp.Target()} {
		declared := strings.Join(strings.Fields(target.Grammar), " ")
		for op := lower.Const; op <= lower.End; op++ {
			if !strings.Contains(declared, fmt.Sprintf(" %v=%d ", op, op)) && (op != lower.Reg || target.Registers > 0) {
				t.Errorf("the %s grammar does not declare %v=%d", target.Name, op, op)
			}
		}
	}
}
