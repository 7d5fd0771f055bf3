package passes

import (
	"fmt"

	"github.com/bfbench/bfbench/engines/ir"
)

// Error is a pass that panicked or broke an invariant of the IR.
type Error struct {
	Pass string
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("pass %s: %v", e.Pass, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// Run applies list to p and returns each pass's count of rewrites. With verify
// it checks p after every pass. Afterwards p is safe to read concurrently.
func Run(p *ir.Program, list []Pass, verify bool) ([]int, error) {
	rewrites := make([]int, len(list))
	for i, pass := range list {
		var err error
		if rewrites[i], err = runOne(p, pass, verify); err != nil {
			return nil, &Error{pass.Name, err}
		}
	}
	p.Body.Summary()
	return rewrites, nil
}

func runOne(p *ir.Program, pass Pass, verify bool) (rewrites int, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v", r)
		}
	}()
	if rewrites = pass.Run(p); verify {
		err = p.Verify()
	}
	return rewrites, err
}
