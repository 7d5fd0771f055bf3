package asm

// Number is an unsigned number of several cells, which wraps like a cell.
// Arithmetic leaves digits that may exceed the base, until Carry.
type Number struct {
	Base   int
	Digits []Cell // least significant first
}

// Number reserves a number.
func (a *Asm) Number(base, digits int) Number {
	x := Number{Base: base}
	for range digits {
		x.Digits = append(x.Digits, a.Var())
	}
	return x
}

// Slice returns digits from to to-1 of x, as a number.
func (x Number) Slice(from, to int) Number { return Number{x.Base, x.Digits[from:to]} }

// AddConstant adds n, which is not negative, to x.
func (a *Asm) AddConstant(x Number, n int) {
	for _, digit := range x.Digits {
		a.Add(digit, n%x.Base)
		n /= x.Base
	}
}

// MoveNumber adds src to dst, and zeroes src.
func (a *Asm) MoveNumber(src, dst Number) {
	for i, digit := range src.Digits {
		a.Move(digit, dst.Digits[i])
	}
}

// AddNumber adds src to dst.
func (a *Asm) AddNumber(src, dst Number) {
	for i, digit := range src.Digits {
		a.Copy(digit, dst.Digits[i])
	}
}

// SubtractNumber adds the complement of src to dst, which then overflows
// unless it was less than src.
func (a *Asm) SubtractNumber(src, dst Number) {
	a.Add(dst.Digits[0], 1)
	for i, digit := range dst.Digits {
		a.Add(digit, dst.Base-1)
		if i < len(src.Digits) {
			a.CopyTimes(src.Digits[i], digit, -1)
		}
	}
}

// Multiply adds k times x times y to dst.
func (a *Asm) Multiply(x, y, dst Number, k int) {
	count := a.Var()
	defer a.Free(count)
	for i, xDigit := range x.Digits {
		a.Copy(xDigit, count)
		a.Repeat(count, func() {
			for j, yDigit := range y.Digits {
				a.CopyTimes(yDigit, dst.Digits[i+j], k)
			}
		})
	}
}

// Carry brings x's digits below its base, and runs overflow for each carry out of the last.
func (a *Asm) Carry(x Number, overflow func()) {
	last := len(x.Digits) - 1
	for i, digit := range x.Digits[:last] {
		a.Reduce(digit, x.Base, func() { a.Add(x.Digits[i+1], 1) })
	}
	a.Reduce(x.Digits[last], x.Base, overflow)
}

// PrintNumber writes a decimal number without leading zeros.
func (a *Asm) PrintNumber(x Number) {
	seen := a.Vars(3)
	defer a.Free(seen)
	for i := len(x.Digits) - 1; i > 0; i-- {
		a.Copy(x.Digits[i], seen)
		a.Branch(seen, func() { a.Write(x.Digits[i], '0') }, Nothing)
	}
	a.Write(x.Digits[0], '0')
	a.Clear(seen)
}

// PrintCell writes c in decimal. It must have no more than the given digits.
func (a *Asm) PrintCell(c Cell, digits int) {
	x := a.Number(10, digits)
	defer a.Free(x.Digits[0])
	a.Copy(c, x.Digits[0])
	a.Carry(x, Nothing)
	a.PrintNumber(x)
	a.Clear(x.Digits...)
}
