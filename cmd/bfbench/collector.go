package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// postponeCollection puts the first garbage collection off until the heap has
// 64 MB rather than 4, which spares most compilations all of them. Later ones
// come as usual, so a huge source takes no more memory.
func postponeCollection(sourceBytes int) {
	const neverReaches = 8 << 10 // a source this short stays under 4 MB anyway
	if sourceBytes < neverReaches || os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(1600) // the first goal is this percentage of 4 MB
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
