package jit

import (
	"testing"

	"github.com/bfbench/bfbench/engines/ir"
)

// BeLazy makes every program defer its loops of up to longest bytes.
func BeLazy(t *testing.T, longest ir.Pos) {
	from, shortest, usual, misses := lazyFrom, shortestLazy, longestLazy, missesPerExtra
	lazyFrom, shortestLazy, longestLazy, missesPerExtra = 0, 0, longest, 3
	t.Cleanup(func() { lazyFrom, shortestLazy, longestLazy, missesPerExtra = from, shortest, usual, misses })
}
