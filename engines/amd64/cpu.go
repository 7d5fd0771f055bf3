package amd64

import "golang.org/x/sys/cpu"

// Levels returns the levels that this processor has, from the lowest up.
func Levels() []Level {
	switch {
	case cpu.X86.HasAVX512BW:
		return []Level{SSE2, AVX2, AVX512}
	case cpu.X86.HasAVX2:
		return []Level{SSE2, AVX2}
	}
	return []Level{SSE2}
}
