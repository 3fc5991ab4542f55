// Package booktest is the suite that every [grid.Book] must pass.
package booktest

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
)

// A Maker stores rows of text as a spreadsheet's first tab, and returns a function that opens it.
// Each opening shows what earlier ones have released. It returns the title for a second tab too.
type Maker func(t *testing.T, rows [][]string) (open func() grid.Book, target string)

// sample is the tab that each test starts with, as [show] writes it.
const sample = "In|Out|Note/a||x/b|typed/c"

// Run tests one kind of book, on the virtual clock.
func Run(t *testing.T, maker Maker) { run(t, maker, false) }

// RunAtEdge is [Run] for a book that moves no cell, and so adds columns only right of those in use, where jobs put them.
func RunAtEdge(t *testing.T, maker Maker) { run(t, maker, true) }

func run(t *testing.T, maker Maker, atEdge bool) {
	for name, test := range map[string]func(*fixture){
		"a read joins areas, clips them and keeps columns": readJoinsAreas,
		"a reading belongs to its caller":                  readingBelongsToItsCaller,
		"a tab that is not there cannot be read":           missingTab,
		"columns are inserted once":                        columnsAreInsertedOnce,
		"a batch writes and reports only what changes":     batchWritesWhatChanges,
		"a batch goes by what rows hold now":               batchGoesByNow,
		"a batch notices another row in a known place":     batchNoticesAnotherRow,
		"nothing is written under a changed header":        changedHeader,
		"an answer stays text":                             answerStaysText,
		"a date is shown as one":                           dateIsShownAsOne,
		"styled columns start empty, and keep any answer":  styledColumns,
		"a book works on after Release and Disarm":         worksOn,
		"a tab is added once":                              tabIsAddedOnce,
		"rows go below the data":                           rowsGoBelowTheData,
		"a late append adds nothing":                       lateAppendAddsNothing,
		"no row is added under a changed header":           noRowUnderAChangedHeader,
		"new rows stay text":                               newRowsStayText,
		"two tabs take batches in turn":                    twoTabsTakeBatches,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				var rows [][]string
				for row := range strings.SplitSeq(sample, "/") {
					rows = append(rows, strings.Split(row, "|"))
				}
				f := &fixture{T: t, atEdge: atEdge}
				f.open, f.target = maker(t, rows)
				f.book = f.open()
				tabs, err := f.book.Tabs(t.Context())
				f.must(err)
				f.tab = tabs[0]
				test(f)
			})
		})
	}
}

func readJoinsAreas(f *fixture) {
	g := f.read(grid.Rows(3, 99), grid.Area{Bottom: 2, Left: 2, Right: 9}, grid.Area{Bottom: 1, Right: 1})
	f.want(g.Rows, "In||Note/||x/c")
	f.want([]grid.Row{g.Row(3)}, "c")
	if g.Height != 4 || g.Width != 3 || f.tab.Height != 4 || f.tab.Width != 3 {
		f.Errorf("read %d by %d and listed %d by %d, want 4 by 3", g.Height, g.Width, f.tab.Height, f.tab.Width)
	}
}

func readingBelongsToItsCaller(f *fixture) {
	f.read(whole).Rows[1].Set(0, grid.Cell{})
	f.want(f.read(whole).Rows, sample)
}

func missingTab(f *fixture) {
	if _, err := f.book.Read(f.Context(), f.tab.ID+1, whole); err == nil {
		f.Error("got no error")
	}
}

func columnsAreInsertedOnce(f *fixture) {
	for range 2 {
		f.must(f.book.AddColumns(f.Context(), grid.NewColumns{Tab: f.tab.ID, At: edgeOr(f, 3, 2), Names: []string{"New", "Receipt"}, Hidden: "Receipt", Once: "first"}))
	}
	f.wantKept(edgeOr(f, "In|Out|Note|New|Receipt/a||x/b|typed/c", "In|Out|New|Receipt|Note/a||||x/b|typed/c"))
}

func batchWritesWhatChanges(f *fixture) {
	known := f.read(whole)
	written, moved := f.apply(known, answer, 1, 2, 3)
	f.want(written, "a|re a|x/c|re c")
	f.want(known.Rows, "In|Out|Note/a|re a|x/b|typed/c|re c")
	if moved {
		f.Error("got Moved, though nothing had")
	}
	f.wantKept("In|Out|Note/a|re a|x/b|typed/c|re c")
}

func batchGoesByNow(f *fixture) {
	known := f.read(whole)
	f.apply(f.read(whole), put(1, "since"), 1)
	f.apply(f.read(whole), put(1, ""), 2)
	f.apply(known, answer, 1, 2)
	f.want(known.Rows, "In|Out|Note/a|since|x/b|re b/c")
	f.wantKept("In|Out|Note/a|since|x/b|re b/c")
}

func batchNoticesAnotherRow(f *fixture) {
	known := f.read(whole)
	f.apply(f.read(whole), put(0, "d"), 3)
	written, moved := f.apply(known, answer, 3)
	if f.want(written, "d|re d"); !moved {
		f.Error("got no Moved")
	}
	f.wantKept("In|Out|Note/a||x/b|typed/d|re d")
}

func changedHeader(f *fixture) {
	known := f.read(whole)
	f.must(f.book.AddColumns(f.Context(), grid.NewColumns{Tab: f.tab.ID, At: edgeOr(f, 3, 1), Names: []string{"New"}, Once: "first"}))
	written, moved := f.apply(known, answer, 1, 3)
	if f.want(written, ""); !moved {
		f.Error("got no Moved")
	}
	f.wantKept(edgeOr(f, "In|Out|Note|New/a||x/b|typed/c", "In|New|Out|Note/a|||x/b||typed/c"))
}

func answerStaysText(f *fixture) {
	for _, text := range []string{"=IMPORTXML(A1)", "007", "'quoted", "TRUE", "1-2", "\"一\",\n二"} {
		f.apply(f.read(whole), put(1, text), 1)
		if got := f.kept().Row(1).At(1); got.Kind != grid.Text || got.Shown != text {
			f.Errorf("got %q of kind %d, want the text %q", got.Shown, got.Kind, text)
		}
	}
}

var due = grid.DateCell(time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC))

func dateIsShownAsOne(f *fixture) {
	f.apply(f.read(whole), func(grid.Row) []grid.Change { return []grid.Change{{Column: 1, Cell: due}} }, 1, 2)
	f.wantKept("In|Out|Note/a|2027-03-01|x/b|2027-03-01/c")
}

func styledColumns(f *fixture) {
	f.must(f.book.AddColumns(f.Context(), grid.NewColumns{
		Tab: f.tab.ID, At: 3, Names: []string{"Due", "OK", "Code"}, Once: "first", First: 1, Blank: 4,
		Styles: []grid.Style{{Date: true}, {Checkbox: true}, {Text: true, Choices: []string{"007", "a, b"}}},
	}))
	f.wantKept("In|Out|Note|Due|OK|Code/a||x/b|typed/c")
	f.apply(f.read(whole), func(grid.Row) []grid.Change {
		return []grid.Change{{Column: 3, Cell: due}, {Column: 4, Cell: grid.BoolCell(false)}, {Column: 5, Cell: grid.TextCell("007")}}
	}, 3)
	f.wantKept("In|Out|Note|Due|OK|Code/a||x/b|typed/c|||2027-03-01|FALSE|007")
}

func worksOn(f *fixture) {
	f.apply(f.read(whole), answer, 1)
	f.must(f.book.Release(f.Context()))
	f.must(f.book.Disarm(f.Context()))
	f.apply(f.read(whole), answer, 3)
	f.wantKept("In|Out|Note/a|re a|x/b|typed/c|re c")
}

var whole = grid.Rows(0, grid.End)

type edit = func(grid.Row) []grid.Change

func put(column int, text string) edit {
	return func(grid.Row) []grid.Change { return []grid.Change{{Column: column, Cell: grid.TextCell(text)}} }
}

// answer fills Out if it is empty.
func answer(row grid.Row) []grid.Change {
	if !row.At(1).Empty() {
		return nil
	}
	return put(1, "re "+row.At(0).Shown)(row)
}

type fixture struct {
	*testing.T
	open   func() grid.Book
	target string
	book   grid.Book
	tab    grid.Tab
	atEdge bool
}

// edgeOr picks what applies to the book.
func edgeOr[T any](f *fixture, atEdge, between T) T {
	if f.atEdge {
		return atEdge
	}
	return between
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) read(areas ...grid.Area) *grid.Grid {
	f.Helper()
	g, err := f.book.Read(f.Context(), f.tab.ID, areas...)
	f.must(err)
	return g
}

// apply goes on, as a writer must, until every row is taken or something has moved.
func (f *fixture) apply(known *grid.Grid, e edit, rows ...int) (written []grid.Row, moved bool) {
	f.Helper()
	for len(rows) > 0 && !moved {
		applied, err := f.book.Apply(f.Context(), grid.Batch{Known: known, Inputs: []int{0}, Rows: rows, Edit: e})
		f.must(err)
		if applied.Taken == 0 && !applied.Moved {
			f.Fatal("no row was taken, though nothing moved")
		}
		written, moved, rows = append(written, applied.Written...), applied.Moved, rows[applied.Taken:]
	}
	slices.SortFunc(written, func(a, b grid.Row) int { return a.Index - b.Index })
	return written, moved
}

// kept releases the book, and returns what the next to open it would read.
func (f *fixture) kept() *grid.Grid {
	f.Helper()
	f.must(f.book.Release(f.Context()))
	g, err := f.open().Read(f.Context(), f.tab.ID, whole)
	f.must(err)
	return g
}

func (f *fixture) wantKept(want string) {
	f.Helper()
	f.want(f.read(whole).Rows, want)
	f.want(f.kept().Rows, want)
}

func (f *fixture) want(rows []grid.Row, want string) {
	f.Helper()
	if got := show(rows); got != want {
		f.Errorf("got %q, want %q", got, want)
	}
}

// show joins cells with | and rows with /, leaving out the empty cells and rows that a book may.
func show(rows []grid.Row) string {
	var lines []string
	for _, row := range rows {
		var cells []string
		for _, cell := range row.All() {
			cells = append(cells, cell.Shown)
		}
		if line := strings.TrimRight(strings.Join(cells, "|"), "|"); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "/")
}
