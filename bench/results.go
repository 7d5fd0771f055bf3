// Package bench measures engines and passes on a corpus, checking every run that
// it times, and holds the results in the form that results.json stores.
package bench

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
)

// FormatVersion is the version of results.json that this package writes. Adding
// a field does not change it; changing what a field means does.
const FormatVersion = 1

// MaxFile is the size, in bytes, of the largest file of results that is read.
const MaxFile = 1 << 30

// Results is what one output folder holds. Each command fills its own part.
type Results struct {
	Version int        `json:"version"`
	Run     *Run       `json:"run,omitempty"`
	Passes  *PassStudy `json:"passes,omitempty"`
}

// ParseResults reads the contents of a results.json.
func ParseResults(data []byte) (Results, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var header struct{ Version int }
	if err := json.Unmarshal(data, &header); err != nil {
		return Results{}, err
	}
	if header.Version < 1 || header.Version > FormatVersion {
		return Results{}, fmt.Errorf("format version %d; this bfbench reads versions 1 to %d", header.Version, FormatVersion)
	}
	var r Results
	if err := json.Unmarshal(data, &r); err != nil {
		return Results{}, err
	}
	if r.Passes != nil && slices.ContainsFunc(r.Passes.Programs, func(p PassProgram) bool { return len(p.Stages) == 0 }) {
		return Results{}, errors.New("a program in the study of passes has no stages")
	}
	return r, nil
}

// Run is a corpus checked and timed on some engines.
type Run struct {
	Setup
	Engines  []EngineInfo `json:"engines"`
	Programs []Program    `json:"programs"`
}

// EngineInfo names an engine that took part.
type EngineInfo struct {
	Name     string `json:"name"`
	Spec     string `json:"spec"` // the value of --engine
	External bool   `json:"external,omitempty"`
}

// Program is one case of a run.
type Program struct {
	Name         string        `json:"name"`
	Covers       []Cover       `json:"covers,omitempty"`
	CoverError   string        `json:"coverError,omitempty"` // why the covers could not be checked
	Measurements []Measurement `json:"measurements"`
}

// On returns the program's measurement on the named engine, which is NotRun if
// there is none.
func (p Program) On(engine string) Measurement {
	for _, m := range p.Measurements {
		if m.Engine == engine {
			return m
		}
	}
	return Measurement{Engine: engine, Status: NotRun}
}

// Status says whether an engine ran a program correctly.
type Status string

// The statuses.
const (
	OK        Status = "ok"
	Unchecked Status = "unchecked" // it ran, but nothing could say what is right
	Wrong     Status = "wrong"     // a mismatch, a crash or a failure to compile
	Timeout   Status = "timeout"
	Stopped   Status = "stopped" // it reached the limit on memory or on output
	NotRun    Status = "not run" // the run was interrupted first
)

// Ran reports whether the engine got to the end without a known fault, so that
// its times mean something.
func (s Status) Ran() bool { return s == OK || s == Unchecked }

// Measurement is one program on one engine.
type Measurement struct {
	Engine     string    `json:"engine"`
	Status     Status    `json:"status"`
	Detail     string    `json:"detail,omitempty"`    // what went wrong
	Reproduce  string    `json:"reproduce,omitempty"` // a shell command that shows it
	Compile    Timing    `json:"compile,omitzero"`
	Run        Timing    `json:"run,omitzero"`
	CodeBytes  int       `json:"codeBytes,omitempty"`
	Operations int64     `json:"operations,omitempty"` // executed, if the engine counts them
	PeakBytes  []float64 `json:"peakBytes,omitempty"`  // resident, for each sample of a process
}

// Timing is the samples of one activity.
type Timing struct {
	Process bool      `json:"process,omitempty"` // timed from a process's start to its end
	Seconds []float64 `json:"seconds"`
	Batches []int     `json:"batches"` // how many repetitions each sample is the mean of
}

// UnmarshalJSON refuses samples that nothing could have measured.
func (t *Timing) UnmarshalJSON(data []byte) error {
	type fields Timing
	if err := json.Unmarshal(data, (*fields)(t)); err != nil {
		return err
	}
	if len(t.Batches) != len(t.Seconds) || slices.ContainsFunc(t.Seconds, func(s float64) bool { return s <= 0 }) {
		return errors.New("a timing needs seconds above zero, and a batch size for each")
	}
	return nil
}

func (t *Timing) add(r reading) {
	t.Seconds = append(t.Seconds, max(r.total, time.Nanosecond).Seconds()/float64(r.batch))
	t.Batches = append(t.Batches, r.batch)
}

// Tally counts the measurements of each status.
func (r *Run) Tally() map[Status]int {
	tally := map[Status]int{}
	for _, p := range r.Programs {
		for _, m := range p.Measurements {
			tally[m.Status]++
		}
	}
	return tally
}

// Failed reports whether any result is wrong or any cover is not optimal.
func (r *Run) Failed() bool {
	return r.Tally()[Wrong] > 0 || slices.ContainsFunc(r.Programs, Program.BadCover)
}

// BadCover reports whether a selector failed on p, or missed the optimum.
func (p Program) BadCover() bool {
	return p.CoverError != "" || slices.ContainsFunc(p.Covers, func(c Cover) bool { return c.Suboptimal > 0 })
}

// Incomplete reports whether anything was stopped before its end.
func (r *Run) Incomplete() bool {
	tally := r.Tally()
	return r.Interrupted || tally[Timeout]+tally[Stopped] > 0
}
