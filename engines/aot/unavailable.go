//go:build !linux || !amd64

package aot

import (
	"fmt"

	"github.com/bfbench/bfbench/engines"
)

func (Engine) load(*engines.Program) (engines.Executable, error) {
	return nil, fmt.Errorf("engine aot is %w", engines.ErrUnavailable)
}
