package bench

import "slices"

// Standing is one engine's speed against its rivals, over a whole run.
type Standing struct {
	Engine  string
	Rivals  []string // on each program the fastest of these is the yardstick
	Ratios  []Ratio
	Geomean float64
	Median  float64
}

// Ratio is how many times as fast as a rival an engine ran a program.
type Ratio struct {
	Program string
	Rival   string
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

// Standings compares the run times of each engine that has a rival. A time taken
// in process is never set against that of a whole process.
func (r *Run) Standings() []Standing {
	var all []Standing
	for _, e := range r.Engines {
		s := Standing{Engine: e.Name, Rivals: r.rivals(e)}
		var centres []float64
		for _, p := range r.Programs {
			if ratio, ok := p.ratio(e.Name, s.Rivals); ok {
				s.Ratios = append(s.Ratios, ratio)
				centres = append(centres, ratio.Center)
			}
		}
		if len(centres) > 0 {
			s.Geomean, s.Median = Geomean(centres), Median(centres).Center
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
		if ratio := Median(other.Seconds).Over(Median(own.Seconds)); !ok || ratio.Center < best.Center {
			best, ok = Ratio{p.Name, rival, ratio}, true
		}
	}
	return best, ok
}
