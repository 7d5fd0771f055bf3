package reports

import (
	"fmt"

	"github.com/bfbench/bfbench/bench"
)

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

// verdict puts a word for how things went before a summary.
func verdict(failed, incomplete bool, s bench.Setup, summary string) cell {
	switch {
	case failed:
		return cell{"FAIL: " + summary, bad}
	case s.Interrupted:
		return cell{"INTERRUPTED: " + summary, warn}
	case incomplete:
		return cell{"INCOMPLETE: " + summary, warn}
	}
	return cell{"PASS: " + summary, good}
}
