package workloads

import (
	"fmt"
	"strings"

	"github.com/bfbench/bfbench/corpus/internal/asm"
)

const (
	purses       = 6  // counters that the rooms change
	roomsPerWing = 24 // a room's address is its wing, and its door in the wing
)

// room is a state of the maze. Leaving it adds gift, and factor times purse
// from, to purse to.
type room struct {
	text                   string
	exits                  [2]int
	from, to, factor, gift int
}

// maze is a large program that is mostly cold: two levels of dispatch over
// hundreds of rooms, each with its own code. The input is l or r to leave a room, and
// ? to describe it. A longer walk gets a larger maze.
func maze(moves int) job {
	r := random()
	rooms := make([]room, roomsPerWing*min(12+moves/25_000, 256))
	for i := range rooms {
		from := r.IntN(purses)
		rooms[i] = room{
			text:  fmt.Sprintf("Room %d: %s %s ", i, word(r), word(r)),
			exits: [2]int{(i + 1) % len(rooms), r.IntN(len(rooms))},
			from:  from, to: (from + 1 + r.IntN(purses-1)) % purses,
			factor: r.IntN(7) - 3, gift: r.IntN(19) - 9,
		}
	}

	input := pick(r, strings.Repeat("lr", 12)+"?", moves)
	var output strings.Builder
	var purse [purses]byte
	here := rooms[0]
	for _, move := range input {
		if move == '?' {
			fmt.Fprintf(&output, "%s%d\n", here.text, purse[here.from])
			continue
		}
		purse[here.to] += byte(here.gift + here.factor*int(purse[here.from]))
		here = rooms[here.exits[strings.IndexRune("lr", move)]]
	}
	return job{mazeSource(rooms), input + end, output.String()}
}

func mazeSource(rooms []room) string {
	var a asm.Asm
	shown, looked, purse := a.Var(), a.Var(), a.Vars(purses)
	nextWing, nextDoor, wing, door, move := a.Var(), a.Var(), a.Var(), a.Var(), a.Var()
	goTo := func(i int) {
		a.Add(nextWing, i/roomsPerWing)
		a.Add(nextDoor, i%roomsPerWing)
	}
	visit := func(i int) {
		here := rooms[i]
		from, to := purse+asm.Cell(here.from), purse+asm.Cell(here.to)
		leave := func(exit int) func() {
			return func() {
				a.CopyTimes(from, to, here.factor)
				a.Add(to, here.gift)
				goTo(here.exits[exit])
			}
		}
		a.Switch(move, asm.Cases{0: leave(0), 'r' - 'l': leave(1)}, func() {
			a.Print(here.text)
			a.Copy(from, shown)
			a.Add(looked, 1)
			goTo(i)
		})
	}
	wings := asm.Cases{}
	for w := range len(rooms) / roomsPerWing {
		doors := asm.Cases{}
		for d := range roomsPerWing {
			doors[d] = func() { visit(w*roomsPerWing + d) }
		}
		wings[w] = func() { a.Switch(door, doors, asm.Nothing) }
	}
	a.EachByte(move, func() {
		a.Add(move, -'l')
		a.Switch(wing, wings, asm.Nothing)
		a.Move(nextWing, wing)
		a.Move(nextDoor, door)
		a.Repeat(looked, func() {
			a.PrintCell(shown, 3)
			a.Clear(shown)
			a.Print("\n")
		})
	})
	return a.Source()
}
