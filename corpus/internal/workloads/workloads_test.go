package workloads

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/bfbench/bfbench/corpus"
	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/naive"
)

func written(t *testing.T, scale float64, names ...string) []corpus.Case {
	t.Helper()
	dir := t.TempDir()
	if err := Write(dir, scale, names...); err != nil {
		t.Fatal(err)
	}
	cases, err := corpus.Load(engines.Dialect{}, dir)
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

func TestCorpusIsNotStale(t *testing.T) {
	committed, err := corpus.Load(engines.Dialect{}, "../../work")
	if err != nil {
		t.Fatal(err)
	}
	ignore := cmpopts.IgnoreFields(corpus.Case{}, "Path", "InputPath")
	if !cmp.Equal(written(t, 0), committed, ignore, cmp.Comparer(bytes.Equal)) {
		t.Error("corpus/work is stale: run go generate ./corpus, and delete any workload that is gone")
	}
}

func TestScale(t *testing.T) {
	cases := written(t, 0.025, "count")
	if len(cases) != 1 || !bytes.HasSuffix(cases[0].Output, []byte("\n35000\n")) {
		t.Fatalf("want one case that counts to 35000, got %d cases", len(cases))
	}
	c := cases[0]
	p, err := engines.Parse(c.Path, c.Source, engines.Config{Dialect: c.Dialect})
	if err != nil {
		t.Fatal(err)
	}
	var output bytes.Buffer
	if _, err := engines.Run(t.Context(), naive.Engine{}, p, engines.Job{In: bytes.NewReader(c.Input), Out: &output}); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(output.Bytes(), c.Output) {
		t.Error("the program's output is not the expected one")
	}
}

func TestWriteErrors(t *testing.T) {
	for _, scale := range []float64{-1, maxScale + 1, math.NaN()} {
		if err := Write(t.TempDir(), scale); err == nil {
			t.Errorf("scale %v was accepted", scale)
		}
	}
	if err := Write(t.TempDir(), 0, "sort"); err == nil || !strings.Contains(err.Error(), "insertion-sort") {
		t.Errorf("error %v does not list the workloads", err)
	}
}

func TestTerse(t *testing.T) {
	if got, want := terse("\n((+)2>)2  # note\n(])3"), "++>++> note\n]]]\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
