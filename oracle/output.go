package oracle

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// FirstDifference returns the offset of the first byte at which a and b differ,
// or the length of the shorter.
func FirstDifference(a, b []byte) int {
	n := min(len(a), len(b))
	for i := range n {
		if a[i] != b[i] {
			return i
		}
	}
	return n
}

// DescribeOutputs shows the first difference between two outputs in context,
// with a caret under it, and says so if only line ends differ.
func DescribeOutputs(want, got []byte) string {
	const context = 16
	at := FirstDifference(want, got)
	var text strings.Builder
	fmt.Fprintf(&text, "at byte %d, expected %s, got %s", at, describeByte(want, at), describeByte(got, at))
	if remark := lineEndRemark(want, got); remark != "" {
		text.WriteString("; " + remark)
	}
	lead := `"` + escape(want[max(0, at-context):at])
	if at > context {
		lead = "..." + lead
	}
	excerpt := func(output []byte) string {
		if len(output) > at+context {
			return lead + escape(output[at:at+context]) + `"...`
		}
		return lead + escape(output[at:]) + `"`
	}
	fmt.Fprintf(&text, "\nexpected %s\n     got %s\n         %*s^", excerpt(want), excerpt(got), len(lead), "")
	return text.String()
}

func describeByte(output []byte, at int) string {
	if at == len(output) {
		return "the end of output"
	}
	return fmt.Sprintf("0x%02x", output[at])
}

func lineEndRemark(want, got []byte) string {
	unix := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	trim := func(text []byte) []byte { return bytes.TrimSuffix(text, []byte("\n")) }
	switch {
	case bytes.Equal(trim(want), got) || bytes.Equal(want, trim(got)):
		return "only a final newline differs"
	case bytes.Equal(unix(want), unix(got)):
		return "only line ends differ (CRLF and LF)"
	case bytes.Equal(trim(unix(want)), trim(unix(got))):
		return "only line ends (CRLF and LF) and a final newline differ"
	}
	return ""
}

// Quote returns data as a Go string literal in ASCII, a byte at a time.
func Quote(data []byte) string { return `"` + escape(data) + `"` }

func escape(data []byte) string {
	var text strings.Builder
	for i := range data {
		quoted := strconv.Quote(string(data[i : i+1]))
		text.WriteString(quoted[1 : len(quoted)-1])
	}
	return text.String()
}
