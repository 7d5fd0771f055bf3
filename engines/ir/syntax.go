package ir

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
)

// Limits on a source.
const (
	MaxSource = 256 << 20 // bytes
	MaxDepth  = 200_000   // nested loops
)

// ErrTooLong refuses a source of more than MaxSource bytes.
var ErrTooLong = errors.New("the source is longer than the limit of 256 MiB")

// SyntaxError is a source that cannot be parsed.
type SyntaxError struct {
	Source  []byte
	Pos     Pos
	Problem string
}

func (e *SyntaxError) Error() string {
	lines := Lines{Source: e.Source}
	return fmt.Sprintf("%s: %s\n%s", lines.Describe(e.Pos), e.Problem, Excerpt(e.Source, e.Pos))
}

// CheckSyntax reports an unmatched bracket or a source past the limits.
func CheckSyntax(source []byte) error {
	if len(source) > MaxSource {
		return ErrTooLong
	}
	var open []Pos
	for i := nextBracket(source, 0); i < len(source); i = nextBracket(source, i+1) {
		switch c := source[i]; {
		case c == '[' && len(open) == MaxDepth:
			return &SyntaxError{source, Pos(i), fmt.Sprintf("loops nest deeper than the limit of %d", MaxDepth)}
		case c == '[':
			open = append(open, Pos(i))
		case c == ']' && len(open) == 0:
			return &SyntaxError{source, Pos(i), "unmatched ']'"}
		case c == ']':
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return &SyntaxError{source, open[len(open)-1], "unmatched '['"}
	}
	return nil
}

// eachByte times a byte is a word of eight of them.
const eachByte = 0x0101010101010101

// nextBracket skips from i over bytes that are no brackets, eight at a time.
func nextBracket(source []byte, i int) int {
	for ; i+8 <= len(source); i += 8 {
		// This is zero for both brackets, and for two other bytes.
		x := binary.LittleEndian.Uint64(source[i:]) | 6*eachByte ^ ('['|6)*eachByte
		if zeros := (x - eachByte) &^ x & (0x80 * eachByte); zeros != 0 {
			return i + bits.TrailingZeros64(zeros)/8
		}
	}
	return i
}
