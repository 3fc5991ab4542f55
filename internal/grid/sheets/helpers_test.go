package sheets_test

import (
	"bytes"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/sheets"
	"github.com/rowcall/rowcall/internal/standin"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
	"github.com/rowcall/rowcall/internal/words"
)

const spreadsheet, account = "book", "rowcall@stand-in.invalid"

// A fixture is the real client on a stand-in that holds one tab.
type fixture struct {
	*testing.T
	server *sheetsim.Server
	tab    *sheetsim.Tab
	client *sheets.Client
	book   grid.Book
	log    bytes.Buffer
	height int
}

// run runs a parallel subtest on a virtual clock.
func run(t *testing.T, name string, rows [][]any, test func(*fixture)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		synctest.Test(t, func(t *testing.T) {
			f := &fixture{T: t, server: sheetsim.New()}
			f.tab = newTab(f.server, rows)
			f.client = f.newClient(sheets.AccountQuota)
			f.book = f.client.Open(spreadsheet)
			test(f)
		})
	})
}

func (f *fixture) newClient(quota int) *sheets.Client {
	client, err := sheets.New(f.Context(), sheets.Config{
		HTTP: standin.Client(f.server), Endpoint: "http://127.0.0.1:1", Account: account,
		Log: slog.New(slog.NewJSONHandler(&f.log, nil)), Reads: quota, Writes: quota,
	})
	f.must(err)
	return client
}

func newTab(server *sheetsim.Server, rows [][]any) *sheetsim.Tab {
	tab := server.AddSpreadsheet(spreadsheet).AddTab("Data", rows...)
	tab.Resize(len(rows)+3, len(rows[0])+1)
	return tab
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// makeLarge has a batch read only some columns of the other rows, and makeTall none.
// They only tell the batch that the tab is so high, as real blank rows would slow the tests.
func (f *fixture) makeLarge() { f.height = grid.SmallRows + 1 }
func (f *fixture) makeTall()  { f.height = 25_001 }

// reviews has rows to answer, and rows whose Out a person has filled in each way there is.
func reviews() [][]any {
	return [][]any{
		{"Key", "Text", "Out", "Status"},
		{"k1", "one"},
		{"k2", "two"},
		{"k3", "three", "typed"},
		{"k4", "four", sheetsim.Formula("=UPPER(B5)", "FOUR"), "007"},
		{"k5", "five", sheetsim.Number(45000, "2023-03-15"), true},
		{"k6", "one", "=text"},
	}
}

// answer fills Out and Status in a row of reviews that has a Text and no Out.
func answer(row grid.Row) []grid.Change {
	if row.At(1).Empty() || !row.At(2).Empty() {
		return nil
	}
	return []grid.Change{{Column: 2, Cell: grid.TextCell("re " + row.At(1).Shown)}, {Column: 3, Cell: grid.TextCell("done")}}
}

// batch reads the tab, whose header is its first row and whose input is headed Text.
func (f *fixture) batch(edit func(grid.Row) []grid.Change, rows ...int) grid.Batch {
	f.Helper()
	known, err := f.book.Read(f.Context(), f.tab.ID(), grid.Rows(0, grid.End))
	f.must(err)
	known.Height = max(known.Height, f.height)
	return grid.Batch{Known: known, Inputs: []int{slices.Index(f.tab.Row(0).Strings(), "Text")}, Rows: rows, Edit: edit}
}

func (f *fixture) apply(batch grid.Batch) grid.Applied {
	f.Helper()
	applied, err := f.book.Apply(f.Context(), batch)
	f.must(err)
	return applied
}

// prove spends the book's first write, which risks only one row, on changing nothing.
func (f *fixture) prove() {
	f.Helper()
	last := len(f.tab.Row(1).Cells) - 1
	f.apply(f.batch(func(row grid.Row) []grid.Change { return []grid.Change{{Column: last, Cell: row.At(last)}} }, 1))
}

// A moment is when, beside a write, someone edits the sheet.
type moment struct{ after, replyLost bool }

var moments = map[string]moment{
	"just before": {}, "just before, reply lost": {replyLost: true},
	"just after": {after: true}, "just after, reply lost": {after: true, replyLost: true},
}

// at makes an edit at a moment of the next write.
func (f *fixture) at(m moment, edit func(*sheetsim.Tab)) {
	writes := 0
	f.server.Before = func(r sheetsim.Request) error {
		if r.Method == sheetsim.MethodUpdateByFilter {
			if writes++; writes == 1 && !m.after {
				edit(f.tab)
			}
		}
		return nil
	}
	f.server.After = func(r sheetsim.Request) error {
		if r.Method != sheetsim.MethodUpdateByFilter || writes > 1 {
			return nil
		}
		if m.after {
			edit(f.tab)
		}
		if m.replyLost {
			return standin.ErrHangUp
		}
		return nil
	}
}

// wantLandedOrUndone requires each row to be as if the edit had come after the whole write, or after none of it.
func (f *fixture) wantLandedOrUndone(rows [][]any, batch grid.Batch, edit func(*sheetsim.Tab)) {
	f.Helper()
	undone, landed := newTab(sheetsim.New(), rows), newTab(sheetsim.New(), rows)
	for _, index := range batch.Rows {
		row := grid.Row{Index: index}
		for _, text := range landed.Row(index).Strings() {
			row.Set(row.Width(), grid.TextCell(text))
		}
		for _, change := range batch.Edit(row) {
			landed.Set(index, change.Column, change.Cell.Entered)
		}
	}
	edit(undone)
	edit(landed)
	for index := range max(f.tab.Len(), landed.Len()) {
		if got := f.tab.Row(index); !cmp.Equal(got.Cells, undone.Row(index).Cells) && !cmp.Equal(got.Cells, landed.Row(index).Cells) {
			f.Errorf("row %d:\ngot  %q\nwant %q\nor   %q", index+1, got.Strings(), undone.Row(index).Strings(), landed.Row(index).Strings())
		}
	}
}

func (f *fixture) wantUnchanged(before []sheetsim.Row) {
	f.Helper()
	if got := f.tab.Rows(); !cmp.Equal(got, before) {
		f.Errorf("the tab changed, to %q", f.tab.Strings())
	}
}

func (f *fixture) wantRow(index int, want ...string) {
	f.Helper()
	if got := f.tab.Row(index).Strings(); !slices.Equal(got, want) {
		f.Errorf("row %d: got %q, want %q", index+1, got, want)
	}
}

func (f *fixture) writes() int { return f.server.Counts().Requests[sheetsim.MethodUpdateByFilter] }

// wantNote requires one note with this text in its English, and Japanese for it.
func (f *fixture) wantNote(got grid.Applied, text string) {
	f.Helper()
	if len(got.Notes) != 1 || !strings.Contains(got.Notes[0].Error(), text) {
		f.Fatalf("got the notes %q, want one with %q", got.Notes, text)
	}
	f.wantJapanese(got.Notes[0])
}

var (
	// commands are the same in every language.
	commands     = regexp.MustCompile(`gcloud [a-z. ]+|rowcall (login|doctor)`)
	englishWords = regexp.MustCompile(`[A-Za-z]+ [a-z]+`)
)

// wantJapanese requires a message to have no English left in it, for the commands or for the sidebar.
func (f *fixture) wantJapanese(m words.Message) {
	f.Helper()
	for _, editor := range []bool{false, true} {
		said := words.Reader{Language: words.Japanese, Editor: editor}.Say(m)
		if left := englishWords.FindString(commands.ReplaceAllString(said, "")); left != "" {
			f.Errorf("%q is left in %s", left, said)
		}
	}
}
