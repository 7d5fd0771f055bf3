package workloads

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bfbench/bfbench/corpus"
)

// maxScale keeps the largest input and output within a few gigabytes.
const maxScale = 100

// Write saves the named workloads, or all of them, in dir: the small cases if
// scale is 0, and otherwise the heavy ones.
func Write(dir string, scale float64, names ...string) error {
	if !(scale >= 0 && scale <= maxScale) {
		return fmt.Errorf("the scale is a number from 0 to %d", maxScale)
	}
	var known []string
	for _, w := range All() {
		known = append(known, w.Name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("unknown workload %q; there are %s", name, strings.Join(known, ", "))
		}
	}
	for _, w := range All() {
		if len(names) > 0 && !slices.Contains(names, w.Name) {
			continue
		}
		if err := corpus.Save(dir, w.Name, w.Case(scale)); err != nil {
			return err
		}
	}
	return nil
}
