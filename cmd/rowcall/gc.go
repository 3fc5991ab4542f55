package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// A large tab stays in memory all run, and by default the heap may grow to twice that. But a small
// heap with as small a share of room would be collected every few hundred calls.
const (
	ampleMemory = 200 << 20 // what Go may hold in any case
	gcPercent   = 400       // for a heap that is far below that
)

// memoryLimit returns what Go may hold, given the bytes in use and those in gaps between live objects.
// The room to allocate is a fifth. Gaps take only objects of their own size, so they count for at most half of it.
func memoryLimit(used, gaps uint64) int64 {
	return int64(max(ampleMemory, used+max(used/5, used/10+gaps)))
}

// paceGC sets the memory limit now, and again after each collection. A GOGC set in that way
// would multiply whatever the next collection finds, such as a page that is being decoded.
func paceGC() {
	debug.SetGCPercent(gcPercent)
	debug.SetMemoryLimit(memoryLimit(
		sumOf("/gc/heap/live:bytes", "/memory/classes/heap/stacks:bytes", "/memory/classes/metadata/mspan/inuse:bytes", "/memory/classes/metadata/other:bytes"),
		sumOf("/memory/classes/heap/unused:bytes"),
	))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceGC() }, struct{}{})
}

func sumOf(names ...string) (sum uint64) {
	for _, name := range names {
		sample := []metrics.Sample{{Name: name}}
		if metrics.Read(sample); sample[0].Value.Kind() == metrics.KindUint64 { // a later Go may lack it
			sum += sample[0].Value.Uint64()
		}
	}
	return sum
}
