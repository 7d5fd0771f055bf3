package engines_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/bfbench/bfbench/engines"
)

// textual is an engine that steps through the source. It could as well start
// from the optimised p.IR().
type textual struct {
	program *engines.Program
	partner map[int]int // of each bracket
}

func (textual) Name() string { return "textual" }
func (textual) Size() int    { return 0 }
func (textual) Close() error { return nil }

func (textual) Compile(p *engines.Program) (engines.Executable, error) {
	if p.Dialect.Bits() != 8 || p.Dialect.Tape != 0 {
		return nil, errors.New("textual has 8-bit cells and no strict tape")
	}
	e := textual{p, map[int]int{}}
	var open []int
	for i, command := range p.Source {
		switch last := len(open) - 1; command {
		case '[':
			open = append(open, i)
		case ']': // Parse has matched the brackets
			e.partner[i], e.partner[open[last]], open = open[last], i, open[:last]
		}
	}
	return e, nil
}

func (e textual) Run(ctx context.Context, job engines.Job) (engines.Result, error) {
	port := engines.NewPort(ctx, job) // buffers, flushes, and counts the input consumed
	tape, head := map[int]uint8{}, 0
	for i, ok := 0, true; i < len(e.program.Source); i++ {
		switch command := e.program.Source[i]; command {
		case '+':
			tape[head]++
		case '-':
			tape[head]--
		case '>':
			head++
		case '<':
			head--
		case '.':
			ok = port.Put(tape[head])
		case ',':
			tape[head], ok = engines.Get(port, tape[head], e.program.Dialect.EOF)
		case '[', ']':
			if (tape[head] == 0) == (command == '[') {
				i, ok = e.partner[i], ctx.Err() == nil
			}
		}
		if !ok {
			return port.Finish(engines.Result{Outcome: engines.TimedOut})
		}
	}
	return port.Finish(engines.Result{})
}

// An engine of your own goes wherever a built-in one does.
func Example_ownEngine() {
	p, err := engines.Parse("reverse.b", []byte(">,[>,]<[.<]"), engines.Config{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := engines.Run(context.Background(), textual{}, p, engines.Job{In: strings.NewReader("stressed"), Out: os.Stdout})
	fmt.Println("", result.Outcome, result.Consumed, err)
	// Output: desserts halted 8 <nil>
}
