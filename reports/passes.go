package reports

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/bfbench/bfbench/bench"
)

// Passes writes a study of passes. With each, every program has its own tables.
func (t *Text) Passes(s *bench.PassStudy, each bool) {
	for i := 0; each && len(s.Programs) > 1 && i < len(s.Programs); i++ {
		t.table(costTable(s.Programs[i : i+1]))
		t.table(omissionTable(s.Programs[i]))
	}
	if len(s.Programs) == 1 {
		t.table(costTable(s.Programs))
		t.table(omissionTable(s.Programs[0]))
	} else {
		t.table(pipelineTable(s))
		t.table(costTable(s.Programs))
		t.table(gainTable(s))
	}
	for _, p := range passProblems(s) {
		t.problem(p)
	}
	t.line(passVerdict(s))
}

func passVerdict(s *bench.PassStudy) cell {
	summary := fmt.Sprintf("%s on %s, with each pass left out in turn", counted(len(s.Programs), "program"), s.Engine)
	if s.Failed() {
		summary += ": some results are wrong"
	}
	return verdict(s.Failed(), s.Incomplete(), s.Setup, summary)
}

func passProblems(s *bench.PassStudy) (problems []problem) {
	for _, p := range s.Programs {
		if p.Full.Status != bench.OK && p.Full.Status != bench.NotRun {
			problems = append(problems, measurementProblem(s.Setup, p.Name, p.Full))
		}
		for _, o := range p.Without {
			if o.Status == bench.Wrong {
				problems = append(problems, measurementProblem(s.Setup, p.Name+" without "+o.Pass, o.Measurement))
			}
		}
	}
	return problems
}

// figure returns a count, or a dash for one that was not taken.
func figure[N int | int64](n N) cell {
	if n == 0 {
		return cell{"-", faint}
	}
	return text(count(n))
}

func totalSeconds(costs []bench.Cost) (total float64) {
	for _, c := range costs {
		total += c.Seconds
	}
	return total
}

func seconds(s float64) cell {
	if s == 0 {
		return cell{"-", faint}
	}
	return text(duration(s))
}

func costTable(programs []bench.PassProgram) table {
	tab := table{
		Title:  "What each pass costs and rewrites, summed over " + counted(len(programs), "program"),
		Header: []string{"pass", "time", "share", "allocs", "bytes", "rewrites", "IR before", "after", "cover before", "after"},
	}
	if len(programs) == 1 {
		tab.Title = programs[0].Name + ": what each pass costs and rewrites"
	}
	costs := bench.Costs(programs)
	total := totalSeconds(costs)
	var before bench.Cost
	for _, c := range costs {
		share := cell{"-", faint}
		if total > 0 {
			share = text(fmt.Sprintf("%.1f%%", 100*c.Seconds/total))
		}
		tab.Rows = append(tab.Rows, []cell{
			text(c.Name), seconds(c.Seconds), share, text(count(c.Allocations)), text(humanize.IBytes(uint64(c.Bytes))), figure(c.Rewrites),
			figure(before.Size), after(before.Size, c.Size), figure(before.Cover), after(before.Cover, c.Cover),
		})
		before = c
	}
	return tab
}

func after(before, now int) cell {
	if now == before {
		return cell{count(now), faint}
	}
	return text(count(now))
}

// omissionTable gives one program's own figures with each pass left out.
func omissionTable(p bench.PassProgram) table {
	tab := table{
		Title:  p.Name + ": with one pass left out",
		Header: []string{"left out", "run time", "ratio", "operations", "code bytes"},
		Notes:  []string{"Without any other one pass, the optimised program is the same."},
	}
	for _, o := range slices.Concat([]bench.Omission{{Pass: "none", Measurement: p.Full}}, p.Without) {
		time, ratio := statusCell(o.Status), cell{}
		if len(o.Run.Seconds) > 0 {
			time = timingCell(o.Run)
		}
		if len(o.Run.Seconds) > 0 && len(p.Full.Run.Seconds) > 0 && len(tab.Rows) > 0 {
			ratio = ratioCell(bench.Median(o.Run.Seconds).Over(bench.Median(p.Full.Run.Seconds)))
		}
		tab.Rows = append(tab.Rows, []cell{text(o.Pass), time, ratio, figure(o.Operations), figure(o.CodeBytes)})
	}
	return tab
}

func gainTable(s *bench.PassStudy) table {
	tab := table{
		Title:  "What each pass buys, on " + s.Engine,
		Header: []string{"pass", "programs", "run time", "operations", "code size", "most", "on"},
		Notes: []string{
			"Ratios are without the pass over with it: geometric means over the programs that then come out differently.",
			"A pass has no such programs if it never applies, or if other passes make up for it.",
		},
	}
	for _, g := range bench.Gains(s.Programs) {
		tab.Rows = append(tab.Rows, []cell{
			text(g.Pass), text(count(g.Programs)), ratioCell(g.Time), text(times(g.Operations)), text(times(g.Code)), text(times(g.Most)), text(g.MostOn),
		})
		if g.Timeouts > 0 {
			tab.Notes = append(tab.Notes, fmt.Sprintf("Without %s, %s timed out, which its ratios leave out.", g.Pass, counted(g.Timeouts, "program")))
		}
	}
	return tab
}

// pipelineTable has a line on each program.
func pipelineTable(s *bench.PassStudy) table {
	tab := table{
		Title:  "The pipeline on each program",
		Header: []string{"program", "passes", "IR before", "after", "cover before", "after", "operations", "run time", "needs most"},
	}
	for i, p := range s.Programs {
		one := s.Programs[i : i+1]
		first, last := p.Stages[0], p.Stages[len(p.Stages)-1]
		needed, most := cell{}, 1.0
		for _, g := range bench.Gains(one) {
			if g.Operations > most {
				needed, most = text(g.Pass+" "+times(g.Operations)), g.Operations
			}
		}
		tab.Rows = append(tab.Rows, []cell{
			text(p.Name), seconds(totalSeconds(bench.Costs(one)[1:])), figure(first.Size), figure(last.Size), figure(first.Cover), figure(last.Cover),
			figure(p.Full.Operations), timingCell(p.Full.Run), needed,
		})
	}
	tab.Notes = []string{"A program needs most the pass without which it executes the most operations."}
	return tab
}
