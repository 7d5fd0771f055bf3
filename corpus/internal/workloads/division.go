package workloads

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/bfbench/bfbench/corpus/internal/asm"
)

func divisors(numbers int) job {
	source := terse(`
# A record for each divisor: mark; hits so far; remainder; steps to go; flag; zero
(>)9,[<<<+(>)9,](<)9[(<)6]
,[[-](>)6
  [>>+>->+<[>-]>[-<<[->+<]<+>>>>]<<<<[-(>)6+(<)6](>)5]
  >(+)48.[-](<)7[(<)6]
,]
(+)10.`)
	var list, output []byte
	for d := 2; d < 256; d++ {
		list = append(list, byte(d))
	}
	for n := 1; n <= numbers; n++ {
		hits := byte('0')
		for _, d := range list {
			if n%int(d) == 0 {
				hits++
			}
		}
		output = append(output, hits)
	}
	return job{source, string(list) + end + tally(numbers), string(output) + "\n"}
}

// primes tries each divisor until the quotient is smaller, on numbers that fit in a cell.
func primes(numbers int) job {
	numbers = min(numbers, 1<<16-2)
	var a asm.Asm
	more, trying, divisor, n := a.Var(), a.Var(), a.Var(), a.Var()
	dividend, r, left, q := a.Var(), a.Var(), a.Vars(3), a.Vars(3)
	a.Add(n, 1)
	a.EachByte(more, func() {
		a.Add(n, 1)
		a.Set(divisor, 2)
		a.Add(trying, 1)
		a.Repeat(trying, func() {
			a.Move(n, dividend, r)
			a.Move(r, n)
			a.Copy(divisor, left)
			a.Divide(dividend, left, q, r)
			a.Clear(left)
			a.Copy(divisor, left)
			a.Repeat(left, func() { // counts the steps that q falls short of the divisor
				a.Branch(q, func() { a.Add(q, -1) }, func() { a.Add(dividend, 1) })
			})
			a.If(dividend, func() {
				a.PrintCell(n, 5)
				a.Print("\n")
			}, func() {
				a.Once(r, func() { a.Add(trying, 1) })
			})
			a.Clear(dividend, q, r)
			a.Add(divisor, 1)
		})
	})

	var output strings.Builder
	for n := range int64(numbers + 2) {
		if big.NewInt(n).ProbablyPrime(0) { // exact below 2^64
			fmt.Fprintln(&output, n)
		}
	}
	return job{a.Source(), tally(numbers), output.String()}
}

// totient finds remainders with balanced loops only, as simple compilers do.
func totient(numbers int) job {
	var a asm.Asm
	n, k, coprimes, x, y, r, left := a.Var(), a.Var(), a.Var(), a.Var(), a.Var(), a.Var(), a.Var()
	a.EachByte(n, func() {
		a.Copy(n, k)
		a.While(k, func() {
			a.Copy(n, x)
			a.Copy(k, y)
			a.While(y, func() {
				a.Copy(y, left)
				a.Repeat(x, func() {
					a.Add(r, 1)
					a.Add(left, -1)
					a.If(left, asm.Nothing, func() { a.Move(r, left) })
				})
				a.Clear(left)
				a.Move(y, x)
				a.Move(r, y)
			})
			a.Add(x, -1)
			a.Add(coprimes, 1)
			a.Once(x, func() { a.Add(coprimes, -1) })
			a.Add(k, -1)
		})
		a.PrintCell(coprimes, 3)
		a.Clear(coprimes)
		a.Print("\n")
	})

	rng := random()
	input := make([]byte, numbers)
	var output strings.Builder
	for i := range input {
		phi := 2 + rng.IntN(160)
		input[i] = byte(phi)
		for _, p := range slices.Compact(primeFactors(phi)) {
			phi -= phi / p
		}
		fmt.Fprintln(&output, phi)
	}
	return job{a.Source(), string(input) + end, output.String()}
}

func primeFactors(n int) []int {
	var factors []int
	for p := 2; p*p <= n; p++ {
		for ; n%p == 0; n /= p {
			factors = append(factors, p)
		}
	}
	if n > 1 {
		factors = append(factors, n)
	}
	return factors
}

func factor(numbers int) job {
	var a asm.Asm
	more, trying, inexact := a.Var(), a.Var(), a.Var()
	n, q, d, r := a.Number(10, 8), a.Number(10, 8), a.Number(10, 5), a.Number(10, 5)
	show := func(x asm.Number) {
		a.Print(" ")
		a.PrintNumber(x)
	}
	a.EachByte(more, func() {
		for _, digit := range slices.Backward(n.Digits) {
			a.Read(digit)
			a.Add(digit, -'0')
		}
		a.PrintNumber(n)
		a.Print(":")
		a.AddConstant(d, 2)
		a.Add(trying, 1)
		a.Repeat(trying, func() {
			longDivide(&a, n, d, q, r)
			difference := a.Number(10, 8)
			a.AddNumber(q, difference)
			a.SubtractNumber(d, difference)
			a.Carry(difference, func() { a.Add(trying, 1) })
			a.Clear(difference.Digits...)
			a.Free(difference.Digits[0])
			for _, digit := range r.Digits {
				a.Move(digit, inexact)
			}
			a.If(trying, func() {
				a.If(inexact, func() {
					a.AddConstant(d, 1)
					a.Carry(d, asm.Nothing)
				}, func() {
					show(d)
					a.Clear(n.Digits...)
					a.MoveNumber(q, n)
				})
			}, func() { show(n) })
			a.Clear(inexact)
			a.Clear(q.Digits...)
		})
		a.Clear(d.Digits...)
		a.Print("\n")
	})

	rng := random()
	var input, output strings.Builder
	for i := range numbers {
		n := 2 + rng.IntN(min(10_000*(i+1), 80_000_000))
		fmt.Fprintf(&input, "\n%08d", n)
		fmt.Fprintf(&output, "%d: %s\n", n, strings.Trim(fmt.Sprint(primeFactors(n)), "[]"))
	}
	return job{a.Source(), input.String() + end, output.String()}
}

// longDivide puts n/d in q and n%d in r. The top digit of d must be zero.
func longDivide(a *asm.Asm, n, d, q, r asm.Number) {
	fits := a.Var()
	defer a.Free(fits)
	for i, digit := range slices.Backward(n.Digits) {
		for j := len(r.Digits) - 1; j > 0; j-- {
			a.Move(r.Digits[j-1], r.Digits[j])
		}
		a.Copy(digit, r.Digits[0])
		a.Add(fits, 1)
		a.Repeat(fits, func() {
			a.SubtractNumber(d, r)
			a.Carry(r, func() {
				a.Add(fits, 1)
				a.Add(q.Digits[i], 1)
			})
		})
		a.AddNumber(d, r)
		a.Carry(r, asm.Nothing)
	}
}
