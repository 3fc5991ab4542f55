package sheets_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
)

// firstUnused is where the columns of [wide] that say little begin.
const firstUnused = 5

// narrowed is a batch whose writer has read the unused columns only in the header and in some rows.
func (f *fixture) narrowed(rows []int, whole ...int) grid.Batch {
	batch := f.batch(answer, rows...)
	var unread []grid.Change
	for column := firstUnused; column < batch.Known.Row(0).Width(); column++ {
		batch.Known.Unread, unread = append(batch.Known.Unread, column), append(unread, grid.Change{Column: column, Cell: grid.UnreadCell(2)})
	}
	for _, row := range batch.Known.From(1) {
		if !slices.Contains(whole, row.Index) {
			batch.Known.Put(row.With(unread))
		}
	}
	return batch
}

func TestAPasteIsUndoneThoughColumnsWereLeftOut(t *testing.T) {
	for size, grow := range map[string]func(*fixture){"large": (*fixture).makeLarge, "tall": (*fixture).makeTall} {
		for name, whole := range map[string][]int{"no row known whole": nil, "a look-alike known whole": {6}, "the pasted row known whole": {7}} {
			for _, unused := range []string{"x", "y"} { // the pasted row's, against the x of the row that it replaces
				run(t, fmt.Sprint(size, ", ", name, ", ", unused), wide(10), func(f *fixture) {
					grow(f)
					f.prove()
					f.tab.Set(7, 2, "typed")
					for _, row := range []int{6, 7} {
						f.tab.Set(row, firstUnused, slices.Repeat([]any{unused}, 30)...)
					}
					want := f.tab.Row(7).Strings()
					f.at(moment{}, func(tab *sheetsim.Tab) { tab.CutPasteRows(7, 8, 1) })
					f.apply(f.narrowed([]int{1}, whole...))
					f.wantRow(1, want...)
				})
			}
		}
	}
}

func TestAWriteThatLandsInAnUnreadColumnIsUndone(t *testing.T) {
	for name, edit := range map[string]func(*sheetsim.Tab){
		"dragged under it": func(tab *sheetsim.Tab) { tab.MoveColumns(20, 22, 2) },
		"others deleted":   func(tab *sheetsim.Tab) { tab.DeleteColumns(2, 5) },
	} {
		rows := wide(10)
		for column := firstUnused; column < len(rows[0]); column++ {
			rows[0][column], rows[1][column] = fmt.Sprint("C", column), sheetsim.Formula(fmt.Sprintf("=F(%d)", column), "f")
		}
		run(t, name, rows, func(f *fixture) {
			f.makeLarge()
			f.prove()
			batch := f.narrowed([]int{1})
			f.at(moment{}, edit)
			f.apply(batch)
			f.wantLandedOrUndone(rows, batch, edit)
		})
	}
}

func TestTypingInAnUnreadColumnIsNotTakenForAPaste(t *testing.T) {
	run(t, "", wide(10), func(f *fixture) {
		f.makeLarge()
		f.prove()
		f.at(moment{}, func(tab *sheetsim.Tab) { tab.Set(1, 10, "a", "b", "c", "d", "e") })
		if got := f.apply(f.narrowed([]int{1})); len(got.Notes) > 0 || f.tab.Get(1, 2).String() != "re t1" {
			f.Errorf("got the row %q and the notes %q, want it answered", f.tab.Row(1).Strings(), got.Notes)
		}
	})
}

func TestAnInputsResultIsReadThoughColumnsWereLeftOut(t *testing.T) {
	run(t, "", wide(10), func(f *fixture) {
		f.makeLarge()
		batch, input := f.narrowed([]int{1}), grid.Cell{}
		f.tab.Set(1, 1, sheetsim.Formula("=6*7", 42))
		batch.Edit = func(row grid.Row) []grid.Change {
			input = row.At(1).Value()
			return nil
		}
		if f.apply(batch); input.Kind != grid.Number {
			f.Errorf("the row was judged by %+v, want its formula's number", input)
		}
	})
}

func TestAProtectedCellInAnUnreadColumnDoesNotStopAWrite(t *testing.T) {
	run(t, "", wide(10), func(f *fixture) {
		f.server.LockStopsPins = true
		batch := f.narrowed([]int{1})
		f.tab.Protect(sheetsim.Protection{Area: grid.Area{Top: 1, Bottom: 2, Left: 10, Right: 11}}) // which that reading would not have shown
		if got := f.apply(batch); got.Moved || len(got.Written) != 1 {
			f.Errorf("got %+v, want the row written", got)
		}
	})
}

func TestAnEmptyCheckboxInTheHeaderIsNotTakenForAChangeOfColumns(t *testing.T) {
	run(t, "", wide(10), func(f *fixture) {
		f.server.EmptyBoxesShowFalse = true
		f.must(f.book.AddColumns(f.Context(), grid.NewColumns{ // as when its heading has landed in another row
			Tab: f.tab.ID(), Header: 5, At: 35, Names: []string{"Box"}, Once: "box", Styles: []grid.Style{{Checkbox: true}}, Blank: 10,
		}))
		if got := f.apply(f.narrowed([]int{1})); got.Moved || len(got.Written) != 1 {
			f.Errorf("got %+v, want the row written", got)
		}
	})
}
