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
		t.table(tab)
	}
	for _, p := range runProblems(r) {
		t.problem(p)
	}
	t.line(runVerdict(r))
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
	}
	wrong = append(wrong, coverProblems(r.Programs)...)
	return append(minor, wrong...)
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
	if totals := bench.TotalCovers(r.Programs); totals != nil {
		summary += "; " + describeCovers(totals)
	}
	return verdict(r.Failed(), len(parts) > 1, r.Setup, summary)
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

func codeTable(r *bench.Run) table {
	return matrix(r, "Code size in bytes", func(_ bench.Program, m bench.Measurement) cell {
		if m.CodeBytes == 0 {
			return cell{}
		}
		return text(count(m.CodeBytes))
	})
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
		return ratioCell(ratio.Estimate)
	})
	footer := func(label string, figure func(bench.Standing) string) {
		row := []cell{{label, bold}}
		for _, engine := range tab.Header[1:] {
			row = append(row, cell{underCentres(figure(standings[engine])), bold})
		}
		tab.Footer = append(tab.Footer, row)
	}
	footer("programs", func(s bench.Standing) string { return count(len(s.Ratios)) })
	footer("median", func(s bench.Standing) string { return times(s.Median()) })
	footer("geomean", func(s bench.Standing) string { return times(s.Geomean().Center) })
	if mixesSizes(r.Standings()) {
		footer(workloadsLabel, func(s bench.Standing) string { return times(s.Workloads().Geomean().Center) })
	}
	for _, engine := range tab.Header[1:] {
		tab.Notes = append(tab.Notes, describeStanding(standings[engine])+".")
	}
	return tab
}

const workloadsLabel = "geomean, rival ≥1ms"

// mixesSizes reports whether there are both workloads and tiny programs.
func mixesSizes(standings []bench.Standing) bool {
	return slices.ContainsFunc(standings, func(s bench.Standing) bool {
		n := len(s.Workloads().Ratios)
		return 0 < n && n < len(s.Ratios)
	})
}

// ratioCell marks a ratio whose whole interval is on one side of 1.
func ratioCell(e bench.Estimate) cell {
	c := text(withSpread(e, times))
	switch {
	case e.Center == 0:
		c = text(underCentres(times(0)))
	case e.Lo > 1:
		c.Tone = good
	case e.Hi < 1:
		c.Tone = warn
	}
	return c
}

func describeStanding(s bench.Standing) string {
	subject := s.Engine
	if s.Precompiled {
		subject += " (without its compile time)"
	}
	if len(s.Rivals) == 1 {
		return subject + " against " + s.Rivals[0]
	}
	return subject + " against the fastest of " + strings.Join(s.Rivals, ", ")
}
