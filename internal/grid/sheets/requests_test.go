package sheets_test

import (
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
)

// wantCost checks how many requests something makes.
func (f *fixture) wantCost(reads, writes int, do func()) {
	f.Helper()
	before := f.server.Counts()
	do()
	if now := f.server.Counts(); now.Reads-before.Reads != reads || now.Writes-before.Writes != writes {
		f.Errorf("got %d reads and %d writes, want %d and %d", now.Reads-before.Reads, now.Writes-before.Writes, reads, writes)
	}
}

func TestABatchOnRowsThatWerePinnedAheadTakesTwoRequests(t *testing.T) {
	run(t, "", reviews(), func(f *fixture) {
		batch := f.batch(answer, 1)
		batch.Ahead = 1
		f.wantCost(1, 2, func() { f.apply(batch) })
		batch.Rows = []int{2}
		f.wantCost(1, 1, func() { f.apply(batch) })
		f.wantRow(2, "k2", "two", "re two", "done")
	})
}

func TestPinsAreReplacedOnceAWriteThroughThemHasFailed(t *testing.T) {
	run(t, "", reviews(), func(f *fixture) {
		batch := f.batch(answer, 1)
		batch.Ahead = 1
		f.at(moment{replyLost: true}, func(*sheetsim.Tab) {})
		f.apply(batch)
		first := f.tab.RowMetadata()[0].ID
		batch.Rows = []int{2}
		f.apply(batch)
		for _, pin := range f.tab.RowMetadata() {
			if pin.ID == first {
				f.Error("a write that may yet land still has its pins")
			}
		}
	})
}

func TestTheHeaderIsReadBackIfSheetsRefusesAnEmptyWrite(t *testing.T) {
	run(t, "", reviews(), func(f *fixture) {
		f.server.EmptyWriteFails = true
		f.apply(f.batch(answer, 1))
		f.wantRow(1, "k1", "one", "re one", "done")
		batch := f.batch(answer, 2)
		f.wantCost(2, 2, func() { f.apply(batch) })
	})
}

func TestSeveralTabsAreReadInOneRequest(t *testing.T) {
	run(t, "", reviews(), func(f *fixture) {
		other := f.server.Spreadsheet(spreadsheet).AddTab("Other", []any{"a"}, []any{"b"})
		areas := map[int64][]grid.Area{f.tab.ID(): {grid.Rows(1, 3)}, other.ID(): {grid.Rows(0, grid.End)}}
		var ahead grid.Reader
		f.wantCost(1, 0, func() {
			excerpts, err := f.book.(grid.TabsReader).ReadTabs(f.Context(), areas)
			f.must(err)
			ahead = grid.WithExcerpts(f.book, excerpts)
		})
		want := func(tab int64, row, reads int, shown string) {
			f.wantCost(reads, 0, func() {
				g, err := ahead.Read(f.Context(), tab, grid.Rows(row, row+1))
				if f.must(err); len(g.Rows) != 1 || g.Row(row).At(0).Shown != shown {
					f.Errorf("row %d: got %v, want only %q", row, g.Rows, shown)
				}
			})
		}
		want(f.tab.ID(), 2, 0, "k2")
		want(other.ID(), 1, 0, "b")
		want(f.tab.ID(), 3, 1, "k3")
	})
}
