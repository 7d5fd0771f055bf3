package bench

import (
	"context"
	"slices"

	"github.com/bfbench/bfbench/corpus"
	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/naive"
	"github.com/bfbench/bfbench/engines/passes"
)

// PassStudy is what each pass costs and buys.
type PassStudy struct {
	Setup
	Engine   string        `json:"engine"` // that the run times are of
	Programs []PassProgram `json:"programs"`
}

// PassProgram is the study of one case.
type PassProgram struct {
	Name   string      `json:"name"`
	Stages []Stage     `json:"stages"` // the parser, and then each pass in turn
	Full   Measurement `json:"full"`   // with every pass
	// Without has the passes whose absence changes the optimised program.
	Without []Omission `json:"without,omitempty"`
}

// Omission is a program with every run of one pass left out.
type Omission struct {
	Pass string `json:"pass"`
	Measurement
}

// StudyPasses times each of list on each case, and times the case on engine
// with that pass left out. If ctx is cancelled it returns what it has.
func StudyPasses(ctx context.Context, cases []corpus.Case, engine engines.Engine, list []passes.Pass, plan Plan) (*PassStudy, error) {
	if err := checkSyntax(cases); err != nil {
		return nil, err
	}
	study := &PassStudy{Setup: newSetup(list, plan), Engine: engine.Name(), Programs: make([]PassProgram, 0, len(cases))}
	var groups [][]sampler
	for i := 0; i < len(cases) && ctx.Err() == nil; i++ {
		plan.report(Step{PhaseChecking, i, len(cases), cases[i].Name})
		study.Programs = append(study.Programs, PassProgram{Name: cases[i].Name})
		group, err := study.Programs[i].check(ctx, trial{plan: plan, c: &cases[i], passes: list, engine: engine})
		if err != nil {
			return nil, err
		}
		groups = append(groups, group)
	}
	err := plan.interleave(ctx, groups)
	study.Interrupted = ctx.Err() != nil
	return study, err
}

// check fills in all but the times, and returns what is to be timed. full is
// the trial with every pass.
func (p *PassProgram) check(ctx context.Context, full trial) (group []sampler, err error) {
	if p.Stages, err = describeStages(full.c, full.passes); err != nil {
		return nil, err
	}
	if p.Without, err = omissions(full.c, full.passes); err != nil {
		return nil, err
	}
	want, err := expect(ctx, full.c, full.plan)
	if err != nil {
		return nil, err
	}
	full.Measurement = &p.Full
	trials := []*trial{&full}
	for i := range p.Without {
		t := full
		t.Measurement, t.passes = &p.Without[i].Measurement, without(full.passes, p.Without[i].Pass)
		trials = append(trials, &t)
	}
	group = []sampler{&stageTimer{plan: full.plan, c: full.c, passes: full.passes, stages: p.Stages}}
	for _, t := range trials {
		if err := t.checkAndCount(ctx, want); err != nil {
			return nil, err
		}
		group = append(group, t)
	}
	return group, nil
}

// checkAndCount checks t and prepares it, and has the naive engine count its operations.
func (t *trial) checkAndCount(ctx context.Context, want *expectation) error {
	t.Engine = t.engine.Name()
	first, err := t.check(ctx, want)
	t.prepare(first)
	if err != nil || !t.Status.Ran() || t.Operations > 0 {
		return err
	}
	counter := trial{Measurement: &Measurement{Engine: t.Engine}, plan: t.plan, c: t.c, passes: t.passes, engine: naive.Engine{}}
	_, err = counter.check(ctx, want)
	if t.Operations = counter.Operations; counter.Status == Wrong {
		*t.Measurement = *counter.Measurement
	}
	return err
}

// omissions returns the passes that c would come out differently without.
func omissions(c *corpus.Case, list []passes.Pass) ([]Omission, error) {
	full, err := optimised(c, list)
	if err != nil {
		return nil, err
	}
	var all []Omission
	for i, pass := range list {
		if slices.IndexFunc(list, named(pass.Name)) < i {
			continue
		}
		// A pass that fails without this one is a fault for the check to report.
		if code, err := optimised(c, without(list, pass.Name)); err != nil || code != full {
			all = append(all, Omission{Pass: pass.Name})
		}
	}
	return all, nil
}

func optimised(c *corpus.Case, list []passes.Pass) (string, error) {
	p, err := parse(c, list)
	if err != nil {
		return "", err
	}
	code, err := p.IR()
	if err != nil {
		return "", err
	}
	return code.String(), nil
}

func named(name string) func(passes.Pass) bool {
	return func(p passes.Pass) bool { return p.Name == name }
}

func without(list []passes.Pass, name string) []passes.Pass {
	return slices.DeleteFunc(slices.Clone(list), named(name))
}

// Failed reports whether any result is wrong.
func (s *PassStudy) Failed() bool {
	return slices.ContainsFunc(s.Programs, func(p PassProgram) bool {
		return p.Full.Status == Wrong || slices.ContainsFunc(p.Without, func(o Omission) bool { return o.Status == Wrong })
	})
}

// Incomplete reports whether the study, or a program with every pass, was
// stopped before its end. A timeout without a pass is only that pass's gain.
func (s *PassStudy) Incomplete() bool {
	return s.Interrupted || slices.ContainsFunc(s.Programs, func(p PassProgram) bool {
		return p.Full.Status == Timeout || p.Full.Status == Stopped
	})
}
