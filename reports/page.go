package reports

import (
	"bytes"
	"cmp"
	_ "embed" // for the page's template and styles
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/bfbench/bfbench/bench"
	"github.com/bfbench/bfbench/fuzz"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyles string
)

// page is all that report.html shows. A nil part is left out.
type page struct {
	Styles   template.CSS
	Verdicts []cell // the worst first
	Problems []problem
	Setups   []string

	Run      *runPart
	Passes   *passPart
	Findings []finding
}

type runPart struct {
	Matrix         table
	More           []table
	Speed          *chart
	Totals, Covers table
	Engines        []bench.EngineInfo
}

type passPart struct {
	Gains    *chart
	Tables   []table
	Pipeline table
	Programs []passProgram
}

type passProgram struct {
	Name   string
	Tables []table
}

func newPage(r bench.Results, findings []*fuzz.Finding) *page {
	p := &page{Styles: template.CSS(pageStyles)}
	if r.Run != nil {
		run := longestFirst(*r.Run)
		p.add(runVerdict(run), runProblems(run), run.Setup)
		p.Run = &runPart{
			Matrix: runTable(run), More: []table{compileTable(run), codeTable(run), memoryTable(run), speedTable(run)}, Speed: speedChart(run),
			Totals: coverTotals(run.Programs), Covers: coverTable(run.Programs), Engines: run.Engines,
		}
	}
	if study := r.Passes; study != nil {
		p.add(passVerdict(study), passProblems(study), study.Setup)
		p.Passes = &passPart{Gains: gainChart(study), Tables: []table{gainTable(study), costTable(study.Programs)}, Pipeline: pipelineTable(study)}
		for i, program := range study.Programs {
			p.Passes.Programs = append(p.Passes.Programs, passProgram{program.Name, []table{costTable(study.Programs[i : i+1]), omissionTable(program)}})
		}
	}
	for _, f := range findings {
		p.Findings = append(p.Findings, describeFinding(f))
	}
	if findings != nil {
		p.Verdicts = append(p.Verdicts, verdict(true, false, bench.Setup{}, counted(len(findings), "fuzz finding")))
	}
	rank := map[tone]int{bad: 0, warn: 1, good: 2}
	slices.SortStableFunc(p.Verdicts, func(a, b cell) int { return rank[a.Tone] - rank[b.Tone] })
	slices.SortStableFunc(p.Problems, func(a, b problem) int { return rank[a.Heading.Tone] - rank[b.Heading.Tone] })
	return p
}

// longestFirst puts the programs that failed at the top, and then the workloads.
func longestFirst(r bench.Run) *bench.Run {
	weights := map[string]float64{}
	for _, p := range r.Programs {
		for _, m := range p.Measurements {
			if m.Status == bench.Wrong {
				weights[p.Name] = math.Inf(1)
			} else if m.Status == bench.Timeout {
				weights[p.Name] += r.TimeoutSeconds
			} else if len(m.Run.Seconds) > 0 {
				weights[p.Name] += bench.Median(m.Run.Seconds).Center
			}
		}
	}
	r.Programs = slices.SortedStableFunc(slices.Values(r.Programs), func(a, b bench.Program) int { return cmp.Compare(weights[b.Name], weights[a.Name]) })
	return &r
}

func (p *page) add(verdict cell, problems []problem, s bench.Setup) {
	p.Verdicts, p.Problems = append(p.Verdicts, verdict), append(p.Problems, problems...)
	if setup := s.Describe(); !slices.Contains(p.Setups, setup) {
		p.Setups = append(p.Setups, setup)
	}
}

func (p *page) render() ([]byte, error) {
	t, err := template.New("page").Funcs(template.FuncMap{"split": splitSpread}).Parse(pageTemplate)
	if err != nil {
		return nil, fmt.Errorf("the report's template: %w", err)
	}
	var out bytes.Buffer
	err = t.Execute(&out, p)
	return bytes.ToValidUTF8(out.Bytes(), []byte("\ufffd")), err
}

// splitSpread parts a cell's figure from the spread that withSpread put after it.
func splitSpread(s string) [2]string {
	figure, spread, found := strings.Cut(strings.TrimRight(s, " "), " ±")
	if found {
		spread = "±" + spread
	}
	return [2]string{figure, spread}
}
