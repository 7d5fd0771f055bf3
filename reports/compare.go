package reports

import (
	"fmt"
	"math"
	"strings"

	"golang.org/x/perf/benchunit"

	"github.com/bfbench/bfbench/bench"
	"github.com/bfbench/bfbench/bench/gate"
)

// Comparison writes a table for each series, then the warnings, the
// regressions and the verdict.
func (t *Text) Comparison(c *gate.Comparison) {
	for _, s := range c.Series {
		t.table(seriesTable(s))
	}
	for _, alarm := range alarms(c) {
		t.line(alarm)
	}
	t.line(comparisonVerdict(c))
}

// Comparison writes the verdict and its reasons, then the tables, folded.
func (m *Markdown) Comparison(c *gate.Comparison) {
	m.paragraph(cell{comparisonVerdict(c).Text, bold})
	m.list(alarms(c))
	for _, s := range c.Series {
		m.foldedTable(seriesTable(s))
	}
}

func comparisonVerdict(c *gate.Comparison) cell {
	past := fmt.Sprintf("past %.4g%%", 100*c.Threshold)
	switch {
	case c.Failed():
		return cell{fmt.Sprintf("FAIL: %s %s, %d newly wrong", counted(len(c.With(gate.Regressed)), "significant regression"), past, len(c.NewlyWrong)), bad}
	case len(c.With(gate.TooFew, gate.Noisy)) > 0:
		return cell{fmt.Sprintf("UNSURE: no significant regression %s; of the rows that look worse, %d have too few samples to tell and %d may be noise",
			past, len(c.With(gate.TooFew)), len(c.With(gate.Noisy))), warn}
	}
	return cell{"PASS: no significant regression " + past, good}
}

func alarms(c *gate.Comparison) []cell {
	var lines []cell
	for _, warning := range c.Warnings {
		lines = append(lines, cell{"warning: " + warning, warn})
	}
	for _, r := range c.With(gate.Regressed) {
		lines = append(lines, cell{fmt.Sprintf("regression: %s %s", r.Key, change(r.Ratio())), bad})
	}
	for _, failure := range c.NewlyWrong {
		lines = append(lines, cell{"failure: " + failure, bad})
	}
	return lines
}

func seriesTable(s *gate.Series) table {
	tab := table{Title: s.String(), Header: []string{"", "old", "new", "change", ""}}
	for _, r := range s.Rows {
		tab.Rows = append(tab.Rows, comparisonRow(r, rowName(r.Name, s.Name), !r.Exact))
	}
	if s.Mean != nil {
		tab.Footer = [][]cell{comparisonRow(s.Mean, "geomean", false)}
	}
	return tab
}

// rowName returns what tells a row from the others of its series.
func rowName(name, series string) string {
	if _, rest, ok := strings.Cut(name, "/prog="); ok && series != "" {
		name, _, _ = strings.Cut(rest, "/")
	}
	return name
}

func comparisonRow(r *gate.Row, name string, interval bool) []cell {
	format := func(v float64) string { return benchunit.Scale(v, benchunit.ClassOf(r.Unit)) }
	if r.Unit == "sec/op" {
		format = duration
	}
	value := func(e bench.Estimate) cell {
		switch {
		case interval:
			return text(withSpread(e, format))
		case !r.Exact:
			return text(underCentres(format(e.Center)))
		case e.Center == math.Trunc(e.Center):
			return text(count(int64(e.Center)))
		}
		return text(format(e.Center))
	}
	delta := text(change(r.Ratio()))
	switch r.Verdict {
	case gate.Same:
		delta = cell{"~", faint}
	case gate.TooFew:
		delta = cell{"too few samples: " + delta.Text, warn}
	case gate.Noisy:
		delta = cell{"may be noise: " + delta.Text, warn}
	case gate.Improved:
		delta.Tone = good
	case gate.Regressed:
		delta = cell{"regression: " + delta.Text, bad}
	}
	test := cell{}
	if !r.Exact {
		test = cell{fmt.Sprintf("p=%.3f n=%d+%d", r.Test.P, r.Test.N1, r.Test.N2), faint}
	}
	return []cell{text(name), value(r.Old), value(r.New), delta, test}
}
