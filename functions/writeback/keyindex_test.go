package writeback

import (
	"slices"
	"strconv"
	"testing"

	"github.com/rowcall/rowcall/internal/table"
)

func TestAKeyFindsItsOwnRowsUntilItIsDropped(t *testing.T) {
	t.Parallel()
	keyOf := func(n int) table.AnswerKey {
		return table.AnswerKey{Fingerprint: strconv.Itoa(n / 2), Generation: n % 2}
	}
	wanted := make([][]wantedRow, 3)
	for row := range 300 {
		wanted[row/100] = append(wanted[row/100], wantedRow{row: row, key: keyOf(row % 100)})
	}
	index := newKeyIndex(wanted)
	for dropped := range 101 {
		for n := range 101 {
			want := []int{n, n + 100, n + 200}
			if n < dropped || n == 100 {
				want = nil
			}
			if got := index.rows(keyOf(n)); !slices.Equal(got, want) {
				t.Fatalf("key %d, with %d dropped: got rows %v, want %v", n, dropped, got, want)
			}
		}
		index.drop(keyOf(dropped))
	}
	if len(index.sorted) > 0 {
		t.Errorf("%d entries are left", len(index.sorted))
	}
}
