package ir

import (
	"errors"
	"fmt"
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
	for i, c := range source {
		switch {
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
