package bench

// Cover is what one grammar's selector made of one program.
type Cover struct {
	Grammar    string `json:"grammar"`
	Trees      int    `json:"trees"`
	Selected   int    `json:"selected"`             // the cost of the rules that the tables picked
	Optimum    int    `json:"optimum"`              // the least cost, by dynamic programming
	Greedy     int    `json:"greedy"`               // the cost of maximal munch
	Suboptimal int    `json:"suboptimal,omitempty"` // trees whose selected cost is not the optimum
}
