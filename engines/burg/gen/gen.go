// Package gen writes BURS tables as Go or C source.
package gen

import (
	"os"

	"github.com/bfbench/bfbench/engines/burg"
)

// Options control the generated source. Each field is one option of the burg command.
type Options struct {
	Lang      string // "c" (the default) or "go" (--lang)
	Package   string // the Go package; default "main" (--package)
	Prefix    string // of generated names; default "burm" (-p)
	Internals bool   // add the diagnostic tables (-I)
	Triangle  bool   // add triangle trimming (-t)
}

// File returns the source that the burg command generates for a grammar file.
// Comparing it with the checked-in file tests that the latter is not stale.
func File(path string, options Options) ([]byte, error) {
	src, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	g, err := burg.Parse(path, src)
	if err != nil {
		return nil, err
	}
	t, err := burg.Build(g, burg.Options{Triangle: options.Triangle})
	if err != nil {
		return nil, err
	}
	return goSource(t, options)
}
