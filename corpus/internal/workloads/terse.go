package workloads

import (
	"regexp"
	"strconv"
	"strings"
)

const commands = "+-<>[].,"

// terse expands a program written without the assembler. In it, (code)N stands
// for N copies of code, and # starts a comment.
func terse(text string) string {
	repeat := regexp.MustCompile(`\(([^()]*)\)(\d+)`)
	var source strings.Builder
	for line := range strings.Lines(strings.TrimLeft(text, "\n")) {
		code, note, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "#")
		for repeat.MatchString(code) {
			code = repeat.ReplaceAllStringFunc(code, func(group string) string {
				parts := repeat.FindStringSubmatch(group)
				n, _ := strconv.Atoi(parts[2]) // the pattern admits only digits
				return strings.Repeat(parts[1], n)
			})
		}
		source.WriteString(strings.TrimRight(code, " ") + comment(note) + "\n")
	}
	return source.String()
}

// comment returns text, which must not hold a command.
func comment(text string) string {
	if strings.ContainsAny(text, commands) {
		panic("a command in the comment " + strconv.Quote(text))
	}
	return text
}
