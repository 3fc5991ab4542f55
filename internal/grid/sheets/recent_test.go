package sheets_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
)

// wide has rows to answer at the top, and thirty columns that say little. Rows 2, 7 and 8 have one input.
func wide(height int) [][]any {
	rows := [][]any{{"Note", "Text", "Out", "Status", "Key"}}
	for i := 1; i < height; i++ {
		rows = append(rows, []any{nil, fmt.Sprint("t", i), "old", nil, fmt.Sprint("k", i)})
	}
	for i := range rows {
		rows[i] = append(rows[i], slices.Repeat([]any{"x"}, 30)...)
	}
	rows[1][2], rows[6][1], rows[7][1] = nil, "t1", "t1"
	return rows
}

func TestAPasteInALargeTabLosesNoTyping(t *testing.T) {
	for name, test := range map[string]struct {
		from int
		edit func(*sheetsim.Tab)
	}{
		"an output":             {4, func(tab *sheetsim.Tab) { tab.Set(4, 2, "typed") }},
		"a status":              {4, func(tab *sheetsim.Tab) { tab.Set(4, 3, "approved") }},
		"a cleared output":      {4, func(tab *sheetsim.Tab) { tab.Set(4, 2, nil) }},
		"every cell":            {4, func(tab *sheetsim.Tab) { tab.Set(4, 0, "n", "new", "typed", "ok", "k99", "y", "y", "y") }},
		"one of the same input": {7, func(tab *sheetsim.Tab) { tab.Set(7, 0, "n", "t1", "typed") }},
		"a new row":             {3, func(tab *sheetsim.Tab) { tab.InsertRow(3, nil, "new", "typed", nil, nil, "x", "x") }},
		"a row that has moved":  {3, func(tab *sheetsim.Tab) { tab.Set(6, 2, "typed"); tab.MoveRows(6, 7, 3) }},
	} {
		for _, lost := range []bool{false, true} {
			for _, seen := range []int{grid.End, 4} { // the writer has read all rows, or only the first
				run(t, fmt.Sprint(name, ", reply lost ", lost, ", seen ", seen), wide(10), func(f *fixture) {
					f.makeLarge()
					f.prove()
					batch := f.batch(answer, 1)
					batch.Known.Rows = batch.Known.Rows[:min(seen, len(batch.Known.Rows))]
					test.edit(f.tab)
					want := f.tab.Row(test.from).Strings()
					f.at(moment{replyLost: lost}, func(tab *sheetsim.Tab) { tab.CutPasteRows(test.from, test.from+1, 1) })
					if got := f.apply(batch); len(got.Notes) > 0 {
						f.Errorf("got the notes %q, want none", got.Notes)
					}
					f.wantRow(1, want...)
				})
			}
		}
	}
}

func TestAColumnThatABatchDidNotExpectToWriteIsReadFirst(t *testing.T) {
	run(t, "", wide(10), func(f *fixture) {
		f.makeLarge()
		f.prove()
		batch := f.batch(answer, 2)
		f.tab.Set(2, 2, nil)
		f.tab.Set(4, 2, "typed")
		want := f.tab.Row(4).Strings()
		f.at(moment{}, func(tab *sheetsim.Tab) { tab.CutPasteRows(4, 5, 2) })
		f.apply(batch)
		f.wantRow(2, want...)
	})
}

func TestTwentyThousandRowsAreGuardedByReadingAFewColumns(t *testing.T) {
	const rows = 20_000
	content := wide(rows + 1)
	for i := range content {
		content[i] = content[i][:7] // enough that reading them all would show
	}
	run(t, "", content, func(f *fixture) {
		f.tab.Resize(rows+1000, 40)
		batch, before := f.batch(answer, 1), f.server.Counts().CellsRead
		f.tab.Set(rows, 2, "typed")
		want := f.tab.Row(rows).Strings()
		f.at(moment{}, func(tab *sheetsim.Tab) { tab.CutPasteRows(rows, rows+1, 1) })
		f.apply(batch)
		f.wantRow(1, want...)
		if read := f.server.Counts().CellsRead - before; read > 4*rows {
			f.Errorf("read %d cells, want at most four columns", read)
		}
	})
}

func TestCellsRestoredFromAnOlderReadingAreNamed(t *testing.T) {
	run(t, "", reviews(), func(f *fixture) {
		f.makeTall()
		f.prove()
		f.at(moment{}, func(tab *sheetsim.Tab) { tab.CutPasteRows(3, 4, 1) })
		got := f.apply(f.batch(answer, 1, 2))
		f.wantRow(1, "k3", "three", "typed")
		f.wantNote(got, " C2, D2 ")
	})
	run(t, "but not those of the batch's own rows", reviews(), func(f *fixture) {
		f.makeTall()
		f.prove()
		f.at(moment{}, func(tab *sheetsim.Tab) { tab.CutPasteRows(3, 4, 1) })
		if got := f.apply(f.batch(answer, 1, 3)); len(got.Notes) > 0 {
			f.Errorf("got the notes %q, want none", got.Notes)
		}
	})
}

func TestRowsThatCannotBeToldApartAreNamed(t *testing.T) {
	run(t, "", [][]any{{"Key", "Text", "Out", "Status"}, {nil, "one"}, {nil, "two", "a"}, {nil, "two", "b"}}, func(f *fixture) {
		f.prove()
		f.at(moment{}, func(tab *sheetsim.Tab) { tab.CutPasteRows(3, 4, 1) })
		f.wantNote(f.apply(f.batch(answer, 1)), " C2, D2 ")
	})
}

func TestLongTextsAreNotReadBeforeEachWrite(t *testing.T) {
	for name, test := range map[string]struct {
		column, size int
		guarded      bool
	}{"inputs": {1, 9 << 20, true}, "outputs": {2, 25 << 20, false}} {
		run(t, name, wide(10), func(f *fixture) {
			f.makeLarge()
			f.prove()
			batch, read := f.batch(answer, 1), ""
			batch.Known.Put(batch.Known.Row(9).With([]grid.Change{{Column: test.column, Cell: grid.TextCell(strings.Repeat("x", test.size))}})) // it stands for many rows
			f.tab.Set(4, 2, "typed")
			f.at(moment{}, func(tab *sheetsim.Tab) { tab.CutPasteRows(4, 5, 1) })
			paste := f.server.Before
			f.server.Before = func(r sheetsim.Request) error {
				if r.Kind == sheetsim.Read {
					read += string(r.Body)
				}
				return paste(r)
			}
			got := f.apply(batch)
			if strings.Contains(read, `"startColumnIndex":1`) {
				f.Errorf("the inputs were read: %s", read)
			}
			if kept := f.tab.Get(1, 2).String() == "typed"; kept != test.guarded || len(got.Notes) == 0 != test.guarded {
				f.Errorf("got the typing kept %t and the notes %q, want kept %t, and a note only if not", kept, got.Notes, test.guarded)
			}
		})
	}
}
