package trace

import (
	"math"
	"math/bits"
)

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
