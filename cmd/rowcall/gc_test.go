package main

import "testing"

func TestOnlyALargeHeapIsCollectedOften(t *testing.T) {
	t.Parallel()
	for megabytes, want := range map[uint64]int{0: 400, 8: 400, 50: 300, 100: 100, 180: 20, 2000: 20} {
		if got := gcPercent(megabytes << 20); got != want {
			t.Errorf("%d MB: got GOGC=%d, want %d", megabytes, got, want)
		}
	}
}
