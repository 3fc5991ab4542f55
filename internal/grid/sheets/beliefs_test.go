package sheets_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/standin"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
	"github.com/rowcall/rowcall/internal/words"
)

// applyAll edits all of a batch's rows, as writeback does, and returns the notes.
func (f *fixture) applyAll(batch grid.Batch) (notes []words.Message) {
	f.Helper()
	for len(batch.Rows) > 0 {
		got := f.apply(batch)
		if got.Moved {
			f.Fatal("the batch says that rows moved")
		}
		batch.Rows, notes = batch.Rows[got.Taken:], append(notes, got.Notes...)
	}
	return notes
}

var (
	lockedHeader = sheetsim.Protection{Area: grid.Rows(0, 1)}
	lockedInputs = sheetsim.Protection{Area: grid.Area{Bottom: grid.End, Right: 2}}
)

// doubts are the ways in which Sheets may differ from what rowcall expects, each with a tab in which that matters.
var doubts = map[string]struct {
	sheetsim.Beliefs
	locks []sheetsim.Protection
}{
	"reads omit pins":                {Beliefs: sheetsim.Beliefs{ReadsOmitPins: true}},
	"an empty delete fails":          {Beliefs: sheetsim.Beliefs{EmptyDeleteFails: true}},
	"the echo is short":              {Beliefs: sheetsim.Beliefs{EchoEndsAtWrite: true}},
	"a locked header":                {locks: []sheetsim.Protection{lockedHeader}},
	"locked inputs":                  {locks: []sheetsim.Protection{lockedInputs}},
	"a locked header takes no pin":   {sheetsim.Beliefs{LockStopsPins: true}, []sheetsim.Protection{lockedHeader}},
	"locked inputs take no pin":      {sheetsim.Beliefs{LockStopsPins: true}, []sheetsim.Protection{lockedInputs}},
	"locked inputs take no null":     {sheetsim.Beliefs{LockStopsNulls: true}, []sheetsim.Protection{lockedInputs}},
	"one locked input takes neither": {sheetsim.Beliefs{LockStopsPins: true, LockStopsNulls: true}, []sheetsim.Protection{{Area: grid.Area{Top: 2, Bottom: 3, Right: 1}}}},
	"all at once": {
		sheetsim.Beliefs{ReadsOmitPins: true, EmptyDeleteFails: true, EchoEndsAtWrite: true, LockStopsPins: true, LockStopsNulls: true, LostPinFails: true},
		[]sheetsim.Protection{lockedHeader},
	},
}

// doubting runs a test for each doubt, in a small tab and a large one, with errors in Japanese.
func doubting(t *testing.T, name string, test func(*fixture)) {
	for doubt, d := range doubts {
		for _, large := range []bool{false, true} {
			run(t, fmt.Sprint(name, ", ", doubt, ", large ", large), reviews(), func(f *fixture) {
				f.server.Beliefs, f.server.Translated = d.Beliefs, true
				if f.tab.Protect(d.locks...); large {
					f.makeLarge()
				}
				test(f)
			})
		}
	}
}

func TestRowsAreWrittenWhicheverWayABeliefGoes(t *testing.T) {
	doubting(t, "calm", func(f *fixture) {
		f.must(f.client.CheckWrite(f.Context(), spreadsheet))
		f.must(f.book.Disarm(f.Context()))
		f.applyAll(f.batch(answer, 1, 2, 3))
		f.wantRow(1, "k1", "one", "re one", "done")
		f.wantRow(2, "k2", "two", "re two", "done")
		f.wantRow(3, "k3", "three", "typed")
		f.must(f.book.Release(f.Context()))
		if got := f.tab.RowMetadata(); len(got) > 0 {
			f.Errorf("got %d pins after Release, want none", len(got))
		}
	})
}

func TestNoEditUnderAWriteDoesHarmWhicheverWayABeliefGoes(t *testing.T) {
	for name, edit := range map[string]func(*sheetsim.Tab){
		"sort":                  func(tab *sheetsim.Tab) { tab.Sort(1, 0, true) },
		"insert":                func(tab *sheetsim.Tab) { tab.InsertRow(1) },
		"insert above a header": func(tab *sheetsim.Tab) { tab.InsertRow(0, "A title") },
		"delete":                func(tab *sheetsim.Tab) { tab.DeleteRows(1, 2) },
		"cut and paste":         func(tab *sheetsim.Tab) { tab.CutPasteRows(3, 5, 1) },
		"insert a column":       func(tab *sheetsim.Tab) { tab.InsertColumn(2, "New") },
	} {
		for when, m := range moments {
			doubting(t, name+" "+when, func(f *fixture) {
				f.applyAll(f.batch(func(grid.Row) []grid.Change { return []grid.Change{{Column: 3}} }, 1, 2))
				f.at(m, edit)
				batch := f.batch(answer, 1, 2)
				f.apply(batch)
				f.wantLandedOrUndone(reviews(), batch, edit)
			})
		}
	}
}

func TestWritingByRowNumberIsReported(t *testing.T) {
	for lock, want := range map[*sheetsim.Protection]int{&lockedHeader: 0, &lockedInputs: 1} {
		run(t, fmt.Sprint(want), reviews(), func(f *fixture) {
			f.server.LockStopsPins = true
			f.tab.Protect(*lock)
			notes := append(f.applyAll(f.batch(answer, 1)), f.applyAll(f.batch(answer, 2))...)
			if len(notes) != want || want > 0 && !strings.Contains(notes[0].Error(), "by row number") {
				f.Errorf("got the notes %q, want %d on writing by row number", notes, want)
			}
		})
	}
}

func TestRowsThatMoveAroundAReadAreFoundWithoutItsPins(t *testing.T) {
	for _, method := range []string{sheetsim.MethodGetByFilter, sheetsim.MethodSearchMetadata} {
		run(t, method, reviews(), func(f *fixture) {
			f.server.ReadsOmitPins = true
			f.prove()
			batch := f.batch(answer, 1, 2)
			f.server.Before = func(r sheetsim.Request) error {
				if r.Method == method {
					f.server.Before = nil
					f.tab.MoveRows(2, 3, 1)
				}
				return nil
			}
			f.apply(batch)
			f.wantRow(1, "k2", "two", "re two", "done")
			f.wantRow(2, "k1", "one", "re one", "done")
		})
	}
}

func TestAShortEchoDoesNotHideAPaste(t *testing.T) {
	run(t, "", [][]any{{"Text", "Out", "Note"}, {"same"}, {"same", "typed", "note"}}, func(f *fixture) {
		f.server.EchoEndsAtWrite = true
		write := func(text string) grid.Batch {
			return f.batch(func(grid.Row) []grid.Change { return []grid.Change{{Column: 1, Cell: grid.TextCell(text)}} }, 1)
		}
		f.apply(write("first"))
		f.at(moment{}, func(tab *sheetsim.Tab) { tab.CutPasteRows(2, 3, 1) })
		f.apply(write("second"))
		f.wantRow(1, "same", "typed", "note")
	})
}

func TestBatchesShrinkToWhatARequestCanHold(t *testing.T) {
	for name, locks := range map[string][]sheetsim.Protection{"pins": nil, "ranges": {lockedInputs}} {
		for _, step := range []int{1, 2} {
			run(t, fmt.Sprint(name, ", one row in ", step), reviews()[:1], func(f *fixture) {
				f.server.Beliefs = sheetsim.Beliefs{MaxParts: 50, LockStopsPins: true}
				f.tab.Protect(locks...)
				var rows []int
				for i := range 200 {
					if index := f.tab.AppendRow("k", fmt.Sprint(i)); i%step == 0 {
						rows = append(rows, index)
					}
				}
				f.applyAll(f.batch(answer, rows...))
				f.wantRow(199, "k", "198", "re 198", "done")
				if f.writes() > 12 {
					f.Errorf("got %d writes, want batches of at least half the limit", f.writes())
				}
			})
		}
	}
}

func TestAReadOfTooManyAreasJoinsTheNearest(t *testing.T) {
	run(t, "", wide(100), func(f *fixture) {
		f.server.MaxParts = 2
		rows := []int{1, 3, 5, 7, 9, 90, 92, 94}
		g, err := f.book.Read(f.Context(), f.tab.ID(), grid.RowsAt(rows)...)
		f.must(err)
		if slices.ContainsFunc(rows, func(row int) bool { return g.Row(row).At(4).Shown != fmt.Sprint("k", row) }) || len(g.Rows) > 20 {
			f.Errorf("got %d rows, want those asked for and few more", len(g.Rows))
		}
	})
}

func TestAMoveThatIsTakenBackDuringAReadWithoutPinsClearsNothing(t *testing.T) {
	run(t, "", reviews(), func(f *fixture) {
		f.server.ReadsOmitPins, f.server.EchoEndsAtWrite = true, true // so that the row is read back
		f.at(moment{after: true}, func(tab *sheetsim.Tab) {
			tab.MoveRows(1, 2, 4)
			f.server.Before = func(r sheetsim.Request) error {
				if r.Method == sheetsim.MethodSearchMetadata {
					f.server.Before = nil
					tab.MoveRows(3, 4, 1)
				}
				return nil
			}
		})
		f.apply(f.batch(answer, 1))
		f.wantRow(1, "k1", "one", "re one", "done")
	})
}

func TestAHeaderThatSlidesUnderAWriteIsNotMistakenForTheRowAboveIt(t *testing.T) {
	run(t, "", [][]any{{nil, nil, nil, nil, "Out", "Status"}, {"Key", "Text", "Out", "Status"}, {"k1", "one"}}, func(f *fixture) {
		f.server.LockStopsPins = true
		f.tab.Protect(lockedInputs)
		batch := f.batch(answer, 2)
		batch.Header, batch.Inputs = 1, []int{1}
		f.at(moment{}, func(tab *sheetsim.Tab) { tab.InsertRow(0) })
		f.apply(batch)
		f.wantRow(2, "Key", "Text", "Out", "Status")
	})
}

func TestAHeaderWithNoPinIsFollowedThroughAnUndo(t *testing.T) {
	for name, m := range moments {
		run(t, name, [][]any{{"Key", "Text", "Out", "Status", "Note"}, {"k1", "one", "", "", "mine"}}, func(f *fixture) {
			f.server.LockStopsPins = true
			f.tab.Protect(lockedHeader)
			f.prove()
			batch := f.batch(answer, 1)
			f.server.Before = func(r sheetsim.Request) error {
				if r.Method == sheetsim.MethodGetByFilter { // the row has its pin by now
					f.tab.InsertRow(0)
					f.at(m, func(tab *sheetsim.Tab) { tab.MoveColumns(4, 5, 2) })
				}
				return nil
			}
			f.apply(batch)
			if note := f.tab.Get(2, 2).String(); note != "mine" || f.writes() < 2 {
				f.Errorf("after %d writes, the note is %q", f.writes(), note)
			}
		})
	}
}

func TestRowsAreReadAgainIfWhatFollowedTheReadWasSlow(t *testing.T) {
	run(t, "", reviews(), func(f *fixture) {
		f.server.ReadsOmitPins = true
		f.prove()
		batch := f.batch(answer, 1, 2)
		f.server.Before = func(r sheetsim.Request) error {
			if r.Method == sheetsim.MethodSearchMetadata {
				f.server.Before = nil
				time.Sleep(10 * time.Second)
				f.tab.Set(1, 2, "typed")
			}
			return nil
		}
		f.apply(batch)
		f.wantRow(1, "k1", "one", "typed")
		f.wantRow(2, "k2", "two", "re two", "done")
	})
}

func TestRowsAreReadAgainAfterTheirCheckboxesRules(t *testing.T) {
	run(t, "", reviews(), func(f *fixture) {
		f.prove()
		batch, reads := f.batch(answer, 1, 2), 0
		f.tab.AddCheckboxes(grid.Area{Top: 1, Bottom: 2, Right: 1}, "k1", "no")
		f.server.Before = func(r sheetsim.Request) error {
			if r.Method == sheetsim.MethodGetByFilter {
				if reads++; reads == 2 {
					f.tab.Set(2, 2, "typed")
				}
			}
			return nil
		}
		f.apply(batch)
		f.wantRow(2, "k2", "two", "typed")
	})
}

func TestTheTrialOfANullIsClearedAwayAfterAnOutage(t *testing.T) {
	run(t, "", reviews(), func(f *fixture) {
		batch, writes, until := f.batch(answer, 1), 0, time.Time{}
		f.server.Before = func(r sheetsim.Request) error {
			if r.Method == sheetsim.MethodUpdateByFilter {
				switch writes++; writes {
				case 1:
					f.tab.CutPasteRows(1, 2, 8)
				case 4:
					until = time.Now().Add(45 * time.Second)
				}
			}
			if time.Now().Before(until) {
				return standin.ErrHangUp
			}
			return nil
		}
		f.apply(batch)
		if got := f.tab.Get(1, 0).String(); got != "" || until.IsZero() {
			f.Errorf("after %d writes, the row that was cut away holds %q", writes, got)
		}
	})
}
