package corpus

import (
	"errors"
	"fmt"
	"strings"

	"github.com/google/shlex"
	"github.com/spf13/pflag"

	"github.com/bfbench/bfbench/engines"
)

// word is a shell word of a flags file.
type word struct {
	text string
	line int
}

// applyFlags changes d by the flags in text, which was read from path.
func applyFlags(d *engines.Dialect, path, text string) error {
	words, err := splitWords(path, text)
	if err != nil {
		return err
	}
	flags := pflag.NewFlagSet(path, pflag.ContinueOnError)
	d.AddFlags(flags)
	for len(words) > 0 {
		line := words[0].line
		if words, err = applyFlag(flags, words); err != nil {
			return fmt.Errorf("%s:%d: %w", path, line, err)
		}
	}
	return nil
}

// applyFlag sets the flag that opens words, and returns the words after it.
func applyFlag(flags *pflag.FlagSet, words []word) ([]word, error) {
	flag, value, hasValue := strings.Cut(words[0].text, "=")
	name, dashed := strings.CutPrefix(strings.ToLower(flag), "--")
	if !dashed || flags.Lookup(name) == nil {
		var known []string
		flags.VisitAll(func(f *pflag.Flag) { known = append(known, "--"+f.Name) })
		return nil, fmt.Errorf("%.40q is not a dialect flag (%s)", flag, strings.Join(known, ", "))
	}
	words = words[1:]
	if !hasValue {
		if len(words) == 0 {
			return nil, errors.New(flag + " needs a value")
		}
		value, words = words[0].text, words[1:]
	}
	return words, flags.Set(name, value)
}

// splitWords splits text as a shell would, with quotes and # comments.
func splitWords(path, text string) ([]word, error) {
	if strings.Contains(text, "\x00") {
		return nil, fmt.Errorf("%s:1: the file is UTF-16 or binary; save it as UTF-8", path)
	}
	var words []word
	for i, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		fields, err := shlex.Split(line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: unfinished quote or escape", path, i+1)
		}
		for _, field := range fields {
			words = append(words, word{field, i + 1})
		}
	}
	return words, nil
}
