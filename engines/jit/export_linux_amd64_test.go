package jit

import (
	"testing"

	"github.com/bfbench/bfbench/engines/ir"
)

// BeLazy makes every program defer its loops of up to longest bytes.
func BeLazy(t *testing.T, longest ir.Pos) {
	from, shortest, usual := lazyFrom, shortestLazy, longestLazy
	lazyFrom, shortestLazy, longestLazy = 0, 0, longest
	t.Cleanup(func() { lazyFrom, shortestLazy, longestLazy = from, shortest, usual })
}
