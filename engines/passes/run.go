package passes

import (
	"fmt"
	"sync"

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
	var failure error
	var results sync.Mutex
	for start, end := 0, 0; start < len(list) && failure == nil; start = end {
		for end++; end < len(list) && list[start].local && list[end].local; {
			end++
		}
		run := func(part *ir.Program) {
			for i := start; i < end; i++ {
				n, err := runOne(part, list[i], verify)
				results.Lock()
				if rewrites[i] += n; err != nil {
					failure, i = &Error{list[i].Name, err}, end
				}
				results.Unlock()
			}
		}
		if end-start > 1 && p.Size >= minPieces*pieceSize {
			runInPieces(p, run)
		} else {
			run(p)
		}
	}
	if failure != nil {
		return nil, failure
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
