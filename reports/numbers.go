package reports

import (
	"fmt"
	"math"
	"strconv"

	"github.com/dustin/go-humanize"

	"github.com/bfbench/bfbench/bench"
)

// digits returns v to three significant digits, or whole if it is larger.
func digits(v float64) string {
	decimals := 0
	for limit := 99.95; v != 0 && math.Abs(v) < limit && decimals < 6; limit /= 10 {
		decimals++
	}
	return strconv.FormatFloat(v, 'f', decimals, 64)
}

func duration(seconds float64) string {
	for _, unit := range []string{"s", "ms", "µs"} {
		if seconds >= 0.9995 {
			return digits(seconds) + unit
		}
		seconds *= 1000
	}
	return digits(seconds) + "ns"
}

// times returns a ratio, where 0 stands for one that was not measured.
func times(ratio float64) string {
	if ratio == 0 {
		return "-"
	}
	return digits(ratio) + "x"
}

// withSpread returns an estimate's centre and the width of its interval, padded
// so that the centres line up in a column.
func withSpread(e bench.Estimate, format func(float64) string) string {
	spread := "±?"
	if e.Bounded() {
		spread = fmt.Sprintf("±%.0f%%", 100*e.Spread())
	}
	return fmt.Sprintf("%s %-4s", format(e.Center), spread)
}

// change returns how far a ratio is from 1, as a percentage.
func change(ratio float64) string { return fmt.Sprintf("%+.1f%%", 100*(ratio-1)) }

// underCentres pads s to line up with the centres that withSpread gives.
func underCentres(s string) string { return s + "     " }

func count[N int | int64](n N) string { return humanize.Comma(int64(n)) }
