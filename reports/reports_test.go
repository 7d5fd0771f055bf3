package reports

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/bfbench/bfbench/bench"
)

func TestPageEscapesText(t *testing.T) {
	html, err := newPage(madeUp(4)).render()
	if err != nil {
		t.Fatal(err)
	}
	for _, unwanted := range []string{"<script", "<img", "ZgotmplZ", "NaN", "Inf"} {
		if bytes.Contains(html, []byte(unwanted)) {
			t.Errorf("the page has %q", unwanted)
		}
	}
	if !bytes.Contains(html, []byte("&lt;[&lt;]&gt;")) || !utf8.Valid(html) {
		t.Error("the finding's program is not there as text")
	}
}

func TestResultsWithLittleInThemAreDrawn(t *testing.T) {
	for _, r := range []bench.Results{
		{Run: &bench.Run{}},
		{Run: &bench.Run{Engines: []bench.EngineInfo{{Name: "jit"}}, Programs: []bench.Program{{Name: "p"}}}},
		{Passes: &bench.PassStudy{Programs: []bench.PassProgram{{Stages: []bench.Stage{{Name: "parse"}, {Name: "x"}}, Without: []bench.Omission{{Pass: "x"}}}}}},
	} {
		if html, err := newPage(r, nil).render(); err != nil || bytes.Contains(html, []byte("NaN")) {
			t.Errorf("error %v, or NaN in:\n%s", err, html)
		}
	}
}

func TestTextHasEscapesOnlyForColour(t *testing.T) {
	results, _ := madeUp(4)
	for _, colour := range []bool{false, true} {
		text := Text{Colour: colour}
		text.Run(results.Run)
		text.Passes(results.Passes, true)
		if out := text.String(); strings.Contains(out, "\x1b") != colour || strings.Contains(out, "\x1b[2J") {
			t.Errorf("colour %v: %q", colour, out)
		}
	}
}

func TestTableLinesUp(t *testing.T) {
	var out Text
	out.table(table{Title: "T", Header: []string{"name", "time"}, Rows: [][]cell{{text("é"), {"1.00µs", good}}, {text("longer"), {}}}})
	if want := "T\nname      time\né       1.00µs\nlonger\n\n"; out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

func TestMarkdownTakesTextLiterally(t *testing.T) {
	if got, want := markup(text("a|b <i>*c*")), `a\|b \<i\>\*c\*`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDurations(t *testing.T) {
	for seconds, want := range map[float64]string{123.4: "123s", 1: "1.00s", 0.99996: "1.00s", 0.0999: "99.9ms", 0.09996: "100ms", 1.5e-6: "1.50µs", 2e-10: "0.200ns"} {
		if got := duration(seconds); got != want {
			t.Errorf("%v: got %s, want %s", seconds, got, want)
		}
	}
}

func TestFolderKeepsTheOtherCommandsPart(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "folder")
	results, _ := madeUp(3)
	for _, fill := range []func(*Folder){func(f *Folder) { f.Run = results.Run }, func(f *Folder) { f.Passes = results.Passes }} {
		f, err := CreateFolder(dir)
		if err != nil {
			t.Fatal(err)
		}
		if fill(f); f.Save() != nil {
			t.Fatal(f.Save())
		}
	}
	f, err := OpenFolder(dir)
	if entries, _ := os.ReadDir(dir); err != nil || f.Run == nil || f.Passes == nil || len(entries) != 3 {
		t.Errorf("error %v, files %v", err, entries)
	}
}
