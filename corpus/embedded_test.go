package corpus

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/naive"
)

func TestEmbeddedMatchesFolder(t *testing.T) {
	t.Chdir("..")
	base := engines.Dialect{Memory: 1 << 24}
	want, err := Load(base, "corpus")
	if err != nil {
		t.Fatal(err)
	}
	for i := range want {
		want[i].Embedded = true
	}
	got, err := Embedded(base)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// Every built-in case states the flags that its output depends on, so it holds
// whatever dialect the command line asks for.
func TestEmbeddedOnTheReferenceEngine(t *testing.T) {
	checked := map[string]bool{}
	for _, base := range []engines.Dialect{{}, {Cell: 16, EOF: engines.EOFZero}, {Cell: 64, EOF: engines.EOFMinusOne}} {
		cases, err := Embedded(base)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range cases {
			if name := c.Name + " " + c.Dialect.String(); !checked[name] {
				checked[name] = true
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					checkOnReference(t, c)
				})
			}
		}
	}
}

func checkOnReference(t *testing.T, c Case) {
	const maxCommands = 150_000_000
	if !c.HasOutput {
		t.Fatal("no expected output")
	}
	if strings.HasPrefix(c.Name, "work/") {
		if testing.Short() {
			t.Skip("a workload")
		}
		c.Dialect.Tape = 30_000
	}
	p, err := engines.Parse(c.Path, c.Source, engines.Config{Dialect: c.Dialect})
	if err != nil {
		t.Fatal(err)
	}
	var output bytes.Buffer
	job := engines.Job{In: bytes.NewReader(c.Input), Out: &output}
	result, err := engines.Run(t.Context(), naive.Engine{MaxSteps: maxCommands}, p, job)
	if err != nil || result.Outcome != engines.Halted {
		t.Fatalf("outcome %v, error %v", result.Outcome, err)
	}
	if !bytes.Equal(output.Bytes(), c.Output) {
		t.Errorf("output %.200q, want %.200q", output.Bytes(), c.Output)
	}
}
