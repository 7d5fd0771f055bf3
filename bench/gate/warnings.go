package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bfbench/bfbench/bench"
)

// warn adds what limits the comparison's worth.
func (c *Comparison) warn(before, after *File) {
	c.warnMissing("missing from the new results", before, after)
	c.warnMissing("missing from the old results", after, before)
	tests, weak := 0, 0
	for _, r := range c.rows() {
		if !r.Exact {
			tests++
		}
		if r.underpowered {
			weak++
		}
	}
	if tests > 0 && len(before.machines) > 0 && len(after.machines) > 0 && !slices.Equal(before.machines, after.machines) {
		c.Warnings = append(c.Warnings, fmt.Sprintf("measured on different machines, so times may differ for that reason alone (old: %s; new: %s)",
			strings.Join(before.machines, " and "), strings.Join(after.machines, " and ")))
	}
	if weak > 0 {
		c.Warnings = append(c.Warnings, fmt.Sprintf("%d of %d rows have too few samples to show a change on their own; that takes %d on each side",
			weak, tests, samplesNeeded(tests)))
	}
}

func (c *Comparison) warnMissing(where string, has, lacks *File) {
	const shown = 10
	var names []string
	for _, key := range has.keys {
		if lacks.values[key] == nil && !key.marker() && key.Unit != bench.UnitPeak {
			names = append(names, key.String())
		}
	}
	if len(names) == 0 {
		return
	}
	list := strings.Join(names[:min(len(names), shown)], ", ")
	if len(names) > shown {
		list += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	c.Warnings = append(c.Warnings, where+": "+list)
}
