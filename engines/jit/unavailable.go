//go:build !linux || !amd64

package jit

import (
	"fmt"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/amd64"
)

func compile(*engines.Program, amd64.Level) (engines.Executable, error) {
	return nil, fmt.Errorf("engine jit is %w", engines.ErrUnavailable)
}
