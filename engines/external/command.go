package external

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/google/shlex"
)

// Parse makes an engine of NAME=COMMAND. COMMAND is split into words as a shell
// would, with quotes. It runs in a scratch folder, so the words that name files
// here, such as ./mybf, bf.py or --lib=../lib, are made absolute.
func Parse(spec string) (*Engine, error) {
	name, command, _ := strings.Cut(spec, "=")
	name = strings.TrimSpace(name)
	if os.PathSeparator == '\\' {
		command = strings.ReplaceAll(command, `\`, `\\`)
	}
	words, err := shlex.Split(command)
	if err != nil {
		return nil, fmt.Errorf("engine %s: the command has an unfinished quote or escape", name)
	}
	for i := 1; i < len(words); i++ {
		if flag, value, ok := strings.Cut(words[i], "="); ok {
			words[i] = flag + "=" + anchor(value)
		}
		words[i] = anchor(words[i])
	}
	return New(name, words)
}

// anchor returns the absolute form of a word that looks like a path and names a
// file. A bare word is left alone, since it may be a subcommand such as "build".
func anchor(word string) string {
	if !strings.ContainsAny(word, "./"+string(os.PathSeparator)) || filepath.IsAbs(word) {
		return word
	}
	path, err := filepath.Abs(word)
	if _, missing := os.Stat(word); err != nil || missing != nil {
		return word
	}
	return path
}

// New makes an engine of a command that is already split into words.
func New(name string, words []string) (*Engine, error) {
	if name == "" || strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.+-", r)
	}) {
		return nil, fmt.Errorf("engine name %q: in NAME=COMMAND, NAME is letters, digits and _.+-", name)
	}
	if !mentions(words, "{src}") {
		return nil, fmt.Errorf("engine %s: the command must name the program's file as {src}, as in '%s=./mybf {src}'", name, name)
	}
	path, err := exec.LookPath(words[0])
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, fmt.Errorf("engine %s: cannot run %q: %w", name, words[0], errors.Unwrap(err))
	}
	return &Engine{name: name, words: append([]string{path}, words[1:]...)}, nil
}

// Spec returns a NAME=COMMAND that Parse turns into e, from any folder.
func (e *Engine) Spec() string { return e.name + "=" + ShellQuote(e.words...) }

// ShellQuote joins words into a line that a POSIX shell splits into those words.
func ShellQuote(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		bare := strings.NewReplacer("{src}", "x", "{exe}", "x", "{cell}", "x", ",", "x").Replace(word)
		if word == "" || strings.ContainsFunc(bare, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.+-/=:@%", r)
		}) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func mentions(words []string, placeholder string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, placeholder) })
}
