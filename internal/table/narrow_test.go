package table_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/standin/rig/rigtest"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
	"github.com/rowcall/rowcall/internal/table"
)

func init() { table.NarrowFrom = 0 }

// The tab has so many rows of data at its top, and after ID, Review and Summary so many columns of people's.
// It is as wide as it takes for a scan's first page to end above farRow.
const wideRows, peoples, wideGrid, farRow = 6, 60, 300, 250

// unusedAt is a column that a narrowed reading leaves out.
const unusedAt = 30

// A wideTab is the real client on a wide tab of reviews.
type wideTab struct {
	*rigtest.World
	grid.Reader
	job    *job.Job
	reads  int
	before map[int]func() // edits, by the read that they precede
}

func onWideTab(t *testing.T, name string, test func(w *wideTab)) {
	t.Run(name, func(t *testing.T) {
		rigtest.Run(t, wideRows, func(world *rigtest.World) {
			w := &wideTab{World: world, Reader: world.Laptop().Open(rigtest.Spreadsheet), before: map[int]func(){}}
			w.Tab.Resize(farRow+10, wideGrid)
			for column := range peoples {
				w.Tab.Set(0, 3+column, fmt.Sprint("C", column))
			}
			for row := 1; row <= wideRows; row++ {
				w.Tab.Set(row, 3, slices.Repeat([]any{"v"}, peoples)...)
			}
			var err error
			w.job, err = job.Parse([]byte("sheet: "+rigtest.Spreadsheet+"\nprompt: '"+rigtest.Prompt+"'\noutputs: {Summary: text}"), "triage")
			w.must(err)
			test(w)
		})
	})
}

func (w *wideTab) must(err error) {
	w.T.Helper()
	if err != nil {
		w.T.Fatal(err)
	}
}

func (w *wideTab) Read(ctx context.Context, tab int64, areas ...grid.Area) (*grid.Grid, error) {
	if w.reads++; w.before[w.reads] != nil {
		w.before[w.reads]()
	}
	return w.Reader.Read(ctx, tab, areas...)
}

func (w *wideTab) scan() (*grid.Grid, *table.Unused) {
	w.T.Helper()
	g, steady, unused, err := table.Scan(w.T.Context(), w, grid.Tab{ID: w.Tab.ID(), Width: wideGrid}, w.job)
	if w.must(err); !steady {
		w.T.Fatal("the reading is not steady")
	}
	return g, unused
}

// conclusions returns all that a run goes by in a reading.
func (w *wideTab) conclusions(g *grid.Grid) (all []string) {
	l, err := table.Locate(w.job, g)
	w.must(err)
	columns, err := l.StyledColumns(w.T.Context(), w.Reader, g)
	w.must(err)
	all = append(all, fmt.Sprint("first ", l.First, columns, l.Findings(), l.Check(g, table.Scope{All: true})))
	for _, row := range g.From(l.First) {
		if v := l.Judge(row, table.Scope{All: true}); v.State != "" {
			all = append(all, fmt.Sprint(row.Index, " ", v.State, " ", v.Reason, " ", v.Key))
		}
	}
	return all
}

func (w *wideTab) wantAsIfWhole(g *grid.Grid) {
	w.T.Helper()
	whole, err := w.Reader.Read(w.T.Context(), w.Tab.ID(), grid.Rows(0, grid.End))
	w.must(err)
	if got, want := w.conclusions(g), w.conclusions(whole); !slices.Equal(got, want) {
		w.T.Errorf("got  %q\nwant %q", got, want)
	}
	for _, row := range whole.Rows {
		for column, cell := range row.All() {
			if got := g.Row(row.Index).At(column); got != cell && got.Kind != grid.Unread {
				w.T.Fatalf("%s is read as %+v, want %+v or unread", grid.A1(row.Index, column), got, cell)
			}
		}
	}
}

func TestANarrowedReadingIsJudgedAsAWholeOne(t *testing.T) {
	const withdrawn = "rowcall/1 of=abc gone=1"
	for name, mess := range map[string]func(tab *sheetsim.Tab){
		"nothing odd":                     func(*sheetsim.Tab) {},
		"a row with only an unused cell":  func(tab *sheetsim.Tab) { tab.Set(farRow, unusedAt, "note") },
		"a row with a space, and a note":  func(tab *sheetsim.Tab) { tab.Set(farRow, 1, " "); tab.Set(farRow, unusedAt, "note") },
		"a note right of the header":      func(tab *sheetsim.Tab) { tab.Set(farRow, 0, "R-x"); tab.Set(farRow, 80, sheetsim.Formula(`=""`, "")) },
		"a title, and a row of questions": func(tab *sheetsim.Tab) { tab.InsertRow(0, "Survey"); tab.Set(3, 15, `{"ImportId":"QID1"}`) },
		"a total of an unused column": func(tab *sheetsim.Tab) {
			tab.Set(farRow, 1, "Total")
			tab.Set(farRow, unusedAt, sheetsim.Formula("=SUM(AE2:AE9)", "7"))
		},
		"receipts that begin far down": func(tab *sheetsim.Tab) {
			tab.InsertColumn(15, "Proof")
			tab.Set(farRow, 0, "R-x", "late")
			tab.Set(farRow, 15, withdrawn)
		},
		"receipts under any heading": func(tab *sheetsim.Tab) { tab.Set(2, 15, withdrawn) },
		"a merge that reaches an output": func(tab *sheetsim.Tab) {
			tab.Set(0, 2, "Other")
			tab.InsertColumn(40, "Summary")
			tab.Set(farRow, 0, "R-x", "late")
			tab.Merge(grid.Area{Top: farRow, Bottom: farRow + 1, Left: 38, Right: 41})
		},
	} {
		onWideTab(t, name, func(w *wideTab) {
			mess(w.Tab)
			g, _ := w.scan()
			w.wantAsIfWhole(g)
			if cell := g.Row(wideRows).At(unusedAt); cell.Kind != grid.Unread || cell.Empty() {
				w.T.Errorf("an unused cell is %+v, want it unread", cell)
			}
		})
	}
}

func TestRowsAreReadWholeIfOnlyThatTellsThemApartOrShowsAnEdit(t *testing.T) {
	onWideTab(t, "", func(w *wideTab) {
		w.Tab.Set(farRow, 0, "R-1", rigtest.Review(1), "typed", "v", "v")
		w.Tab.Set(farRow, 2+peoples, "v")
		w.Tab.Set(1, 3, "v")
		w.Tab.Set(2, 1, sheetsim.Formula("=AE3", "v"))
		g, _ := w.scan()
		for _, index := range []int{1, 2, farRow} {
			if g.Row(index).At(unusedAt).Kind == grid.Unread {
				w.T.Errorf("row %d was not read whole", index+1)
			}
		}
	})
}

func TestARowWaitsForAnOpenRunWhoseInputsWereLeftOut(t *testing.T) {
	onWideTab(t, "", func(w *wideTab) {
		first, err := job.Parse([]byte("sheet: "+rigtest.Spreadsheet+"\nprompt: '{{C27}}'\noutputs: {Summary: text}"), "triage")
		w.must(err)
		w.job, err = job.Parse([]byte("sheet: "+rigtest.Spreadsheet+"\nprompt: '{{Summary}}'\noutputs: {Reply: text}"), "reply")
		w.must(err)
		g, _ := w.scan()
		l, err := table.Locate(w.job, g)
		w.must(err)
		l.Learn([]*job.Job{first})
		if v, input := l.Judge(g.Row(2), table.Scope{All: true}), g.Row(2).At(unusedAt); v.State != table.Waiting || input.Kind != grid.Unread {
			w.T.Errorf("the row is %s (%s) and the other job's input %+v, want them waiting and unread", v.State, v.Reason, input)
		}
	})
}

func TestAColumnWithTheUsualNameForReceiptsIsReadWhateverItsFirstPageHolds(t *testing.T) {
	onWideTab(t, "", func(w *wideTab) {
		w.Tab.Set(0, 15, "other receipt")
		w.Tab.Set(0, 20, "other status")
		w.Tab.Set(farRow, 0, "R-x", "late")
		w.Tab.Set(farRow, 15, "rowcall/1 of=abc gone=1")
		g, _ := w.scan()
		w.wantAsIfWhole(g)
		if row := g.Row(farRow); row.At(20).Kind == grid.Unread || row.At(unusedAt).Kind != grid.Unread {
			w.T.Errorf("the status is %+v and an unused cell %+v, want only the second unread", row.At(20), row.At(unusedAt))
		}
	})
}

func TestReceiptsBesideTheirStatusesAreReadThoughSomeoneTypedAmongThem(t *testing.T) {
	const wroteSummary = "rowcall/1 FSs7Sp0EqhXJpO54BcVWvw.0 dht62K=eQJpm-Qs pXW3mG=xEldp1CV"
	for name, text := range map[string]string{
		"a job that reads the other's output": "prompt: '{{Review}} {{Summary}}'\noutputs: {Reply: text}",
		"a job that would fill it too":        "prompt: '{{Review}}'\noutputs: {Summary: text}",
	} {
		for _, status := range []string{"", "skip"} {
			onWideTab(t, name+", beside "+status, func(w *wideTab) {
				var err error
				w.job, err = job.Parse([]byte("sheet: "+rigtest.Spreadsheet+"\n"+text), "second")
				w.must(err)
				w.Tab.InsertColumn(15, "Proof")
				w.Tab.InsertColumn(15, "State")
				w.Tab.Set(1, 15, status, "a note")
				w.Tab.Set(farRow, 0, "R-x", "late", "an answer")
				w.Tab.Set(farRow, 15, "done", wroteSummary)
				g, unused := w.scan()
				if w.wantAsIfWhole(g); unused == nil {
					w.T.Error("no column was left out")
				}
			})
		}
	}
}

func TestAScanNoticesWhatMovesBetweenItsRequests(t *testing.T) {
	for name, edit := range map[string]func(tab *sheetsim.Tab){
		"the input dragged among the unused": func(tab *sheetsim.Tab) { tab.MoveColumns(1, 2, unusedAt) },
		"a column inserted":                  func(tab *sheetsim.Tab) { tab.InsertColumn(0) },
		"a column deleted":                   func(tab *sheetsim.Tab) { tab.DeleteColumns(10, 11) },
		"a row above the header":             func(tab *sheetsim.Tab) { tab.InsertRow(0) },
		"a row cut to a blank one":           func(tab *sheetsim.Tab) { tab.CutPasteRows(2, 3, 20) },
	} {
		for read := 2; read <= 3; read++ {
			onWideTab(t, fmt.Sprint(name, " before read ", read), func(w *wideTab) {
				w.before[read] = func() { edit(w.Tab) }
				g, _ := w.scan()
				w.wantAsIfWhole(g)
			})
		}
	}
}

func TestAPageLeavesColumnsOutOnlyWhileTheyStayPut(t *testing.T) {
	onWideTab(t, "", func(w *wideTab) {
		_, unused := w.scan()
		page := grid.Rows(2, wideRows+1)
		w.Tab.Set(0, 3+peoples, "triage status")
		g, l, err := unused.Read(w.T.Context(), w, w.Tab.ID(), w.job, page)
		if w.must(err); l.Status != 3+peoples || g.Row(2).At(unusedAt).Kind != grid.Unread || !l.Judge(g.Row(2), table.Scope{All: true}).Wanted() {
			w.T.Errorf("got the status in column %d and the row %+v", l.Status, g.Row(2).Cells())
		}
		w.Tab.MoveColumns(2, 3, unusedAt)
		if _, _, err := unused.Read(w.T.Context(), w, w.Tab.ID(), w.job, page); !errors.Is(err, table.ErrShifted) {
			w.T.Errorf("with the output among the unused columns, got %v", err)
		}
	})
}

func TestATabWithFewUnusedColumnsTakesNoMoreReads(t *testing.T) {
	onWideTab(t, "", func(w *wideTab) {
		for row := 1; row <= wideRows; row++ {
			w.Tab.Set(row, 25, make([]any, peoples)...)
		}
		_, _, err := grid.Scan(w.T.Context(), w, grid.Tab{ID: w.Tab.ID(), Width: wideGrid})
		w.must(err)
		plain := w.reads
		if _, unused := w.scan(); unused != nil || w.reads != 2*plain {
			w.T.Errorf("left out %+v in %d reads, want nothing in %d", unused, w.reads-plain, plain)
		}
	})
}
