package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// A large tab stays in memory all run, and by default the heap may grow to twice that. But a small
// heap with the same share of room would be collected every few hundred calls.
const (
	gcRoom         = 64 << 20
	leastGCPercent = 20
	mostGCPercent  = 400 // it still holds for a moment after the heap has grown
)

// gcPercent returns the GOGC for a heap, and its roots, of so many bytes.
func gcPercent(live uint64) int {
	return int(max(leastGCPercent, min(100*gcRoom/max(live, 1), mostGCPercent)))
}

// paceGC sets GOGC now, and again after each collection.
func paceGC() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}, {Name: "/gc/scan/globals:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(gcPercent(live[0].Value.Uint64() + live[1].Value.Uint64() + live[2].Value.Uint64()))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceGC() }, struct{}{})
}
