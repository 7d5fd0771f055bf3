package workloads

import (
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/bfbench/bfbench/corpus/internal/asm"
)

func reverse(size int) job {
	source := terse(`>,[(-)10[(+)10>,(-)10]<[.[-]<](+)10.[-]>,]`)
	text := prose(size)
	var output []byte
	for line := range strings.Lines(text) {
		letters := []byte(strings.TrimSuffix(line, "\n"))
		slices.Reverse(letters)
		output = append(append(output, letters...), '\n')
	}
	return job{source, text + end, string(output)}
}

// rot13 climbs a ladder whose rungs change the byte at the edges of each half of the alphabet.
func rot13(size int) job {
	var a asm.Asm
	char, out := a.Var(), a.Var()
	table := make([]int, 128)
	for c := range table {
		table[c] = c
		if letter := c | ' '; letter >= 'a' && letter <= 'z' {
			table[c] += 13 - 26*((letter-'a')/13)
		}
	}
	a.EachByte(char, func() {
		a.Lookup(char, out, table...)
		a.Write(out, 0)
		a.Clear(out)
	})

	const from, to = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "nopqrstuvwxyzabcdefghijklmNOPQRSTUVWXYZABCDEFGHIJKLM"
	text := prose(size)
	return job{a.Source(), text + end, strings.Map(func(c rune) rune {
		if i := strings.IndexRune(from, c); i >= 0 {
			return rune(to[i])
		}
		return c
	}, text)}
}

// indexed returns text as a table for Lookup.
func indexed(text string) []int {
	table := make([]int, len(text))
	for i := range table {
		table[i] = int(text[i])
	}
	return table
}

// base64Filter needs a text whose length is a multiple of three.
func base64Filter(size int) job {
	var a asm.Asm
	out, rest, high, char := a.Var(), a.Var(), a.Var(), a.Var()
	emit := func(c asm.Cell) {
		a.Lookup(c, out, indexed("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")...)
		a.Write(out, 0)
		a.Clear(out)
	}
	a.EachByte(char, func() {
		for i, low := range []int{4, 16, 64} {
			if i > 0 {
				a.Read(char)
			}
			a.Reduce(char, low, func() { a.Add(high, 1) })
			a.Move(high, rest)
			emit(rest)
			a.MoveTimes(char, rest, 64/low)
		}
		emit(rest)
	})
	text := prose(size / 3 * 3)
	return job{a.Source(), text + end, base64.StdEncoding.EncodeToString([]byte(text))}
}

// checksum keeps the register as 32 cells of one bit.
func checksum(size int) job {
	var a asm.Asm
	bits := a.Number(2, 32).Digits
	slices.Reverse(bits)
	spare, feedback, rounds, half, char := a.Var(), a.Var(), a.Var(), a.Var(), a.Var()
	flip := func(bit, via asm.Cell) {
		a.Add(via, 1)
		a.MoveTimes(bit, via, -1)
		a.Move(via, bit)
	}
	for _, bit := range bits {
		a.Add(bit, 1)
	}
	a.EachByte(char, func() {
		a.Add(rounds, 8)
		a.Repeat(rounds, func() {
			a.Reduce(char, 2, func() { a.Add(half, 1) })
			a.Move(char, feedback)
			a.Move(half, char)
			a.Repeat(bits[0], func() { flip(feedback, spare) })
			for i := range 31 {
				a.Move(bits[i+1], bits[i])
			}
			a.Repeat(feedback, func() {
				for i, bit := range bits {
					if uint32(crc32.IEEE)>>i&1 == 1 {
						flip(bit, spare)
					}
				}
			})
		})
	})
	for i, bit := range slices.Backward(bits) {
		flip(bit, spare)
		a.MoveTimes(bit, half, 1<<(i%4))
		if i%4 == 0 {
			a.Lookup(half, char, indexed("0123456789abcdef")...)
			a.Write(char, 0)
			a.Clear(char)
		}
	}
	a.Print("\n")
	text := prose(size)
	return job{a.Source(), text + end, fmt.Sprintf("%08x\n", crc32.ChecksumIEEE([]byte(text)))}
}

func wordCount(size int) job {
	var a asm.Asm
	counter := func() asm.Number {
		x := asm.Number{Base: 10}
		for range 10 {
			x.Digits = append(x.Digits, a.Vars(3))
		}
		slices.Reverse(x.Digits)
		return x
	}
	var increment func(digits []asm.Cell)
	increment = func(digits []asm.Cell) {
		if len(digits) > 0 {
			a.Add(digits[0], -9)
			a.Branch(digits[0], func() { a.Add(digits[0], 10) }, func() { increment(digits[1:]) })
		}
	}
	lines, words, bytes := counter(), counter(), counter()
	inWord, char := a.Var(), a.Var()
	a.EachByte(char, func() {
		increment(bytes.Digits)
		endWord := func() { a.Repeat(inWord, func() { increment(words.Digits) }) }
		a.Switch(char, asm.Cases{
			' ': endWord,
			'\n': func() {
				endWord()
				increment(lines.Digits)
			},
		}, func() { a.Set(inWord, 1) })
	})
	for i, x := range []asm.Number{lines, words, bytes} {
		a.PrintNumber(x)
		a.Print("  \n"[i : i+1])
	}
	text := prose(size)
	return job{a.Source(), text + end, fmt.Sprintln(strings.Count(text, "\n"), len(strings.Fields(text)), len(text))}
}
