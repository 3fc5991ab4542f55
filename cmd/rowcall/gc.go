package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// A large tab stays in memory all run, and by default the heap may grow to twice that. But a small
// heap with as small a share of room would be collected every few hundred calls.
const (
	ampleMemory    = 200 << 20 // what the heap and the stacks may come to in any case
	leastGCPercent = 20
	mostGCPercent  = 400 // it still holds for a moment after the heap has grown
)

// gcPercent returns the GOGC for so many bytes in use.
func gcPercent(used uint64) int {
	return max(leastGCPercent, min(int(100*ampleMemory/max(used, 1<<20))-100, mostGCPercent))
}

// paceGC sets GOGC now, and again after each collection.
func paceGC() {
	used := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(used)
	debug.SetGCPercent(gcPercent(used[0].Value.Uint64() + used[1].Value.Uint64()))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceGC() }, struct{}{})
}
