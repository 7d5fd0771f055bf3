// Package trace runs a program straight from its text, and records what it uses
// of the language. It shares no parser or pass with the engines.
//
// It does what the reference engine cannot: run a program piece by piece and
// take a piece back, prove that a loop never ends, and leap over the trips of a
// simple loop, so that programs of 2^64 steps still have a known result.
package trace

import (
	"math"
	"math/bits"
	"slices"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/ir"
)

// Machine is a run in progress.
type Machine struct {
	state
	Input  []byte
	Output []byte
	// Supply, unless nil, may give one more byte when Input runs out.
	Supply func() (byte, bool)
	// Leap does the later trips of a simple loop at once. Their wraps and tests
	// are then left out of the traits.
	Leap bool
	// Log, unless nil, records which command did what.
	Log *Log

	dialect engines.Dialect
	width   ir.Width
	tape    *engines.Span[uint64]
	ops     []op
	open    []openLoop
	journal []write // since Mark
	marked  bool
	mark    state
	input   int // bytes at the mark
}

// state is the part of a machine that Mark copies.
type state struct {
	Usage
	Head  int
	Steps int64  // commands executed, up to math.MaxInt64/2
	Pos   ir.Pos // of the command that left the strict tape, or the loop that never ends
	last  byte   // command so far
	run   int    // how often it has been repeated
}

type write struct {
	cell int
	old  uint64
}

// Log ties a run to positions in its source.
type Log struct {
	Heads     map[int]int // where the head was when each executed command first ran
	ReadBy    []int       // for each byte of input consumed
	WrittenBy []int       // for each byte of output
}

// New returns a machine at the start of a run.
func New(d engines.Dialect, input []byte) *Machine {
	m := &Machine{Input: input, dialect: d, width: ir.Width(d.Bits())}
	m.tape, _ = engines.NewSpan[uint64](engines.Dialect{Cell: 64}, nil, 0)
	return m
}

// Cell returns the value of cell n.
func (m *Machine) Cell(n int) uint64 {
	if i := n - m.tape.First; i >= 0 && i < len(m.tape.Cells) {
		return m.tape.Cells[i]
	}
	return 0
}

// Tape returns a copy of the tape.
func (m *Machine) Tape() *engines.Tape { return m.tape.Tape(m.Head) }

// Mark sets the point that Rollback returns to.
func (m *Machine) Mark() {
	m.marked, m.mark, m.input, m.journal = true, m.state, len(m.Input), m.journal[:0]
}

// Rollback undoes all that has happened since Mark, except to Log.
func (m *Machine) Rollback() {
	for _, w := range slices.Backward(m.journal) {
		m.tape.Cells[w.cell-m.tape.First] = w.old
	}
	m.state, m.journal = m.mark, m.journal[:0]
	m.Input, m.Output = m.Input[:m.input], m.Output[:m.Traits[Writes]]
}

// Run executes code, whose brackets must match, as the next piece of the
// program. It gives up, as TimedOut, after about work runs of commands.
func (m *Machine) Run(code []byte, work int) engines.Outcome {
	m.compile(code)
	var watch cycleWatch
	for pc := 0; pc < len(m.ops); pc++ {
		o := &m.ops[pc]
		if work--; m.Log != nil {
			m.log(o)
		}
		if o.command == '>' || o.command == '<' {
			if !m.move(int(o.n) * (int(o.command) - '=')) {
				return engines.OutOfMemory
			}
			m.Steps += int64(o.n)
			continue
		}
		if m.Steps++; m.dialect.Tape > 0 && (m.Head < 0 || m.Head >= m.dialect.Tape) {
			m.Pos = ir.Pos(o.pos)
			return engines.OffTape
		}
		value := m.tape.Cells[m.Head-m.tape.First]
		switch o.command {
		case '+', '-':
			m.add(value, o)
		case '.':
			m.print(value, o)
		case ',':
			m.read(o)
		case '[':
			if !m.enters(value, o) {
				pc = int(o.n)
			}
		case ']':
			if !m.test(value) {
				continue
			}
			simple := EmptyLoops <= o.shape && o.shape <= SteppedLoops
			if simple && m.Leap && m.leap(m.ops[o.n+1:pc]) {
				continue
			}
			if simple && m.Leap || watch.repeats(m, pc) {
				m.Pos = ir.Pos(m.ops[o.n].pos)
				return engines.NeverEnds
			}
			if pc = int(o.n); work < 0 {
				return engines.TimedOut
			}
		}
	}
	return engines.Halted
}

func (m *Machine) move(n int) bool {
	m.Head += n
	if -m.Traits[Left] <= m.Head && m.Head <= m.Traits[Right] {
		return true
	}
	m.raise(Left, -m.Head)
	m.raise(Right, m.Head)
	span := int64(m.Traits[Left]+m.Traits[Right]) * int64(m.width.Bytes())
	return (m.dialect.Tape > 0 || span < m.dialect.TapeBytes()) && m.tape.Reach(m.Head)
}

func (m *Machine) store(cell int, value uint64) {
	at := &m.tape.Cells[cell-m.tape.First]
	if m.marked {
		m.journal = append(m.journal, write{cell, *at})
	}
	*at = value & m.width.Max()
}

func (m *Machine) add(value uint64, o *op) {
	n := uint64(o.n)
	if m.Steps += int64(o.n) - 1; o.command == '-' {
		if m.store(m.Head, value-n); n > value {
			m.Traits[Underflows]++
		}
	} else if m.store(m.Head, value+n); n > m.width.Max()-value {
		m.Traits[Overflows]++
	}
}

func (m *Machine) print(value uint64, o *op) {
	m.Output = append(m.Output, byte(value))
	m.Out.Add(byte(value))
	if m.Traits[Writes]++; value > 255 {
		m.Traits[WideWrites]++
	}
	if m.Log != nil {
		m.Log.WrittenBy = append(m.Log.WrittenBy, int(o.pos))
	}
}

func (m *Machine) read(o *op) {
	if m.Traits[Reads] == len(m.Input) && m.Supply != nil && m.Traits[EOFReads] == 0 {
		if b, ok := m.Supply(); ok {
			m.Input = append(m.Input, b)
		}
	}
	if m.Traits[Reads] == len(m.Input) {
		switch m.Traits[EOFReads]++; m.dialect.EOF {
		case engines.EOFZero:
			m.store(m.Head, 0)
		case engines.EOFMinusOne:
			m.store(m.Head, math.MaxUint64)
		}
		return
	}
	b := m.Input[m.Traits[Reads]]
	m.store(m.Head, uint64(b))
	m.In.Add(b)
	if m.Traits[Reads]++; m.Log != nil {
		m.Log.ReadBy = append(m.Log.ReadBy, int(o.pos))
	}
}

func (m *Machine) test(value uint64) bool {
	if m.width.Signed(value) < 0 {
		m.Traits[HighTests]++
	}
	return value != 0
}

func (m *Machine) enters(value uint64, o *op) bool {
	if m.test(value) {
		m.Traits[o.shape]++
		return true
	}
	m.raise(SkippedLeft, -m.Head-int(o.lowest))
	if m.Traits[SkippedLoops]++; o.shape == NestedLoops {
		m.Traits[SkippedNests]++
	}
	return false
}

// leap finishes a simple loop that has had one trip, unless it never ends.
func (m *Machine) leap(body []op) bool {
	var step uint64
	length := eachAdd(body, func(offset int, amount uint64) {
		if offset == 0 {
			step += amount
		}
	})
	trips, ends := m.tripsToZero(m.Cell(m.Head), step)
	if !ends {
		return false
	}
	eachAdd(body, func(offset int, amount uint64) { m.store(m.Head+offset, m.Cell(m.Head+offset)+trips*amount) })
	const most = math.MaxInt64 / 2
	if over, steps := bits.Mul64(trips, length+1); over != 0 || steps > most {
		m.Steps = most
	} else {
		m.Steps = min(min(m.Steps, most)+int64(steps), most)
	}
	return true
}

// tripsToZero finds how often step must be added to value, one bit at a time,
// so as not to depend on the arithmetic that the passes use.
func (m *Machine) tripsToZero(value, step uint64) (trips uint64, ends bool) {
	left := -value
	if m.width.Signed(step) < 0 { // the same count, and sooner for small values
		left, step = value, -step
	}
	for bit := uint64(1); left&m.width.Max() != 0 && step&m.width.Max() != 0; bit, step = bit<<1, step<<1 {
		if left&(step&-step) != 0 {
			left, trips = left-step, trips|bit
		}
	}
	return trips, left&m.width.Max() == 0
}

// eachAdd visits the adds of a simple loop's body, and returns its length in commands.
func eachAdd(body []op, visit func(offset int, amount uint64)) (length uint64) {
	offset := 0
	for _, o := range body {
		if length += uint64(o.n); o.command == '>' || o.command == '<' {
			offset += int(o.n) * (int(o.command) - '=')
		} else {
			visit(offset, uint64(int64(o.n)*(','-int64(o.command))))
		}
	}
	return length
}

func (m *Machine) log(o *op) {
	if m.Log.Heads == nil {
		m.Log.Heads = map[int]int{}
	}
	pos, head := int(o.pos), m.Head
	if _, seen := m.Log.Heads[pos]; seen {
		return
	}
	m.Log.Heads[pos] = head
	for i := 1; i < int(o.n) && Opposite(o.command) != 0; i++ {
		if o.command == '>' || o.command == '<' {
			head += int(o.command) - '='
		}
		m.Log.Heads[pos+i] = head
	}
}

// cycleWatch finds a run that comes back to a state with no I/O in between, by
// Brent's method: it keeps the state at each trip whose number is a power of two.
type cycleWatch struct {
	trips int
	at    cyclePoint
	cells []uint64
}

type cyclePoint struct {
	pc, head, left, reads, writes int
	value                         uint64
}

func (w *cycleWatch) repeats(m *Machine, pc int) bool {
	const first = 64
	if w.trips++; w.trips < first {
		return false
	}
	at := cyclePoint{pc, m.Head, m.Traits[Left], m.Traits[Reads] + m.Traits[EOFReads], m.Traits[Writes], m.Cell(m.Head)}
	cells := m.tape.Cells[-m.Traits[Left]-m.tape.First : m.Traits[Right]+1-m.tape.First]
	if at == w.at && slices.Equal(cells, w.cells) {
		return true
	}
	if w.trips&(w.trips-1) == 0 {
		w.at, w.cells = at, append(w.cells[:0], cells...)
	}
	return false
}
