package sheets_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/standin"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
	"github.com/rowcall/rowcall/internal/words"
)

func (f *fixture) refuseAll(err error) {
	f.server.Before = func(sheetsim.Request) error { return err }
}

func (f *fixture) refuseWrites(message string) {
	f.server.Before = func(r sheetsim.Request) error {
		if r.Method == sheetsim.MethodUpdateByFilter {
			return standin.Invalid("%s", message)
		}
		return nil
	}
}

func (f *fixture) requests() int { return f.server.Counts().Reads + f.server.Counts().Writes }

// readAndWrite does all that a run does, and returns the first error.
func (f *fixture) readAndWrite() error {
	known, err := f.book.Read(f.Context(), f.tab.ID(), grid.Rows(0, grid.End))
	if err == nil {
		_, err = f.book.Apply(f.Context(), grid.Batch{Known: known, Inputs: []int{1}, Rows: []int{1}, Edit: answer})
	}
	if err == nil {
		err = f.book.AddColumns(f.Context(), grid.NewColumns{At: 4, Names: []string{"New"}})
	}
	return err
}

func TestErrorsThatNeedAPersonNameTheFixAtOnce(t *testing.T) {
	share := func(access sheetsim.Access) func(*fixture) {
		return func(f *fixture) { f.server.Spreadsheet(spreadsheet).SetAccess(access) }
	}
	refuse := func(err error) func(*fixture) { return func(f *fixture) { f.refuseAll(err) } }
	for name, test := range map[string]struct {
		arrange func(*fixture)
		code    problem.Code
		fix     string
	}{
		"not shared":    {share(sheetsim.Unshared), problem.NotShared, "share it with " + account},
		"view-only":     {share(sheetsim.ViewOnly), problem.NotShared, "view-only"},
		"Excel file":    {share(sheetsim.OfficeFile), problem.BadSheet, "Save as Google Sheets"},
		"wrong id":      {func(f *fixture) { f.book = f.client.Open("other") }, problem.NotFound, "copy its URL"},
		"API disabled":  {refuse(sheetsim.APIDisabled()), problem.Credentials, "gcloud services enable"},
		"scope missing": {refuse(sheetsim.ScopeMissing()), problem.Credentials, "scope"},
		"bad token":     {refuse(sheetsim.BadToken()), problem.Credentials, "sign in again"},
		"tab deleted":   {func(f *fixture) { f.tab.Delete() }, problem.NotFound, "tab has been deleted"},
		"full":          {func(f *fixture) { f.server.Spreadsheet(spreadsheet).SetCellLimit(50) }, problem.BadSheet, "no room"},
		"no metadata":   {func(f *fixture) { f.fillMetadata(5) }, problem.BadSheet, "remove that metadata"},
		"protected": {
			func(f *fixture) {
				f.tab.Protect(sheetsim.Protection{Area: grid.Area{Bottom: grid.End, Left: 2, Right: 3}})
			},
			problem.BadSheet, "Protect sheets and ranges",
		},
	} {
		for _, translated := range []bool{false, true} {
			run(t, fmt.Sprint(name, ", translated ", translated), reviews(), func(f *fixture) {
				test.arrange(f)
				f.server.Translated = translated
				start := time.Now()
				err := f.readAndWrite()
				if !problem.Is(err, test.code) || !strings.Contains(err.Error(), test.fix) {
					f.Fatalf("got %v, want %s with %q", err, test.code, test.fix)
				}
				if translated { // else Google's own words are English
					f.wantJapanese(words.Of(err))
				}
				if waited := time.Since(start); waited > 0 {
					f.Errorf("waited %v, want no retry", waited)
				}
			})
		}
	}
}

// These follow from an edit since the last reading, or from a mistake: the caller reads again, and blames no one.
func TestOtherRefusalsAreNeitherRepeatedNorBlamedOnAPerson(t *testing.T) {
	for _, message := range []string{
		"Unable to parse range: 'Data'!A1:B2",
		"No grid with id: 7",
		"Range (Data!A5000:B5001) exceeds grid limits. Max rows: 1000, max columns: 26",
		"GridCoordinate.rowIndex[5] is after last row in grid[4]",
		"Requested writing within range [Data!A2:D2], but tried writing to column [E]",
		"Your input contains more than the maximum of 50000 characters in a single cell.",
	} {
		run(t, message, reviews(), func(f *fixture) {
			batch, sent := f.batch(answer, 1), f.requests()
			f.refuseAll(standin.Invalid("%s", message))
			if _, err := f.book.Apply(f.Context(), batch); err == nil || problem.From(err) != nil || f.requests() != sent+1 {
				f.Errorf("got %v after %d requests, want a plain error after 1", err, f.requests()-sent)
			}
		})
	}
}

func TestGooglesWordsAreShownWhereTheyHoldNoCell(t *testing.T) {
	const said = "何かが違います。"
	for name, arrange := range map[string]func(*fixture){
		"a read":  func(f *fixture) { f.refuseAll(standin.Invalid(said)) },
		"a write": func(f *fixture) { f.refuseWrites("Invalid data[0]: " + said) },
		"a pin": func(f *fixture) {
			f.server.Before = func(r sheetsim.Request) error {
				if r.Method == sheetsim.MethodBatchUpdate {
					return standin.Invalid("Invalid requests[0].createDeveloperMetadata: " + said)
				}
				return nil
			}
		},
	} {
		run(t, name, reviews(), func(f *fixture) {
			arrange(f)
			if err := f.readAndWrite(); !strings.Contains(fmt.Sprint(err), said) {
				f.Errorf("got %v, want Google's words", err)
			}
		})
	}
}

func TestAPinBeyondATabThatShrankCallsForANewReading(t *testing.T) {
	run(t, "", reviews(), func(f *fixture) {
		batch := f.batch(answer, 1, 6)
		f.tab.Resize(4, 5)
		if got := f.apply(batch); !got.Moved || len(got.Notes) > 0 {
			f.Errorf("got Moved %t and the notes %q, want true and none", got.Moved, got.Notes)
		}
	})
}

func TestAReadIsClippedToATabThatShrank(t *testing.T) {
	run(t, "", reviews(), func(f *fixture) {
		g, err := f.book.Read(f.Context(), f.tab.ID(), grid.Rows(0, 2), grid.Rows(500, 600))
		if f.must(err); len(g.Rows) != 2 {
			f.Errorf("got %d rows, want 2", len(g.Rows))
		}
	})
}

func TestPassingErrorsAreRetriedAFewTimes(t *testing.T) {
	for name, test := range map[string]struct {
		err  error
		wait time.Duration
	}{
		"503":      {sheetsim.Unavailable(), 5 * time.Second},
		"no reply": {standin.ErrHangUp, 5 * time.Second},
		"429":      {nil, 4 * time.Minute}, // until each of the quota's minutes is over
	} {
		run(t, name, reviews(), func(f *fixture) {
			f.server.Before = func(sheetsim.Request) error {
				if test.err == nil {
					return sheetsim.OverQuota(sheetsim.Read, 60)
				}
				return test.err
			}
			start := time.Now()
			if _, err := f.book.Tabs(f.Context()); err == nil || problem.From(err) != nil {
				f.Errorf("got %v, want a plain error", err)
			}
			if f.requests() != 6 || time.Since(start) < test.wait {
				f.Errorf("got %d requests in %v, want 6 in at least %v", f.requests(), time.Since(start), test.wait)
			}
		})
	}
}

func TestLogsAndErrorsHoldNoCell(t *testing.T) {
	run(t, "", [][]any{{"Key", "Text", "secret heading"}, {"secret 1", "secret 2"}, {"secret 3", "secret 4", "secret 5"}}, func(f *fixture) {
		f.at(moment{replyLost: true}, func(tab *sheetsim.Tab) { tab.CutPasteRows(2, 3, 1) })
		f.apply(f.batch(answer, 1))
		f.tab.Set(1, 2, nil)
		f.refuseWrites("Invalid data[0]: Invalid value: re secret 4")
		said := fmt.Sprint(f.readAndWrite(), &f.log)
		if strings.Contains(said, "secret") || !strings.Contains(said, "refused") || !strings.Contains(said, "undoing a displaced write") {
			f.Errorf("got %s, want the undo and no cell", said)
		}
	})
}

func TestTheQuotaIsNeverExceeded(t *testing.T) {
	run(t, "", reviews(), func(f *fixture) {
		var books sync.WaitGroup
		for i := range 3 {
			id := fmt.Sprint("book ", i)
			f.server.Spreadsheet(spreadsheet).Copy(id)
			books.Go(func() {
				book := f.client.Open(id)
				for n := range 34 {
					known, err := book.Read(f.Context(), f.tab.ID(), grid.Rows(0, grid.End))
					if err == nil {
						_, err = book.Apply(f.Context(), grid.Batch{Known: known, Rows: []int{1}, Edit: func(grid.Row) []grid.Change {
							return []grid.Change{{Column: 2, Cell: grid.NumberCell(float64(n))}}
						}})
					}
					if err == nil {
						err = book.Release(f.Context())
					}
					if err != nil {
						f.Error(err)
					}
				}
			})
		}
		books.Wait()
		if got := f.server.Counts(); got.Refused > 0 || got.Reads < 200 || got.Writes < 200 {
			f.Errorf("got %d refusals in %d reads and %d writes, want none in several minutes' worth", got.Refused, got.Reads, got.Writes)
		}
	})
}
