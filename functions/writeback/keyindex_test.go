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
	index.drop(keyOf(7))
	for n := range 101 {
		want := []int{n, n + 100, n + 200}
		if n == 7 || n == 100 {
			want = nil
		}
		if got := index.rows(keyOf(n)); !slices.Equal(got, want) {
			t.Errorf("key %d: got rows %v, want %v", n, got, want)
		}
	}
}
