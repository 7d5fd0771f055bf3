package repl

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/bfbench/bfbench/engines"
)

const help = `A line of Brainfuck is optimised, shown and run; "," reads what you type next.
  :r N  read cell N, or the head's cell
  :m N  move the head to cell N
  :f    find the head
  :t    print the tape
  :c    clear the tape and put the head on cell 0
  :h    show this help
  :q    quit, as Ctrl-D does
Ctrl-C stops a line and undoes its changes to the tape.
`

// obey carries out what follows a colon.
func (s *Session) obey(command string) (err error) {
	operand := strings.TrimLeftFunc(command, unicode.IsLetter)
	name, operand := strings.ToLower(strings.TrimSuffix(command, operand)), strings.TrimSpace(operand)
	if operand != "" && name != "r" && name != "m" {
		name = ""
	}
	switch name {
	case "q", "quit":
		return ErrQuit
	case "h", "help":
		_, err = io.WriteString(s.Out, help)
	case "c":
		s.tape, s.unread = engines.Tape{}, nil
	case "t":
		err = s.tape.Print(s.Out, s.Config.Dialect.Bits())
	case "f":
		_, err = fmt.Fprintln(s.Out, s.tape.Head)
	case "r":
		cell := s.tape.Head
		if operand != "" {
			cell, err = s.cell(operand)
		}
		if err == nil {
			_, err = fmt.Fprintln(s.Out, s.tape.At(cell))
		}
	case "m":
		var cell int
		if cell, err = s.cell(operand); err == nil {
			s.tape.Head = cell
		}
	default:
		return LineError(fmt.Sprintf("unknown command %.40q; :h lists them", ":"+command))
	}
	return err
}

// cell reads the number of a cell that the tape has, or has room for.
func (s *Session) cell(text string) (int, error) {
	d := s.Config.Dialect
	low, high := 0, d.Tape-1
	if d.Tape == 0 {
		room := int(d.TapeBytes()/int64(d.Bits()/8)) - 1
		low, high = min(s.tape.Head, s.tape.First+len(s.tape.Cells)-room), max(s.tape.Head, s.tape.First+room)
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < low || n > high {
		return 0, LineError(fmt.Sprintf("expected a cell's number from %d to %d, not %.40q", low, high, text))
	}
	return n, nil
}
