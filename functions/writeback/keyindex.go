package writeback

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/rowcall/rowcall/internal/table"
)

// A keyIndex finds the rows that want an answer, in 16 bytes a row: it lasts the whole pass. It knows a key
// by its hash. Were two the same, a row would be visited in vain, since an editor goes by what the row holds.
type keyIndex struct {
	sorted  []keyedRow
	dropped int
}

type keyedRow struct {
	hash uint64
	row  int // -1 once it is dropped
}

var keySeed = maphash.MakeSeed()

func newKeyIndex(wanted [][]wantedRow) keyIndex {
	rows := 0
	for _, chunk := range wanted {
		rows += len(chunk)
	}
	index := make([]keyedRow, 0, rows)
	for _, chunk := range wanted {
		for _, want := range chunk {
			index = append(index, keyedRow{maphash.Comparable(keySeed, want.key), want.row})
		}
	}
	slices.SortFunc(index, func(a, b keyedRow) int { return cmp.Or(cmp.Compare(a.hash, b.hash), a.row-b.row) })
	return keyIndex{sorted: index}
}

// rows returns those that want a key, ascending.
func (x *keyIndex) rows(key table.AnswerKey) (rows []int) {
	for _, entry := range x.entries(key) {
		rows = append(rows, entry.row)
	}
	return rows
}

func (x *keyIndex) drop(key table.AnswerKey) {
	entries := x.entries(key)
	for i := range entries {
		entries[i].row = -1
	}
	if x.dropped += len(entries); 2*x.dropped > len(x.sorted) { // it shrinks as the answers make the tab grow
		*x = keyIndex{sorted: slices.Clone(slices.DeleteFunc(x.sorted, func(entry keyedRow) bool { return entry.row < 0 }))}
	}
}

func (x *keyIndex) entries(key table.AnswerKey) []keyedRow {
	hash := maphash.Comparable(keySeed, key)
	start, _ := slices.BinarySearchFunc(x.sorted, hash, func(entry keyedRow, hash uint64) int { return cmp.Compare(entry.hash, hash) })
	end := start
	for end < len(x.sorted) && x.sorted[end].hash == hash && x.sorted[end].row >= 0 {
		end++
	}
	return x.sorted[start:end]
}
