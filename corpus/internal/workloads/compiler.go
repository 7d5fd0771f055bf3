package workloads

import (
	"math/rand/v2"
	"strings"

	"github.com/bfbench/bfbench/corpus/internal/asm"
)

// operators are those of the compiled language; the last two bind tighter.
const operators = "+-*/"

func mnemonic(operator int) string { return [...]string{"add\n", "sub\n", "mul\n", "div\n"}[operator] }

// compiler is a shunting yard. Its stack grows along the tape and pushes the frame ahead of it.
func compiler(lines int) job {
	const top asm.Cell = -1
	const parenthesis, firstOperator = 1, 2 // entries of the stack
	var a asm.Asm
	char, again, key := a.Var(), a.Var(), a.Var()
	push := func(entry int) {
		a.Set(top+1, entry)
		a.Shift(1)
	}
	pop := func() {
		a.Clear(top)
		a.Shift(-1)
	}
	// unwind emits the stacked operators, while they are operators[weakest:].
	unwind := func(weakest int) {
		cases := asm.Cases{}
		for op := weakest; op < len(operators); op++ {
			cases[firstOperator+op] = func() {
				a.Print(mnemonic(op))
				pop()
				a.Add(again, 1)
			}
		}
		a.Clear(char)
		a.Add(again, 1)
		a.Repeat(again, func() {
			a.Copy(top, key)
			a.Switch(key, cases, asm.Nothing)
		})
	}
	operand := func(instruction string) func() {
		return func() {
			a.Print(instruction)
			a.Write(char, 0)
			a.Print("\n")
		}
	}
	cases := asm.Cases{
		' ': asm.Nothing,
		'(': func() { push(parenthesis) },
		')': func() {
			unwind(0)
			pop()
		},
		'\n': func() {
			unwind(0)
			a.Print("print\n")
		},
	}
	for op, symbol := range operators {
		cases[int(symbol)] = func() {
			unwind(op / 2 * 2)
			push(firstOperator + op)
		}
	}
	for digit := '0'; digit <= '9'; digit++ {
		cases[int(digit)] = operand("push ")
	}
	push(parenthesis)
	a.EachByte(char, func() {
		a.Copy(char, key)
		a.Switch(key, cases, operand("load "))
	})

	r := random()
	var input, output strings.Builder
	for range lines {
		infix, code := expression(r, 5, 0)
		input.WriteString(infix + "\n")
		output.WriteString(code + "print\n")
	}
	return job{a.Source(), input.String() + end, output.String()}
}

// expression invents a tree, and returns its source and its code. The source is
// in parentheses if the tree's root binds less tightly than binding.
func expression(r *rand.Rand, depth, binding int) (infix, code string) {
	if depth == 0 || r.IntN(4) == 0 {
		if r.IntN(2) == 0 {
			digit := pick(r, "0123456789", 1)
			return digit, "push " + digit + "\n"
		}
		name := pick(r, "abcijknxyz", 1)
		return name, "load " + name + "\n"
	}
	op := r.IntN(len(operators))
	left, leftCode := expression(r, depth-1, op/2)
	right, rightCode := expression(r, depth-1, op/2+1)
	infix = left + " " + operators[op:op+1] + " " + right
	if op/2 < binding {
		infix = "(" + infix + ")"
	}
	return infix, leftCode + rightCode + mnemonic(op)
}
