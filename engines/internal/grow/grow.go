// Package grow extends slices by doubling. The built-in append adds only a
// quarter to a long slice, and so allocates five times its final size.
package grow

import "slices"

// Room returns s with room for n more elements.
func Room[T any](s []T, n int) []T {
	if cap(s)-len(s) >= n {
		return s
	}
	return slices.Grow(s, max(n, len(s)))
}

// Append returns s with item at its end.
func Append[T any](s []T, item T) []T { return append(Room(s, 1), item) }
