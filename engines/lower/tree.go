// Package lower turns the IR into trees for a BURG selector, the same way for
// every back end. It folds head moves into offsets, orders parallel
// assignments, allocates registers and flattens control flow into labels and
// branches. It knows nothing of any machine but its number of registers.
//
// Each tree is a short list of statements, so that one rule can cover several.
// Evaluating a statement never needs more than Scratch values at once.
package lower

import (
	"fmt"
	"strings"

	"github.com/bfbench/bfbench/engines/ir"
)

// Scratch is how many intermediate values a back end must be able to hold.
const Scratch = 3

// Op is a tree operator. Grammars declare these numbers in %term.
type Op uint8

// The operators. Costs are static, so literals come in classes.
const (
	_ Op = iota

	Const // the literal Value, of magnitude below 2^31 and in none of the next classes
	Scale // 2, 4 or 8
	Lea   // 3, 5 or 9
	Pow2  // a larger power of two
	Wide  // any other literal

	Cell // the cell at Value from the pointer
	Slot // scratch word number Value
	Reg  // register number Value; only its low bits, as many as a cell has, count

	Add
	Neg
	Mul
	Div
	Into
	Min
	Above
	NonZero
	IsZero
	Input // the next byte of input, or at the end of input its operand

	Store  // left = right; right does not read a Reg on the left
	Update // left += right
	Output

	Stay // no move; in a Scan, no first test
	Move // move the pointer by Value

	Label     // define label Value
	Jump      // do the move, and go to label Value
	IfZero    // do the left move, then go to label Value if right is zero
	IfNonZero // likewise if it is not
	Enter     // an IfZero that skips the loop after it
	Repeat    // an IfNonZero back to the last Label

	Scan    // unless left equals right, move by Stride until the cell at Value does
	Save    // put the pointer in slot Value
	Restore // take it back
	Check   // stop unless the cell at Value is on the strict tape
	Hang    // stop

	Seq // a statement and the rest of the list
	End

	Call // do the move, and run the deferred loop at Pos; only the jit sees these
)

func (op Op) String() string {
	return strings.Fields(`? Const Scale Lea Pow2 Wide Cell Slot Reg Add Neg Mul Div Into Min Above NonZero IsZero Input
		Store Update Output Stay Move Label Jump IfZero IfNonZero Enter Repeat Scan Save Restore Check Hang Seq End Call`)[op]
}

// Node is a labelled tree.
type Node struct {
	Op          Op
	State       int32 // in the selector's automaton
	Pos         ir.Pos
	Stride      int32
	Value       int64
	Left, Right *Node
}

// String spells n as a grammar's patterns are spelled, with values in brackets.
func (n *Node) String() string {
	text := n.Op.String()
	if n.Op <= Reg || n.Op >= Move && n.Op < Hang {
		text += fmt.Sprintf("[%d]", n.Value)
	}
	switch {
	case n.Right != nil:
		return fmt.Sprintf("%s(%v, %v)", text, n.Left, n.Right)
	case n.Left != nil:
		return fmt.Sprintf("%s(%v)", text, n.Left)
	}
	return text
}
