package bench

import "slices"

// Standing is one engine's speed against its rivals, over a whole run.
type Standing struct {
	Engine      string
	Rivals      []string // on each program the fastest of these is the yardstick
	Precompiled bool     // it ran as an executable, whose compile time the ratios leave out
	Ratios      []Ratio
}

// Ratio is how many times as fast as a rival an engine ran a program.
type Ratio struct {
	Program      string
	Rival        string
	RivalSeconds float64
	Process      bool // both were timed as whole processes
	Estimate
}

// On returns the ratio for the named program.
func (s Standing) On(program string) (Ratio, bool) {
	i := slices.IndexFunc(s.Ratios, func(r Ratio) bool { return r.Program == program })
	if i < 0 {
		return Ratio{}, false
	}
	return s.Ratios[i], true
}

// Geomean returns the geometric mean of the ratios.
func (s Standing) Geomean() Estimate {
	var all []Estimate
	for _, r := range s.Ratios {
		all = append(all, r.Estimate)
	}
	return geomeanOf(all)
}

// Median returns the median of the ratios.
func (s Standing) Median() float64 {
	var centres []float64
	for _, r := range s.Ratios {
		centres = append(centres, r.Center)
	}
	return Median(centres).Center
}

// Workloads returns s without the programs that the rival runs, in process, in
// under a millisecond, which measure little but the start of a run.
func (s Standing) Workloads() Standing {
	s.Ratios = slices.DeleteFunc(slices.Clone(s.Ratios), func(r Ratio) bool { return !r.Process && r.RivalSeconds < 1e-3 })
	return s
}

// Standings compares the run times of each engine that has a rival. A time taken
// in process is never set against that of a whole process.
func (r *Run) Standings() []Standing {
	var all []Standing
	for _, e := range r.Engines {
		s := Standing{Engine: e.Name, Rivals: r.rivals(e)}
		for _, p := range r.Programs {
			if ratio, ok := p.ratio(e.Name, s.Rivals); ok {
				m := p.On(e.Name)
				s.Ratios, s.Precompiled = append(s.Ratios, ratio), m.Run.Process && len(m.Compile.Seconds) > 0
			}
		}
		if s.Ratios != nil {
			all = append(all, s)
		}
	}
	return all
}

// rivals returns the engines that e is judged by: every other implementation,
// where the built-in engines count as one; or, when only those ran, the first.
func (r *Run) rivals(e EngineInfo) []string {
	var names []string
	for _, other := range r.Engines {
		if other != e && (e.External || other.External) {
			names = append(names, other.Name)
		}
	}
	if first := r.Engines[0]; names == nil && first != e {
		return []string{first.Name}
	}
	return names
}

func (p Program) ratio(engine string, rivals []string) (best Ratio, ok bool) {
	own := p.On(engine).Run
	for _, rival := range rivals {
		other := p.On(rival).Run
		if len(own.Seconds) == 0 || len(other.Seconds) == 0 || own.Process != other.Process {
			continue
		}
		if theirs := Median(other.Seconds); !ok || theirs.Center < best.RivalSeconds {
			best, ok = Ratio{p.Name, rival, theirs.Center, own.Process, theirs.Over(Median(own.Seconds))}, true
		}
	}
	return best, ok
}
