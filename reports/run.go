package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/bfbench/bfbench/bench"
)

// Run writes the tables of a run, then what went wrong, then the verdict.
func (t *Text) Run(r *bench.Run) {
	for _, tab := range []table{compileTable(r), memoryTable(r), runTable(r), speedTable(r)} {
		if tab.Rows != nil {
			t.table(tab)
		}
	}
	for _, p := range runProblems(r) {
		t.problem(p)
	}
	t.line(runVerdict(r))
}

// problem is a result that needs a closer look.
type problem struct {
	Heading   cell
	Detail    string
	Reproduce string
}

func (t *Text) problem(p problem) {
	t.line(p.Heading)
	t.indented(p.Detail)
	if p.Reproduce != "" {
		t.indented("reproduce: " + p.Reproduce)
		t.WriteByte('\n')
	}
}

// runProblems returns the wrong results last, where a terminal shows them.
func runProblems(r *bench.Run) []problem {
	var minor, wrong []problem
	for _, p := range r.Programs {
		for _, m := range p.Measurements {
			switch m.Status {
			case bench.OK, bench.NotRun:
			case bench.Wrong:
				wrong = append(wrong, measurementProblem(r.Setup, p.Name+" on "+m.Engine, m))
			default:
				minor = append(minor, measurementProblem(r.Setup, p.Name+" on "+m.Engine, m))
			}
		}
		for _, c := range p.Covers {
			if c.Suboptimal > 0 {
				heading := fmt.Sprintf("%s: the %s selector missed the optimum on %s", p.Name, c.Grammar, counted(c.Suboptimal, "tree"))
				wrong = append(wrong, problem{Heading: cell{heading, bad}, Detail: "bfbench cover shows them"})
			}
		}
	}
	return append(minor, wrong...)
}

func measurementProblem(s bench.Setup, subject string, m bench.Measurement) problem {
	heading := statusCell(m.Status)
	heading.Text = subject + ": " + heading.Text
	if m.Status == bench.Timeout {
		heading.Text += fmt.Sprintf(" after %gs", s.TimeoutSeconds)
	}
	return problem{heading, m.Detail, m.Reproduce}
}

func statusCell(s bench.Status) cell {
	switch s {
	case bench.OK:
		return cell{string(s), good}
	case bench.Wrong:
		return cell{"WRONG", bad}
	case bench.NotRun:
		return cell{string(s), faint}
	}
	return cell{string(s), warn}
}

func runVerdict(r *bench.Run) cell {
	tally := r.Tally()
	parts := []string{fmt.Sprintf("%d ok", tally[bench.OK])}
	for _, s := range []bench.Status{bench.Wrong, bench.Timeout, bench.Stopped, bench.Unchecked, bench.NotRun} {
		if tally[s] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", tally[s], s))
		}
	}
	summary := fmt.Sprintf("%s on %s: %s", counted(len(r.Programs), "program"), counted(len(r.Engines), "engine"), strings.Join(parts, ", "))
	trees := 0
	for _, p := range r.Programs {
		for _, c := range p.Covers {
			trees += c.Trees
		}
	}
	if trees > 0 {
		summary += fmt.Sprintf("; %s of %s covers optimal", count(trees-r.CostlyCovers()), count(trees))
	}
	switch {
	case r.Failed():
		return cell{"FAIL: " + summary, bad}
	case r.Interrupted:
		return cell{"INTERRUPTED: " + summary, warn}
	case len(parts) > 1:
		return cell{"INCOMPLETE: " + summary, warn}
	}
	return cell{"PASS: " + summary, good}
}

// matrix returns a table with a row for each program and a column for each
// engine, leaving out the rows and columns where show gives nothing.
func matrix(r *bench.Run, title string, show func(bench.Program, bench.Measurement) cell) table {
	tab := table{Title: title, Header: []string{"program"}}
	for _, e := range r.Engines {
		if slices.ContainsFunc(r.Programs, func(p bench.Program) bool { return show(p, p.On(e.Name)) != cell{} }) {
			tab.Header = append(tab.Header, e.Name)
		}
	}
	for _, p := range r.Programs {
		row := []cell{text(p.Name)}
		for _, engine := range tab.Header[1:] {
			row = append(row, show(p, p.On(engine)))
		}
		if slices.ContainsFunc(row[1:], func(c cell) bool { return c != cell{} }) {
			tab.Rows = append(tab.Rows, row)
		}
	}
	return tab
}

func timingCell(t bench.Timing) cell {
	if len(t.Seconds) == 0 {
		return cell{}
	}
	return text(withSpread(bench.Median(t.Seconds), duration))
}

func runTable(r *bench.Run) table {
	few := false
	tab := matrix(r, "Run time", func(_ bench.Program, m bench.Measurement) cell {
		c := timingCell(m.Run)
		if c == (cell{}) {
			return statusCell(m.Status)
		}
		if few = few || !bench.Median(m.Run.Seconds).Bounded(); m.Status != bench.OK {
			c.Tone = warn
		}
		return c
	})
	noteClocks(&tab, r, func(m bench.Measurement) bench.Timing { return m.Run })
	if few {
		tab.Notes = append(tab.Notes, "±? marks too few samples for a 95% interval, which needs 6; see --count and --budget.")
	}
	return tab
}

func compileTable(r *bench.Run) table {
	tab := matrix(r, "Compile time", func(_ bench.Program, m bench.Measurement) cell { return timingCell(m.Compile) })
	noteClocks(&tab, r, func(m bench.Measurement) bench.Timing { return m.Compile })
	return tab
}

// noteClocks says which columns of a matrix are whole processes.
func noteClocks(tab *table, r *bench.Run, timing func(bench.Measurement) bench.Timing) {
	var processes, inProcess []string
	for _, engine := range tab.Header[1:] {
		i := slices.IndexFunc(r.Programs, func(p bench.Program) bool { return len(timing(p.On(engine)).Seconds) > 0 })
		if i >= 0 && timing(r.Programs[i].On(engine)).Process {
			processes = append(processes, engine)
		} else if i >= 0 {
			inProcess = append(inProcess, engine)
		}
	}
	switch {
	case processes == nil && inProcess == nil:
		tab.Title = "Results"
	case processes == nil:
		tab.Title += ", in process"
	case inProcess == nil:
		tab.Title += ", whole process"
	default:
		tab.Notes = append(tab.Notes, fmt.Sprintf("Not comparable: %s as a whole process; %s in process.", strings.Join(processes, ", "), strings.Join(inProcess, ", ")))
	}
}

// memoryTable is empty unless there are processes to compare.
func memoryTable(r *bench.Run) table {
	tab := matrix(r, "Peak memory", func(_ bench.Program, m bench.Measurement) cell {
		if len(m.PeakBytes) == 0 {
			return cell{}
		}
		return text(humanize.IBytes(uint64(bench.Median(m.PeakBytes).Center)))
	})
	if len(tab.Header) <= 2 {
		return table{}
	}
	return tab
}

func speedTable(r *bench.Run) table {
	standings := map[string]bench.Standing{}
	for _, s := range r.Standings() {
		standings[s.Engine] = s
	}
	tab := matrix(r, "Speed-up", func(p bench.Program, m bench.Measurement) cell {
		ratio, ok := standings[m.Engine].On(p.Name)
		if !ok {
			return cell{}
		}
		return cell{withSpread(ratio.Estimate, times), ratioTone(ratio.Estimate)}
	})
	tab.Footer = [][]cell{{{"geomean", bold}}, {{"median", bold}}, {text("programs")}}
	for _, engine := range tab.Header[1:] {
		s := standings[engine]
		for i, figure := range []cell{{times(s.Geomean), bold}, {times(s.Median), bold}, text(fmt.Sprint(len(s.Ratios)))} {
			figure.Text = underCentres(figure.Text)
			tab.Footer[i] = append(tab.Footer[i], figure)
		}
		tab.Notes = append(tab.Notes, describeStanding(s)+".")
	}
	return tab
}

func ratioTone(e bench.Estimate) tone {
	switch {
	case e.Lo > 1:
		return good
	case e.Hi < 1:
		return warn
	}
	return plain
}

func describeStanding(s bench.Standing) string {
	if len(s.Rivals) == 1 {
		return s.Engine + " against " + s.Rivals[0]
	}
	return s.Engine + " against the fastest of " + strings.Join(s.Rivals, ", ")
}
