package trace

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Trait is something that a run has more or less of.
type Trait uint8

// The traits. Those from EmptyLoops on count loops of a shape: the empty ones
// wherever they stand, and the others when they are entered.
const (
	Left         Trait = iota // cells that the head visits left of its start
	Right                     // and right of it
	Length                    // bytes of source
	Depth                     // of nested loops
	LoopLength                // commands in the longest loop
	MoveRun                   // longest run of > or of <, or sum of a stretch of both
	AddRun                    // likewise of + and -
	MixedRuns                 // neighbouring commands that cancel
	LeadingLoop               // 1 if the first command is [
	Reads                     // bytes read
	EOFReads                  // reads at the end of input
	Writes                    // bytes printed
	WideWrites                // values over 255 printed
	Overflows                 // wraps up to zero
	Underflows                // wraps down from zero
	HighTests                 // loop tests of a value with its top bit set
	SkippedLoops              // loops that are reached and not entered
	SkippedNests              // those of them with a loop inside
	SkippedLeft               // cells left of the start that the moves in those would reach
	EmptyLoops
	ClearLoops    // [-] and [+]
	MultiplyLoops // balanced, only adding, and counting down by one
	CountUpLoops  // the same, counting up by one
	SteppedLoops  // the same, with any other step
	Scans         // only moving
	Walks         // adding and moving on
	IOLoops       // reading or printing, with no loop inside
	NestedLoops
	NumTraits
)

var traitNames = [NumTraits]string{"left", "right", "length", "depth", "loop-length", "move-run", "add-run",
	"mixed-runs", "leading-loop", "reads", "eof-reads", "writes", "wide-writes", "overflows", "underflows",
	"high-tests", "skipped-loops", "skipped-nests", "skipped-left", "empty-loops", "clear-loops", "multiply-loops",
	"count-up-loops", "stepped-loops", "scans", "walks", "io-loops", "nested-loops"}

func (t Trait) String() string { return traitNames[t] }

// ParseTrait returns the trait with the given name.
func ParseTrait(name string) (Trait, error) {
	i := slices.Index(traitNames[:], strings.ToLower(name))
	if i < 0 {
		return 0, fmt.Errorf("unknown limit %q; choose from: %s", name, strings.Join(traitNames[:], ", "))
	}
	return Trait(i), nil
}

// ByteSet is a set of byte values.
type ByteSet [4]uint64

// Has reports whether b is in s.
func (s *ByteSet) Has(b byte) bool { return s[b/64]>>(b%64)&1 != 0 }

// Add puts b in s.
func (s *ByteSet) Add(b byte) { s[b/64] |= 1 << (b % 64) }

// Remove takes each of bytes out of s.
func (s *ByteSet) Remove(bytes ...byte) {
	for _, b := range bytes {
		s[b/64] &^= 1 << (b % 64)
	}
}

// Above returns the first member of s from b upwards, going round after 255.
func (s *ByteSet) Above(b byte) byte {
	for i := 0; i < 256 && !s.Has(b); i++ {
		b++
	}
	return b
}

// Usage is what a run has used of the language. As a limit, it is the most
// that a run may use.
type Usage struct {
	Traits           [NumTraits]int
	In, Out, Comment ByteSet
}

// Unlimited returns the limit that every run is within.
func Unlimited() Usage {
	all := ByteSet{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64}
	u := Usage{In: all, Out: all, Comment: all}
	for t := range u.Traits {
		u.Traits[t] = math.MaxInt
	}
	return u
}

// Within reports whether u uses no more than limit allows.
func (u *Usage) Within(limit *Usage) bool {
	for t, n := range &u.Traits {
		if n > limit.Traits[t] {
			return false
		}
	}
	for i := range u.In {
		if u.In[i]&^limit.In[i]|u.Out[i]&^limit.Out[i]|u.Comment[i]&^limit.Comment[i] != 0 {
			return false
		}
	}
	return true
}

// Excess names something of which u uses more than limit allows.
func (u *Usage) Excess(limit *Usage) string {
	for t, n := range &u.Traits {
		if n > limit.Traits[t] {
			return fmt.Sprintf("%v is %d, and the limit is %d", Trait(t), n, limit.Traits[t])
		}
	}
	for i := range 256 {
		switch b := byte(i); {
		case u.In.Has(b) && !limit.In.Has(b):
			return fmt.Sprintf("it reads the byte 0x%02x", b)
		case u.Out.Has(b) && !limit.Out.Has(b):
			return fmt.Sprintf("it prints the byte 0x%02x", b)
		case u.Comment.Has(b) && !limit.Comment.Has(b):
			return fmt.Sprintf("it has %q in a comment", b)
		}
	}
	return ""
}

// Lower brings t down to at most n.
func (u *Usage) Lower(t Trait, n int) { u.Traits[t] = min(u.Traits[t], n) }

func (u *Usage) raise(t Trait, n int) { u.Traits[t] = max(u.Traits[t], n) }
