package workloads

import (
	"fmt"
	"strings"
)

// automaton is a row of live and dead sites. In each generation, a site's fate
// depends on a weighted sum of the sites around it.
type automaton struct {
	width, height int
	steps         int    // generations between pictures
	spread        string // from a live site, adds its weight to its neighbours' sums
	ladder        string // turns a sum into the site's next state
	next          func(site func(offset int) int) int
}

func rule30(pictures int) job {
	return automaton{
		width: 200, height: 1, steps: 20,
		spread: "<<+>>>++>>>++++<<<<",
		ladder: "[-<+>[-[-[-[-<->[-]]]]]]",
		next:   func(site func(int) int) int { return site(-1) ^ (site(0) | site(1)) },
	}.job(pictures)
}

func life(pictures int) job {
	const width = 48
	return automaton{
		width: width, height: 24, steps: 10,
		spread: fmt.Sprintf("(<)%d++(>>>++)2(>)%d++>>>+>>>++(>)%[2]d++(>>>++)2(<)%d", 3*width+2, 3*width-6, 3*width+4),
		ladder: "([-)5<+>([-)3<->[-](])8",
		next: func(site func(int) int) int {
			neighbours := site(-1) + site(1)
			for offset := width - 1; offset <= width+1; offset++ {
				neighbours += site(offset) + site(-offset)
			}
			if neighbours == 3 || neighbours == 2 && site(0) == 1 {
				return 1
			}
			return 0
		},
	}.job(pictures)
}

func (m automaton) job(pictures int) job {
	source := terse(fmt.Sprintf(`
# After a margin comes a record for each site: mark; state; sum
(>>>)%[1]d>>>,[(-)48[->+<]+>>>,]<<<[<<<]
,[
  [[-]
    >>>[>[-%[2]s]>>]
    <<<[>>%[3]s(<)5]
  ,]
  >>>[(>[->+++<<+>]<-[->+<]+>>(+)32.[-]>)%[1]d<(+)10.[-]>]<<<[<<<]
,]`, m.width, m.spread, m.ladder))

	start := pick(random(), "001", m.width*m.height)
	sites, next := make([]int, len(start)), make([]int, len(start))
	for i := range sites {
		sites[i] = int(start[i] - '0')
	}
	var here int
	site := func(offset int) int {
		if i := here + offset; i >= 0 && i < len(sites) {
			return sites[i]
		}
		return 0
	}
	var output strings.Builder
	for range pictures {
		for range m.steps {
			for here = range sites {
				next[here] = m.next(site)
			}
			sites, next = next, sites
		}
		for i, state := range sites {
			output.WriteByte(" #"[state])
			if (i+1)%m.width == 0 {
				output.WriteByte('\n')
			}
		}
	}
	return job{source, start + end + strings.Repeat(tally(m.steps), pictures) + end, output.String()}
}
