package workloads

import (
	"math/rand/v2"
	"strings"
)

// end closes an input, or a part of one.
const end = "\x00"

// random returns the same sequence on every run.
func random() *rand.Rand { return rand.New(rand.NewPCG(0x6266, 0x62656e6368)) }

// pick returns n random bytes of alphabet.
func pick(r *rand.Rand, alphabet string, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(text)
}

// tally spells n in unary, for a program that does one step for each byte.
func tally(n int) string { return strings.Repeat("|", n) + end }

// word invents a word.
func word(r *rand.Rand) string {
	var w string
	for range 1 + r.IntN(3) {
		w += pick(r, "bcdfghjklmnnpqrrsstttvwxz", 1) + pick(r, "aaeeeiioouy", 1) + pick(r, "lnrst", r.IntN(2))
	}
	return w
}

// prose invents size bytes of text, in lines that all end in a newline.
func prose(size int) string {
	r := random()
	var text strings.Builder
	for text.Len() < size {
		for i := range r.IntN(13) {
			w := word(r)
			if i == 0 || r.IntN(12) == 0 {
				w = strings.ToUpper(w[:1]) + w[1:]
			}
			if i > 0 {
				text.WriteByte(' ')
			}
			text.WriteString(w + pick(r, ",,..;!?7", r.IntN(6)/5))
		}
		text.WriteByte('\n')
	}
	return text.String()[:size-1] + "\n"
}
