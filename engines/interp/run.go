package interp

import (
	"unsafe"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/ir"
)

func at[C engines.Cell](p unsafe.Pointer, offset int32) *C { return (*C)(unsafe.Add(p, offset)) }

func (s *step[C]) term(p unsafe.Pointer) C { return *(*C)(unsafe.Add(p, s.src))*s.coef + s.add }

func (s *step[C]) k(p unsafe.Pointer) {
	cell := (*C)(unsafe.Add(p, s.dst))
	*cell = *cell&s.keep + s.add
}

func (s *step[C]) t(p unsafe.Pointer) {
	cell := (*C)(unsafe.Add(p, s.dst))
	*cell = *cell&s.keep + (*(*C)(unsafe.Add(p, s.src))*s.coef + s.add)
}

// run interprets the code and returns the last pointer. It does the rare
// instructions, and the rare cases of others, which leaves dispatch free of calls.
func (m *machine[C]) run(pointer int) int {
	in, acc, ok := &m.code[0], C(0), true
	for ok {
		var moved bool
		in, pointer, acc, moved = m.dispatch(in, pointer, acc)
		if moved {
			if pointer, ok = m.reach(pointer); ok {
				in = m.afterMove(in, pointer)
			}
			continue
		}
		s, p := &in.steps[0], unsafe.Add(m.base, pointer)
		switch in.op {
		case opHalt:
			return pointer
		case opInto:
			n, _ := ir.Width(m.dialect.Bits()).Into(m.slots[in.test], uint64(acc))
			acc = C(n)
		case opInput:
			acc, ok = engines.Get(m.port, acc, engines.EOFKeep)
		case opRead:
			*at[C](p, s.dst), ok = engines.Get(m.port, s.term(p), engines.EOFKeep)
		case opPut:
			ok = m.port.Put(byte(acc*s.keep + s.term(p)))
		case opScan:
			pointer, ok = m.scan(pointer, in)
		case opCheck:
			ok = m.stop(engines.OffTape, in.jump)
		case opHang:
			ok = m.stop(engines.NeverEnds, in.jump)
		}
		in = in.next()
	}
	if m.result.Outcome == engines.Halted { // so the port has stopped the run
		m.result.Outcome = engines.TimedOut
	}
	return pointer
}

func (in *instr[C]) next() *instr[C] {
	return (*instr[C])(unsafe.Add(unsafe.Pointer(in), unsafe.Sizeof(*in)))
}

// afterMove returns the instruction that follows in, which has moved the pointer.
func (m *machine[C]) afterMove(in *instr[C], pointer int) *instr[C] {
	if in.op == opJump || in.op != opMove && (*at[C](unsafe.Add(m.base, pointer), in.test) == 0) == in.zero {
		return (*instr[C])(unsafe.Add(unsafe.Pointer(in), in.jump))
	}
	return in.next()
}

// dispatch runs until it comes to an instruction that needs run's help, or has
// moved the pointer off the usable tape and not yet made the test after that.
func (m *machine[C]) dispatch(in *instr[C], pointer int, acc C) (_ *instr[C], _ int, _ C, moved bool) {
	base := m.base
	for {
		p := unsafe.Add(base, pointer)
		switch in.op {
		case opK:
			in.steps[0].k(p)
		case opT:
			in.steps[0].t(p)
		case opKK:
			in.steps[0].k(p)
			in.steps[1].k(p)
		case opTK:
			in.steps[0].t(p)
			in.steps[1].k(p)
		case opTT:
			in.steps[0].t(p)
			in.steps[1].t(p)
		case opTTK:
			in.steps[0].t(p)
			in.steps[1].t(p)
			in.steps[2].k(p)
		case opBranch:
			goto branch
		case opKBranch:
			in.steps[0].k(p)
			goto branch
		case opKKBranch:
			in.steps[0].k(p)
			in.steps[1].k(p)
			goto branch
		case opTKBranch:
			in.steps[0].t(p)
			in.steps[1].k(p)
			goto branch
		case opKLoop:
			for more := true; more; more = *(*C)(unsafe.Add(p, in.test)) != 0 {
				in.steps[0].k(p)
				if pointer += in.move; uint64(pointer) >= m.span.Load() {
					return in, pointer, acc, true
				}
				p = unsafe.Add(base, pointer)
			}
		case opTLoop:
			for more := true; more; more = *(*C)(unsafe.Add(p, in.test)) != 0 {
				in.steps[0].t(p)
				if pointer += in.move; uint64(pointer) >= m.span.Load() {
					return in, pointer, acc, true
				}
				p = unsafe.Add(base, pointer)
			}
		case opTKLoop:
			for more := true; more; more = *(*C)(unsafe.Add(p, in.test)) != 0 {
				in.steps[0].t(p)
				in.steps[1].k(p)
				if pointer += in.move; uint64(pointer) >= m.span.Load() {
					return in, pointer, acc, true
				}
				p = unsafe.Add(base, pointer)
			}
		case opTTTLoop:
			for more := true; more; more = *(*C)(unsafe.Add(p, in.test)) != 0 {
				in.steps[0].t(p)
				in.steps[1].t(p)
				in.steps[2].t(p)
				if pointer += in.move; uint64(pointer) >= m.span.Load() {
					return in, pointer, acc, true
				}
				p = unsafe.Add(base, pointer)
			}
		case opLoad:
			acc = in.steps[0].term(p)
		case opLoadSlot:
			acc = C(*m.slot(in.test))
		case opAccTerm:
			acc = acc*in.steps[0].keep + in.steps[0].term(p)
		case opAdd:
			acc += C(*m.slot(in.test))
		case opMul:
			acc *= C(*m.slot(in.test))
		case opDiv:
			if acc != 0 {
				acc = C(*m.slot(in.test)) / acc
			}
		case opMin:
			acc = C(min(*m.slot(in.test), uint64(acc)))
		case opMinImm:
			acc = C(min(uint64(in.steps[0].term(p)), uint64(in.steps[0].keep)))
		case opNonZero:
			isZero := acc*in.steps[0].keep+in.steps[0].term(p) == 0
			if acc = 0; isZero == in.zero {
				acc = 1
			}
		case opStore:
			cell := (*C)(unsafe.Add(p, in.steps[0].dst))
			*cell = *cell&in.steps[0].keep + acc
		case opStoreSlot:
			*m.slot(in.test) = uint64(acc)
		case opAddSlot:
			s := &in.steps[0]
			*(*C)(unsafe.Add(p, s.dst)) += C(*m.slot(s.src))*s.coef + s.add
		case opRead:
			port := m.port
			if len(port.In) == 0 {
				return in, pointer, acc, false
			}
			*(*C)(unsafe.Add(p, in.steps[0].dst)), port.In = C(port.In[0]), port.In[1:]
		case opPut:
			port := m.port
			n := len(port.Out)
			if n+1 >= port.Limit {
				return in, pointer, acc, false
			}
			port.Out = port.Out[:n+1]
			port.Out[n] = byte(acc*in.steps[0].keep + in.steps[0].term(p))
		case opBranchOnAcc:
			if (acc == 0) == in.zero {
				in = (*instr[C])(unsafe.Add(unsafe.Pointer(in), in.jump))
				continue
			}
		case opJump:
			if pointer += in.move; uint64(pointer) >= m.span.Load() {
				return in, pointer, acc, true
			}
			in = (*instr[C])(unsafe.Add(unsafe.Pointer(in), in.jump))
			continue
		case opMove:
			if pointer += in.move; uint64(pointer) >= m.span.Load() {
				return in, pointer, acc, true
			}
		case opScan:
			for probes := 0; *(*C)(unsafe.Add(p, in.test)) != in.steps[0].add; probes++ {
				if probes == scanProbes || uint64(pointer+in.move) >= m.span.Load() {
					return in, pointer, acc, false
				}
				pointer += in.move
				p = unsafe.Add(base, pointer)
			}
		case opSave:
			*m.slot(in.test) = uint64(pointer + m.low*int(unsafe.Sizeof(acc)))
		case opRestore:
			pointer = int(*m.slot(in.test)) - m.low*int(unsafe.Sizeof(acc))
		case opCheck:
			if uint(m.low+(pointer+in.move)/int(unsafe.Sizeof(acc))) >= uint(m.dialect.Tape) {
				return in, pointer, acc, false
			}
		default:
			return in, pointer, acc, false
		}
		in = in.next()
		continue

	branch:
		if pointer += in.move; uint64(pointer) >= m.span.Load() {
			return in, pointer, acc, true
		}
		if (*(*C)(unsafe.Add(base, pointer+int(in.test))) == 0) == in.zero {
			in = (*instr[C])(unsafe.Add(unsafe.Pointer(in), in.jump))
			continue
		}
		in = in.next()
	}
}
