package workloads

import (
	"fmt"
	"math"
	"math/big"
	"strings"

	"github.com/bfbench/bfbench/corpus/internal/asm"
)

const fibonacciSource = `
# A record for each digit: mark; sum; older number; newer number
>>>>+>>>+(<)7
,[
  [[-]>>>>
    [>>[-<+>]>[-<+<+>>]<<                    # add the digits to the carry
      ([->>+<<)9[->>(-)9>[-]+>+<<<<[->>+<<](])10 # a ladder that carries at ten
    >>>]
    <<<<[<<<<]
  ,]
  >>>>[>>>>]<<<<[>>>(+)48.(-)48(<)7](+)10.[-] # print from the top digit down
,]`

// fibonacciJob prints a number after each of several runs of steps.
func fibonacciJob(runs, steps int) job {
	var output strings.Builder
	older, newer := big.NewInt(0), big.NewInt(1)
	for range runs {
		for range steps {
			older, newer = newer, older.Add(older, newer)
		}
		fmt.Fprintln(&output, newer)
	}
	return job{terse(fibonacciSource), strings.Repeat(tally(steps), runs) + end, output.String()}
}

func fibonacci(runs int) job { return fibonacciJob(runs, 250) }

func collatz(bits int) job {
	source := terse(`
# A record for each bit: mark; bit; sum
# Halving drops the first record so that the number drifts along the tape
>>>,[(-)48[->+<]+>>>,]<<<[<<<](>)6
[<<(+)48.(-)48
  [>+<<                                      # odd: triple it with a carry of one
    [>[->+++<]>[-<+>[-<->>[-]+>>+<<<[-<+>[-<->>>>+<<<[-<+>]]]]]>]
    <<<[<<<]>>>>
  ]
  <-(>)6
]
(+)10.`)
	input := pick(random(), "01", bits-1) + "1"
	n := new(big.Int)
	for i, bit := range input {
		n.SetBit(n, i, uint(bit-'0'))
	}
	var output strings.Builder
	for ; n.BitLen() > 1; n.Rsh(n, 1) {
		fmt.Fprint(&output, n.Bit(0))
		if n.Bit(0) == 1 {
			n.Add(n.Mul(n, big.NewInt(3)), big.NewInt(1))
		}
	}
	return job{source, input + end, output.String() + "\n"}
}

func count(batches int) job {
	source := terse(`
# A record for each digit: whether it is nine; mark; digit; scratch
,[[-]>(+)10[-<(+)25>]<[->+<]>
  [-(>)5
    [->>(-)9>>]                              # nines roll over
    >[-]+>+[->+<<<+>>]<<[->>+<<]+>>>(-)9[<<<->>>[+]]
    <<[>>>>]<<<<[>(+)48.(-)48(<)5](+)10.[-]<<
  ]
<,]`)
	var output strings.Builder
	for i := range 250 * batches {
		fmt.Fprintln(&output, i+1)
	}
	return job{source, tally(batches), output.String()}
}

// product carries each factor, of at most 25, along the digits of the result.
func product(factors int) job {
	const mark, factor, digit, sum, ten, spare, stride asm.Cell = 0, 1, 2, 3, 4, 5, 7
	var a asm.Asm
	a.Add(stride+mark, 1)
	a.Add(stride+digit, 1)
	a.EachByte(stride+factor, func() {
		a.Shift(stride)
		a.While(mark, func() {
			a.Repeat(digit, func() {
				a.Move(factor, sum, spare)
				a.Move(spare, factor)
			})
			a.Move(factor, stride+factor)
			a.Add(ten, 10)
			a.Divide(sum, ten, factor, digit)
			a.Clear(ten)
			a.While(factor, func() {
				a.Move(factor, stride+sum)
				a.Set(stride+mark, 1)
			})
			a.Shift(stride)
		})
		a.Clear(factor)
		a.Shift(-stride)
		a.Scan(mark, -stride)
	})
	a.Shift(stride)
	a.Scan(mark, stride)
	a.While(mark-stride, func() {
		a.Shift(-stride)
		a.Write(digit, '0')
	})
	a.Write(spare, '\n')

	r := random()
	input, result := make([]byte, factors), big.NewInt(1)
	for i := range input {
		input[i] = byte(2 + r.IntN(24))
		result.Mul(result, big.NewInt(int64(input[i])))
	}
	return job{a.Source(), string(input) + end, result.String() + "\n"}
}

// eDigits holds the fraction of e as 1/2(1 + 1/3(1 + ...)), a record for each
// term, and multiplies it by ten for each digit.
func eDigits(digits int) job {
	const radix, digit, sum, left, stride asm.Cell = 0, 1, 2, 3, 6
	terms := 1
	for precision := 0.0; precision < float64(digits+12); terms++ {
		precision += math.Log10(float64(terms + 1))
	}
	var a asm.Asm
	a.Shift(stride)
	a.Add(radix, 2)
	a.EachByte(sum, func() {
		a.Clear(sum)
		a.Add(digit, 1)
		a.Move(radix, sum, stride+radix)
		a.Move(sum, radix)
		a.Shift(stride)
		a.Add(radix, 1)
	})
	a.Write(sum, '2')
	a.Write(sum, '.')
	a.EachByte(sum, func() {
		a.Clear(sum)
		a.While(radix, func() {
			a.MoveTimes(digit, sum, 10)
			a.Move(radix, left, digit)
			a.Move(digit, radix)
			a.Divide(sum, left, sum-stride, digit)
			a.Clear(left)
			a.Shift(-stride)
		})
		a.Write(sum, '0')
		a.Clear(sum)
		a.While(stride+radix, func() { a.Shift(stride) })
	})
	a.Write(sum, '\n')

	e := new(big.Int)
	term := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits+20)), nil)
	for k := int64(1); term.Sign() > 0; k++ {
		e.Add(e, term)
		term.Div(term, big.NewInt(k))
	}
	return job{a.Source(), tally(terms) + tally(digits), "2." + e.String()[1:digits+1] + "\n"}
}
