package main

import "testing"

func TestOnlyALargeHeapIsCollectedOften(t *testing.T) {
	t.Parallel()
	for used, want := range map[uint64]int64{0: 200, 150: 200, 200: 250, 2000: 2400} {
		if got := memoryLimit(used<<20, 30<<20) >> 20; got != want {
			t.Errorf("%d MB in use: got a limit of %d MB, want %d", used, got, want)
		}
	}
}
