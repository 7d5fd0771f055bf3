package burg

import (
	"encoding/binary"
	"fmt"
	"strconv"
)

// A Cost is compared in dictionary order. Only element 0 is used unless the
// [Objective] is lexicographic.
type Cost [4]int64

// An Objective says which elements of the rules' cost vectors count. The zero
// value minimises the first.
type Objective struct {
	Element       int  // the element to minimise (-O)
	Lexicographic bool // minimise the first four in dictionary order instead (-=)
}

// Cost returns what the rule costs.
func (o Objective) Cost(r *Rule) Cost {
	var c Cost
	if o.Lexicographic {
		copy(c[:], r.Costs)
	} else if o.Element >= 0 && o.Element < len(r.Costs) {
		c[0] = r.Costs[o.Element]
	}
	return c
}

// Format writes a cost as one number, or as four if all four count.
func (o Objective) Format(c Cost) string {
	if o.Lexicographic {
		return fmt.Sprintf("%d,%d,%d,%d", c[0], c[1], c[2], c[3])
	}
	return strconv.FormatInt(c[0], 10)
}

// Add returns c+d.
func (c Cost) Add(d Cost) Cost { return Cost{c[0] + d[0], c[1] + d[1], c[2] + d[2], c[3] + d[3]} }

// Sub returns c-d.
func (c Cost) Sub(d Cost) Cost { return Cost{c[0] - d[0], c[1] - d[1], c[2] - d[2], c[3] - d[3]} }

// Less reports whether c is cheaper than d.
func (c Cost) Less(d Cost) bool {
	for i := range 3 {
		if c[i] != d[i] {
			return c[i] < d[i]
		}
	}
	return c[3] < d[3]
}

// never is the cost of what cannot be derived. It is above any real cost, and
// adding up seven of it does not overflow.
const never = 1 << 60

func infinite() Cost { return Cost{never} }

func (c Cost) finite() bool { return c[0] < never/2 }

// size returns the largest magnitude among the elements.
func (c Cost) size() int64 { return max(c[0], -c[0], c[1], -c[1], c[2], -c[2], c[3], -c[3]) }

// appendKey appends an encoding of c that tells it from any other cost.
func (c Cost) appendKey(key []byte) []byte {
	if !c.finite() {
		return append(key, 0)
	}
	if uint64(c[0]) < 254 && c[1]|c[2]|c[3] == 0 {
		return append(key, byte(c[0])+2)
	}
	key = append(key, 1)
	for _, n := range c {
		key = binary.AppendVarint(key, n)
	}
	return key
}

// A vector holds a cost for each member of some list of nonterminals.
type vector []Cost

func newVector(n int) vector {
	v := make(vector, n)
	v.reset()
	return v
}

func (v vector) reset() {
	for i := range v {
		v[i] = infinite()
	}
}

// normalise subtracts the least cost from all.
func (v vector) normalise() {
	least := infinite()
	for _, c := range v {
		if c.Less(least) {
			least = c
		}
	}
	for i, c := range v {
		if c.finite() {
			v[i] = c.Sub(least)
		}
	}
}

func (v vector) appendKey(key []byte) []byte {
	for _, c := range v {
		key = c.appendKey(key)
	}
	return key
}
