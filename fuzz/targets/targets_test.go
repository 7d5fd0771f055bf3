package targets_test

import (
	"math/rand/v2"
	"testing"

	"github.com/bfbench/bfbench/corpus"
	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/fuzz/targets"
)

// addScripts seeds f with scripts that between them reach every shape.
func addScripts(f *testing.F) {
	random := rand.NewChaCha8([32]byte{})
	f.Add([]byte{})
	for i := range 200 {
		script := make([]byte, 64+i)
		_, _ = random.Read(script) // it never fails
		f.Add(script)
	}
}

func run(f *testing.F, target func([]byte) error) {
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := target(data); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzEngines(f *testing.F) {
	addScripts(f)
	run(f, targets.Engines)
}

func FuzzPasses(f *testing.F) {
	addScripts(f)
	run(f, targets.Passes)
}

func FuzzSource(f *testing.F) {
	cases, err := corpus.Embedded(engines.Dialect{})
	if err != nil {
		f.Fatal(err)
	}
	for _, c := range cases {
		if len(c.Source) <= 400 {
			f.Add(c.Source)
		}
	}
	for _, source := range []string{"[", "]", "][", "[[]", "\xef\xbb\xbf+\r\n]", "é["} {
		f.Add([]byte(source))
	}
	run(f, targets.Source)
}
