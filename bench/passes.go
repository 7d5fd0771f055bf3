package bench

// PassStudy is what each pass costs and buys.
type PassStudy struct{ Setup }

func (f *benchFile) passes(s *PassStudy) { f.begin(s.Setup) }
