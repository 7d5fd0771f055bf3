package workloads

import (
	"slices"
	"strings"
)

func countdownSort(blocks int) job {
	return sortJob(blocks, 500, `
# Cell 1 counts the rounds; then a record for each byte: mark; value; flag; zero
(>)5,[
  [<+(>)5,](<)5[<<<<]
  >+[>>>
    [>->+<[>-]>[-<<-<<<<[<<<<]>.>>>[>>>>]+>>>]>] # on reaching zero fetch the round and print it
    <<<<[<<<<]
  >+]
  >>>[>>>>]<<<<[>[-]<-<<<<](+)10.[-]
(>)5,]`)
}

func insertionSort(blocks int) job {
	return sortJob(blocks, 40, `
# A record for each byte: mark; value; the byte being inserted; flag; zero
(>)7,[
  [<<
    [>[-(>)6+(<)5>+<[-<<+>>>-]>[->]<<<]      # the lesser byte gathers on the mark
      >[-(>)5+(<)5]<<-[->+<]+(>)5            # and the greater moves on
    ]
    +>>[-<+>]<<[(<)5]
  (>)7,]
  <<[>.[-]>>>>](<)5[-(<)5](+)10.[-]
(>)7,]`)
}

// sortJob gives a program blocks of text, and expects a sorted line for each.
func sortJob(blocks, length int, source string) job {
	var input, output strings.Builder
	for block := range slices.Chunk([]byte(strings.ReplaceAll(prose(blocks*length), "\n", "~")), length) {
		input.WriteString(string(block) + end)
		slices.Sort(block)
		output.WriteString(string(block) + "\n")
	}
	return job{terse(source), input.String() + end, output.String()}
}
