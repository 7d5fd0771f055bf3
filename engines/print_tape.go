package engines

import (
	"bufio"
	"fmt"
	"io"
)

// Print writes the tape as a line such as "[00 (41) 02]": cells of the given
// width in hexadecimal, the head's in parentheses. The line spans cell 0, the
// head and every cell that is not zero.
func (t *Tape) Print(w io.Writer, bits int) error {
	low, high := t.Extent()
	low, high = min(low, 0), max(high, 1)
	out := bufio.NewWriter(w)
	for n, separator := low, byte('['); n < high; n, separator = n+1, ' ' {
		text := append(out.AvailableBuffer(), separator)
		if n == t.Head {
			text = fmt.Appendf(text, "(%s)", appendCell(nil, t.At(n), bits))
		} else {
			text = appendCell(text, t.At(n), bits)
		}
		if _, err := out.Write(text); err != nil {
			return err
		}
	}
	_, _ = out.WriteString("]\n")
	return out.Flush()
}

// appendCell appends a cell of the given width in hexadecimal.
func appendCell(text []byte, cell uint64, bits int) []byte {
	for shift := bits - 4; shift >= 0; shift -= 4 {
		text = append(text, "0123456789ABCDEF"[cell>>shift&15])
	}
	return text
}
