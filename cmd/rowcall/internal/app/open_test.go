package app

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/japanese"

	"github.com/rowcall/rowcall/functions/ingest"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/table"
)

var summarise = job.Fields{"prompt": "Summarise {{Review}}", "outputs": "Summary: text"}

func TestFoldersListOnlyWhatCanBeOpened(t *testing.T) {
	h := newHome(t)
	for _, name := range []string{"b.CSV", "a.yaml", "z/c.csv", ".hidden.csv", "~$lock.csv", "photo.png"} {
		h.write("Downloads/"+name, "")
	}
	t.Chdir(h.folder)
	p := h.launch()
	l := ask[listing](p, "folder", nil)
	var got []string
	for _, e := range append(l.Places, l.Entries...) {
		got = append(got, e.Kind+" "+strings.TrimPrefix(e.Path, h.folder))
	}
	want := []string{"downloads /Downloads", "home ", "folder /Downloads/z", "job /Downloads/a.yaml", "csv /Downloads/b.CSV"}
	if diff := cmp.Diff(want, got); diff != "" || l.Parent != h.folder || l.Crumbs[len(l.Crumbs)-1].Name != "Downloads" {
		t.Errorf("got %+v\n%s", l, diff)
	}
	p.wantRefusal("folder", object{"path": "~/gone"}, filepath.Join(h.folder, "gone"))
}

func TestAFileFromExcelOpensInItsOwnEncoding(t *testing.T) {
	h := newHome(t)
	p := h.launch()
	shiftJIS, _ := japanese.ShiftJIS.NewEncoder().String("番号,本文\n1,配送が遅い\n")
	for content, want := range map[string]string{shiftJIS: "配送が遅い", "ID,Text\n1,r\xe9sum\xe9s\n": "résumés"} {
		p.open(h.write(want+".csv", content))
		if got := p.table(nil).Rows[0].Cells[1]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	p.wantRefusal("open", object{"target": h.write("ru.csv", "ID,Text\n1,\xef\xf0\xe8\xe2\xe5\xf2\n")}, "CSV UTF-8")
}

func TestASheetOpensWithItsJobAndIsRemembered(t *testing.T) {
	h := newHome(t)
	file, p := h.write("reviews.csv", reviewsCSV(2)), h.launch()
	h.write("reviews.yaml", "Someone else's: file")
	if d := p.open(`"` + file + `"`); d.Job.Saved || d.Job.Name != "reviews" {
		t.Errorf("got %+v", d)
	}
	saved := ask[description](p, "host/publish", p.edit(summarise)).Job.Path
	if filepath.Base(saved) != "reviews-2.yaml" || h.read("reviews.yaml") != "Someone else's: file" {
		t.Errorf("got the job at %s", saved)
	}
	if fresh := ask[description](p, "open", object{"target": file, "fresh": true}); fresh.Job.Saved || len(fresh.Jobs) != 1 || fresh.Job.Name == "reviews" {
		t.Errorf("got %+v, want a second job with another name", fresh)
	}

	p = h.launch()
	if d := p.open(file); d.Job.Path != saved {
		t.Errorf("got %+v", d)
	}
	_ = os.Remove(file)
	if got := ask[recentList](p, "recent", nil).Recent; len(got) != 1 || got[0].Target != saved || !got[0].Missing {
		t.Errorf("got %+v", got)
	}
	if got := ask[recentList](p, "recent/forget", object{"target": saved}).Recent; len(got) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestALaterReleasesRecentWorkIsLeftAlone(t *testing.T) {
	h := newHome(t)
	const name, later = ".local/state/rowcall/app.json", `{"version": 2, "recent": "elsewhere"}`
	h.write(name, later)
	p := h.launch()
	p.open(h.write("reviews.csv", reviewsCSV(2)))
	if p.wantRefusal("language", object{"language": "ja"}, "upgrade rowcall"); h.read(name) != later {
		t.Errorf("got %s", h.read(name))
	}
}

func TestAWorkbookIsFilledOnceExcelHasLetGoOfIt(t *testing.T) {
	h := newHome(t)
	path, book := filepath.Join(h.folder, "book.xlsx"), excelize.NewFile()
	_, _ = book.NewSheet("Reviews")
	_ = book.SetSheetCol("Sheet1", "A1", &[]string{"Team", "billing", "shipping"})
	_ = book.SetSheetCol("Reviews", "A1", &[]string{"Review", "good", "bad"})
	if err := book.SaveAs(path); err != nil {
		t.Fatal(err)
	}
	p := h.launch()
	p.connect()
	if d := p.open(path); !cmp.Equal(d.Tabs, []string{"Sheet1", "Reviews"}) || p.table(object{"tab": "Reviews"}).Total != 2 {
		t.Errorf("got %+v", d)
	}
	if got := ask[[]string](p, "host/listColumns", object{"source": object{"tab": "Sheet1"}}); !cmp.Equal(got, []string{"Team"}) {
		t.Errorf("got %q", got)
	}
	draft := p.edit(job.Fields{"tab": "Reviews", "prompt": summarise["prompt"], "outputs": "Team: {choices_from: {tab: Sheet1, column: Team}}"})
	if got := ask[ingest.PreviewReply](p, "host/preview", draft); got.Problem != nil || got.Tab.Title != "Reviews" {
		t.Fatalf("got %+v: %v", got, got.Problem)
	}
	ask[description](p, "host/publish", draft)

	lock := h.write("~$book.xlsx", "")
	if got := p.run(p.count().Run.Order).Run; got.Stop == nil || !strings.Contains(got.Stop.Message, "open in Excel") || h.gemini.Counts().Paid > 0 {
		t.Errorf("got %+v", got)
	}
	_ = os.Remove(lock)
	p.run(p.count().Run.Order)
	filled, err := excelize.OpenFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if status, _ := filled.GetCellValue("Reviews", "C3"); status != "done" || p.table(nil).Counts[table.Done] != 2 {
		t.Errorf("got the status %q", status)
	}
}

func TestASpreadsheetGetsAJobFileAndIsFilled(t *testing.T) {
	h := newHome(t)
	book := h.sheets.AddSpreadsheet("book")
	book.Title = "Spring survey"
	book.AddTab("Notes", []any{"Note"}, []any{"hello"})
	tab := book.AddTab("Reviews", []any{"A title"}, []any{"ID", "Review"}, []any{1, "good"}, []any{2, "bad"})
	p := h.launch()
	p.connect()
	if d := p.open("https://docs.google.com/spreadsheets/d/book/edit"); d.Kind != "sheets" || d.Name != "Spring survey" || !cmp.Equal(d.Tabs, []string{"Notes", "Reviews"}) || d.Tab != "Notes" {
		t.Errorf("got %+v", d)
	}
	if got := p.table(object{"tab": "Reviews"}); got.Total != 2 || got.Columns[1].Name != "Review" {
		t.Errorf("got %+v", got)
	}
	ask[description](p, "host/publish", p.edit(job.Fields{"name": "Triage", "tab": "Reviews", "prompt": summarise["prompt"], "outputs": summarise["outputs"]}))
	if got := p.run(p.count().Run.Order); got.Run.State != ledger.Complete || tab.Strings()[3][3] != "done" || p.table(nil).Counts[table.Done] != 2 {
		t.Errorf("got %+v and %v", got.Run, tab.Strings())
	}
	if _, err := job.Load(filepath.Join(h.folder, "Documents/rowcall/triage.yaml")); err != nil {
		t.Error(err)
	}
}

func TestANewJobPassesOverACoverTabAndIsNamedAfterItsFile(t *testing.T) {
	h := newHome(t)
	path, book := filepath.Join(h.folder, "survey.xlsx"), excelize.NewFile()
	_, _ = book.NewSheet("Answers")
	_ = book.SetSheetCol("Sheet1", "A1", &[]string{"Our survey", "", "By sales"})
	_ = book.SetSheetCol("Answers", "A1", new(strings.Split(reviewsCSV(20), "\n")))
	if err := book.SaveAs(path); err != nil {
		t.Fatal(err)
	}
	if d := h.launch().open(path); d.Tab != "Answers" || d.Job.Name != "survey" {
		t.Errorf("got the job %q on the tab %q", d.Job.Name, d.Tab)
	}
}

func TestAJobIsShownWhereItsFileHasMovedAndKeepsItsAnswers(t *testing.T) {
	h := newHome(t)
	p, path := h.connected(2), filepath.Join(h.folder, "triage.yaml")
	p.run(p.count().Run.Order)
	moved := h.write("old/final.csv", h.read("reviews.csv"))
	p.wantRefusal("open", object{"target": path, "sheet": moved}, "is still there")
	_ = os.Remove(filepath.Join(h.folder, "reviews.csv"))
	p.wantRefusal("host/count", nil, `"relocate":`)

	p = h.launch()
	p.wantRefusal("open", object{"target": path}, `"relocate":`, "reviews.csv")
	p.wantRefusal("open", object{"target": path, "sheet": h.write("other.csv", "Name\nAnn\n")}, "Review")
	p.wantRefusal("open", object{"target": path, "sheet": path}, "CSV")
	p.work = ask[description](p, "open", object{"target": path, "sheet": moved}).ID
	if got := h.read("triage.yaml"); got != strings.Replace(triage, "reviews.csv", "old/final.csv", 1) || p.count().Counts.Done != 2 {
		t.Errorf("got %s and %+v", got, p.count().Counts)
	}
}
