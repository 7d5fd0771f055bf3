package repl

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/bfbench/bfbench/engines/ir"
)

// plainLines returns a function that reads the next line of in, without its end.
func plainLines(ctx context.Context, in *input) func() (string, error) {
	part := make([]byte, 64<<10)
	return func() (string, error) {
		var parts [][]byte
		for size := 0; size <= ir.MaxSource; {
			n, err := in.read(ctx, part)
			parts, size = append(parts, bytes.Clone(part[:n])), size+n
			if err != nil && (size == 0 || !errors.Is(err, io.EOF)) {
				return "", err
			} else if err != nil || part[n-1] == '\n' {
				return string(bytes.TrimRight(bytes.Join(parts, nil), "\r\n")), nil
			}
		}
		return "", ir.ErrTooLong
	}
}

// editorLimit is the length at which term.Terminal starts to drop keys.
const editorLimit = 4096

// editedLines is plainLines for a terminal, with editing and history. Between
// calls the terminal is in its usual mode, in which Ctrl-C is a signal.
func editedLines(ctx context.Context, in *input, keyboard *os.File, screen io.Writer) func() (string, error) {
	const ctrlC, endThenErase = "\x03", "\x05\x15"
	keys := readerFunc(func(p []byte) (int, error) {
		var key [1]byte // one at a time, since what follows Enter may be the line's input
		n, err := in.read(ctx, key[:])
		if string(key[:n]) == ctrlC { // the editor would take it for the end of input
			return copy(p, endThenErase), err
		}
		return copy(p, key[:n]), err
	})
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{keys, screen}, "bf> ")
	fd := int(keyboard.Fd())
	return func() (string, error) {
		usual, err := term.MakeRaw(fd)
		if err != nil {
			return "", err
		}
		defer func() { _ = term.Restore(fd, usual) }()
		if width, height, err := term.GetSize(fd); err == nil && width > 0 {
			_ = editor.SetSize(width, height) // a broken screen fails again below
		}
		line, err := editor.ReadLine()
		if err != nil {
			_, _ = io.WriteString(screen, "\r\n")
		} else if utf8.RuneCountInString(line) >= editorLimit {
			return "", LineError("a typed line has at most 4095 characters; pipe in a longer one")
		}
		return line, err
	}
}
