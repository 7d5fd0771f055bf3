package engines

import "unsafe"

// Span is the part of a tape that an interpreter has in memory. It grows both
// ways, by doubling, until the cells asked for span more than a limit.
type Span[C Cell] struct {
	Cells []C
	First int // the number of Cells[0]

	low, high int // the cells that may be used, from low up to but without high
	margin    int
	limit     int
}

// NewSpan returns the cells of start (nil is blank) and its head. Beyond every
// cell that may be used lie margin more.
func NewSpan[C Cell](d Dialect, start *Tape, margin int) (*Span[C], int) {
	if start == nil {
		start = &Tape{}
	}
	s := &Span[C]{margin: margin}
	s.low, s.high = start.Extent()
	s.limit = int(d.TapeBytes())/(d.Bits()/8) + 4*margin + 4*spanStep
	s.allocate()
	for i, c := range start.Cells {
		s.Cells[start.First+i-s.First] = C(c)
	}
	return s, start.Head
}

// spanStep is how many cells at a time a Span makes usable.
const spanStep = 128

// spanLeap is the most bytes that a long Span takes at once, rather than go on
// doubling and hold several copies. The pages that it never touches are free.
const spanLeap = 1 << 30

// Bounds returns the numbers of the first usable cell and of the one after the last.
func (s *Span[C]) Bounds() (low, high int) { return s.low, s.high }

// Reach makes cell n usable, unless that would pass the limit. It may move Cells.
func (s *Span[C]) Reach(n int) bool {
	low, high := s.low, s.high
	if n < low {
		low = n - spanStep
	} else if n >= high {
		high = n + spanStep
	}
	if high-low > s.limit {
		return false
	}
	s.low, s.high = low, high
	if low-s.margin < s.First || high+s.margin > s.First+len(s.Cells) {
		s.allocate()
	}
	return true
}

func (s *Span[C]) allocate() {
	used := s.high - s.low
	more := used + spanStep
	if used > s.limit/16 && s.limit < spanLeap/int(unsafe.Sizeof(C(0))) {
		more = s.limit
	}
	room := max(0, min(more, s.limit-used)) + s.margin
	first, end := s.low-room, s.high+room
	if old := s.Cells; old != nil { // grow only at the end that is full
		if s.low-s.margin >= s.First {
			first = s.First
		}
		if s.high+s.margin <= s.First+len(old) {
			end = s.First + len(old)
		}
	}
	cells := make([]C, end-first)
	if s.Cells != nil {
		touched, at := s.touched()
		copy(cells[at-first:], touched)
	}
	s.Cells, s.First = cells, first
}

// touched returns the cells that may not be zero, and the number of the first.
func (s *Span[C]) touched() (cells []C, first int) {
	first = max(s.First, s.low-s.margin)
	return s.Cells[first-s.First : min(len(s.Cells), s.high+s.margin-s.First)], first
}

// Tape copies the span.
func (s *Span[C]) Tape(head int) *Tape {
	cells, first := s.touched()
	return NewTape(cells, first, head)
}
