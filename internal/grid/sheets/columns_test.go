package sheets_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
)

var topic = grid.NewColumns{At: 4, Names: []string{"Topic", "Mood"}, Once: "first"}

func TestNewColumnsBesideCheckboxesStartEmpty(t *testing.T) {
	for _, hidden := range [][]int{nil, {2, 3}} {
		run(t, fmt.Sprint("a filter hides ", hidden), reviews(), func(f *fixture) {
			f.tab.AddCheckboxes(grid.Area{Top: 1, Bottom: grid.End, Left: 3, Right: 4})
			f.tab.Filter(hidden...)
			f.must(f.book.AddColumns(f.Context(), topic))
			f.wantRow(0, "Key", "Text", "Out", "Status", "Topic", "Mood")
			for index := 1; index < f.tab.Len(); index++ {
				if cells, rule := f.tab.Row(index).Strings(), f.tab.Validation(index, 4)+f.tab.Validation(index, 5); len(cells) != 4 || rule != "" {
					f.Errorf("row %d: got %q with the rule %q, want nothing in the new columns", index+1, cells, rule)
				}
			}
		})
	}
}

func TestColumnsAreAddedOnceWhicheverWayABeliefGoes(t *testing.T) {
	run(t, "", reviews(), func(f *fixture) {
		f.server.Beliefs, f.server.Translated = sheetsim.Beliefs{EmptyDeleteFails: true, IDReuseFails: true}, true
		columns := topic
		for i := range 30 {
			columns.Once = fmt.Sprint(i * i)
			f.must(f.book.AddColumns(f.Context(), columns))
			f.must(f.book.AddColumns(f.Context(), columns))
			f.wantRow(0, "Key", "Text", "Out", "Status", "Topic", "Mood")
			f.tab.DeleteColumns(4, 6)
			time.Sleep(24 * time.Hour)
		}
		if got := len(f.server.Spreadsheet(spreadsheet).Metadata()); got > 10 {
			f.Errorf("got %d entries of metadata, want the old ones removed", got)
		}
	})
}

func TestALateAdditionFailsAfterTheColumnsWereAddedAgain(t *testing.T) {
	run(t, "", reviews(), func(f *fixture) {
		f.must(f.book.AddColumns(f.Context(), topic))
		again := topic
		for i := range 11 {
			time.Sleep(5 * time.Minute)
			f.tab.DeleteColumns(4, 6)
			again.Once = fmt.Sprint(i)
			f.must(f.book.AddColumns(f.Context(), again))
		}
		f.must(f.book.AddColumns(f.Context(), topic))
		f.wantRow(0, "Key", "Text", "Out", "Status", "Topic", "Mood")
	})
}

func TestColumnsThatCannotBeAddedAreExplainedInAnyLanguage(t *testing.T) {
	for name, test := range map[string]struct {
		arrange    func(*fixture)
		fix, words string
	}{
		"full metadata": {func(f *fixture) {
			f.post(&api.Request{CreateDeveloperMetadata: &api.CreateDeveloperMetadataRequest{DeveloperMetadata: &api.DeveloperMetadata{
				MetadataKey: strings.Repeat("x", 29_999), Visibility: "DOCUMENT", Location: &api.DeveloperMetadataLocation{Spreadsheet: true},
			}}})
		}, "remove that metadata", "保存容量"},
		"full spreadsheet": {func(f *fixture) { f.server.Spreadsheet(spreadsheet).SetCellLimit(50) }, "delete unused rows", "セル数"},
		"locked header":    {func(f *fixture) { f.tab.Protect(lockedHeader) }, `add the headings "Topic", "Mood"`, "保護"},
		"locked tab":       {func(f *fixture) { f.tab.Protect(sheetsim.Protection{Area: grid.Rows(0, grid.End)}) }, "Protect sheets and ranges", "保護"},
	} {
		run(t, name, reviews(), func(f *fixture) {
			test.arrange(f)
			f.server.Translated = true
			err := f.book.AddColumns(f.Context(), topic)
			if said := fmt.Sprint(err); !problem.Is(err, problem.BadSheet) || !strings.Contains(said, test.fix) || !strings.Contains(said, test.words) {
				f.Errorf("got %v, want a problem with %q and %q", err, test.fix, test.words)
			}
		})
	}
}

func TestColumnsBeyondATabThatShrankBlameNoOne(t *testing.T) {
	run(t, "", reviews(), func(f *fixture) {
		f.tab.DeleteColumns(2, 5)
		if err := f.book.AddColumns(f.Context(), topic); err == nil || problem.From(err) != nil {
			f.Errorf("got %v, want a plain error", err)
		}
	})
}
