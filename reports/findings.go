package reports

type finding struct {
	Title  string
	Fields []field
}

type field struct {
	Label, Text string
	Wrap        bool
}

func loadFindings(string) ([]finding, bool, error) { return nil, false, nil }
