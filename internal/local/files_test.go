package local_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rowcall/rowcall/functions/process"
	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/media"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/standin/drivesim"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/rig/previewtest"
)

// A drawer is a world whose reviews name files in a Drive folder, and whose model repeats what the files say.
type drawer struct {
	previewtest.World
	folder string
}

func withDrawer(t *testing.T, rows int, test func(d drawer)) {
	previewtest.Run(t, rows, func(w previewtest.World) {
		w.Gemini.Answer = func(call geminisim.Call) geminisim.Reply {
			said := call.Prompt
			for i := range call.Files {
				file := call.Files[len(call.Files)-1-i]
				_, text, _ := bytes.Cut(file.Data, []byte("says:"))
				text, _, _ = bytes.Cut(text, []byte(";"))
				said = said[:file.At] + "<" + string(text) + ">" + said[file.At:]
			}
			if strings.Contains(said, "<unsafe>") {
				return geminisim.Reply{BlockReason: "SAFETY"}
			}
			return geminisim.Reply{Text: fmt.Sprintf(`{"Summary": %q}`, said)}
		}
		test(drawer{w, w.Drive.AddFolder("Scans", "")})
	})
}

func photo(says string) []byte { return []byte("\x89PNG\r\n\x1a\nsays:" + says + ";") }

func document(says string, pages int) []byte {
	return []byte("%PDF-1.4\nsays:" + says + ";" + strings.Repeat("<< /Type /Page >>\n", pages))
}

// file puts a file in the folder, and its path in a row.
func (d drawer) file(row int, name string, content []byte) (id string) {
	d.Set(row, "Review", name)
	return d.Drive.AddFile(name, d.folder, "application/octet-stream", content)
}

func (d drawer) replace(id string, content []byte) {
	d.Drive.Change(id, func(f *drivesim.File) { f.Content = content })
}

func (d drawer) job(more string) *job.Job {
	if !strings.Contains(more, "prompt:") {
		more += "\nprompt: 'Read {{Review}}.'"
	}
	return d.Job("files: [Review]\noutputs: {Summary: text}\nfolder: " + drivesim.FolderLink(d.folder) + "\n" + more)
}

func (d drawer) run(more string) *ledger.Report { return d.Answer(d.job(more), api.Request{}) }

func (d drawer) try(more string, daily float64) *preview.Trial {
	asker, stop := d.Laptop().Asker(nil)
	defer stop()
	asker.DailyBudget = daily
	trial, err := asker.Try(d.T.Context(), d.Survey(d.job(more)), preview.Sample{Size: 20})
	d.Must(err)
	return trial
}

func (d drawer) wantError(row int, says string) {
	d.T.Helper()
	if got := d.Get(row, "triage status"); !strings.HasPrefix(got, "error:") || !strings.Contains(got, says) {
		d.T.Errorf("row %d has the status %q, want an error that says %q", row, got, says)
	}
	d.Want(row, "Summary", "")
}

func TestFilesStandWhereTheirPlaceholderDoesAndNoOtherCellIsFetched(t *testing.T) {
	withDrawer(t, 2, func(d drawer) {
		text := strings.Repeat("領収書 \"A\" <b>\\\n", 1400)
		d.file(1, "a.png", photo("one"))
		d.file(1, "b.pdf", document("two", 1))
		d.file(2, "c.txt", []byte(text+"end"))
		d.Set(1, "Review", "a.png\nb.pdf")
		d.Set(1, "ID", "b.pdf")
		d.run("prompt: '{{ID}} 読む {{Review}}.'\nmax_output_tokens: 20000")
		d.Want(1, "Summary", "b.pdf 読む <one><two>.")
		if d.Get(2, "Summary") != "R-2 読む \n"+text+"end\n." {
			t.Errorf("the text arrived as %.80q", d.Get(2, "Summary"))
		}
		d.run("prompt: '{{ID}} 読む {{Review}}.'\nmax_output_tokens: 20000")
		if got := len(d.Drive.Downloads()); got != 3 {
			t.Errorf("%d downloads in two runs, want 3", got)
		}
	})
}

func TestAStoredAnswerCountsOnlyForTheSameContent(t *testing.T) {
	withDrawer(t, 3, func(d drawer) {
		d.file(1, "same.png", photo("same"))
		changed, away := d.file(2, "changed.png", photo("old")), d.file(3, "away.png", photo("away"))
		d.try("", 0)
		if plan := d.Plan(d.job(""), preview.PlanOptions{}); plan.Answer.Stored != 3 {
			t.Errorf("after a try, the plan is %+v", plan.Answer)
		}
		d.replace(changed, photo("new"))
		d.Drive.Change(away, func(f *drivesim.File) { f.Trashed = true })
		d.run("")
		d.Want(1, "Summary", "Read <same>.")
		d.Want(2, "Summary", "Read <new>.")
		d.wantError(3, "away.png")

		d.Drive.Change(away, func(f *drivesim.File) { f.Trashed = false })
		d.run("")
		d.Want(3, "Summary", "Read <away>.")
		d.WantPaid(4)
	})
}

func TestAnotherFoldersAnswerIsNotShown(t *testing.T) {
	withDrawer(t, 1, func(d drawer) {
		d.file(1, "a.png", photo("secret"))
		d.try("", 0)
		d.folder = d.Drive.AddFolder("Other", "")
		if row := d.try("", 0).Rows[0]; row.Error == "" || row.Outputs[0].New != nil {
			t.Errorf("the try shows %+v", row)
		}
		d.run("")
		d.wantError(1, "found no file")
	})
}

func TestARowThatArrivesLaterInTheRunGetsTheFileAsItIsThen(t *testing.T) {
	withDrawer(t, 2, func(d drawer) {
		id := d.file(1, "a.png", photo("old"))
		d.file(2, "slow.png", photo("slow"))
		d.Gemini.Latency = func(call geminisim.Call) time.Duration {
			if bytes.Equal(call.Files[0].Data, photo("slow")) {
				time.Sleep(30 * time.Second)
				d.replace(id, photo("new"))
				d.Tab.InsertRow(3, "R-3", "a.png")
			}
			return time.Second
		}
		d.run("")
		d.Want(1, "Summary", "Read <old>.")
		d.Want(3, "Summary", "Read <new>.")
	})
}

func TestAPaidFailureIsBoughtAgainOnlyForAnotherFile(t *testing.T) {
	withDrawer(t, 1, func(d drawer) {
		id := d.file(1, "a.png", photo("unsafe"))
		d.run("")
		d.run("")
		d.wantError(1, "SAFETY")
		d.WantPaid(1)
		d.replace(id, photo("fine"))
		d.run("")
		d.Want(1, "Summary", "Read <fine>.")
	})
}

func TestLongDocumentsKeepToTheBudget(t *testing.T) {
	withDrawer(t, 8, func(d drawer) {
		for row := 1; row <= 8; row++ {
			d.file(row, fmt.Sprint(row, ".pdf"), document(fmt.Sprint(row), 1000)) // 17 cents
		}
		if tried := d.try("", 0.5).Run; tried.Usage.Calls != 2 || tried.Stop == nil || tried.Stop.Code != problem.DailyBudget {
			t.Errorf("the try ended as %+v", tried)
		}
		if report := d.run("budget: 0.6"); report.Usage.Calls != 3 || report.Stop == nil || report.Stop.Code != problem.Budget {
			t.Errorf("the run ended as %+v", report)
		}
		d.run("")
		if done := d.Count("triage status", "done"); done != 8 {
			t.Errorf("%d rows are done", done)
		}
		d.WantPaid(8)
	})
}

func TestAGuessAtItsFilesDoesNotStopARunThatCanAffordThem(t *testing.T) {
	withDrawer(t, 1, func(d drawer) {
		d.file(1, "a.png", photo("one"))
		d.run("budget: 0.002\nmax_output_tokens: 100")
		d.Want(1, "Summary", "Read <one>.")
	})
}

func TestAudioIsBilledAtItsOwnPrice(t *testing.T) {
	withDrawer(t, 1, func(d drawer) {
		d.file(1, "a.flac", append([]byte("fLaC\x00\x00\x00\x22"), make([]byte, 100*geminisim.SecondBytes)...))
		usage := d.run("model: gemini-3.1-flash-lite").Usage
		if least := 100 * geminisim.SecondTokens * 0.50 / 1e6; usage.USD < least || usage.USD > 1.1*least {
			t.Errorf("billed %+v, want about %g; the row says %q", usage, least, d.Get(1, "triage status"))
		}
	})
}

func TestAFileThatGeminiRefusesFailsItsRowForFree(t *testing.T) {
	withDrawer(t, 2, func(d drawer) {
		d.file(1, "blank.pdf", document("nothing", 0))
		d.file(2, "a.png", photo("one"))
		report := d.run("")
		d.wantError(1, "no pages")
		d.WantPaid(1)
		if report.State != ledger.Complete {
			t.Errorf("the run ended as %+v", report)
		}
	})
}

func TestAnEmptyFilesCellIsExplained(t *testing.T) {
	withDrawer(t, 3, func(d drawer) {
		d.file(1, "a.png", photo("one"))
		d.Set(2, "Review", "")
		d.Set(3, "Review", "-")
		if notes := d.Plan(d.job(""), preview.PlanOptions{}).Notes; !strings.Contains(fmt.Sprint(notes), "in 1 row, such as B3; a picture placed") {
			t.Errorf("the plan notes %q", notes)
		}
		d.run("prompt: '{{ID}} {{Review}}'")
		d.wantError(2, "a picture placed in a cell")
		d.Want(3, "Summary", "R-3 -")
	})
}

func TestAnUnlistedColumnOfDriveLinksIsStillRefused(t *testing.T) {
	withDrawer(t, 1, func(d drawer) {
		d.Set(1, "ID", drivesim.Link(d.file(1, "a.png", photo("one"))))
		_, err := preview.MakePlan(t.Context(), d.Survey(d.job("prompt: '{{ID}} {{Review}}'")), d.Ledger(), preview.PlanOptions{})
		d.WantProblem(err, `"ID" holds links`)
	})
}

func TestAPlanPricesFilesFromASample(t *testing.T) {
	withDrawer(t, 30, func(d drawer) {
		for row := 1; row <= 30; row++ {
			d.file(row, fmt.Sprint(row, ".pdf"), document(fmt.Sprint(row), 100))
		}
		cost := d.Plan(d.job(""), preview.PlanOptions{Fetcher: d.Laptop().Fetcher}).Cost
		if calls, downloads := d.Gemini.Counts(), len(d.Drive.Downloads()); calls.Calls+calls.Lookups > 0 || downloads != 10 {
			t.Errorf("the plan made %d downloads, and the calls %+v", downloads, calls)
		}
		if spent := d.run("").Usage.USD; cost.USD < 0.95*spent || cost.USD > 1.05*spent {
			t.Errorf("planned %g, and spent %g", cost.USD, spent)
		}
	})
}

func TestManyPagesOfOneSlowHostAllArrive(t *testing.T) {
	withDrawer(t, 70, func(d drawer) {
		d.Web.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(3 * time.Second)
			_, _ = fmt.Fprint(w, "page ", r.URL.Path)
		})
		for row := 1; row <= 70; row++ {
			var links []string
			for page := range 15 {
				links = append(links, fmt.Sprintf("https://site.example/%d/%d", row, page))
			}
			d.Set(row, "Review", strings.Join(links, "\n"))
		}
		if report := d.run(""); d.Count("triage status", "done") != 70 {
			t.Errorf("the run ended as %+v", report)
		}
		d.WantPaid(70)
	})
}

// headsOnly sends the model the start of each file: megabytes of JSON take the race detector a minute.
type headsOnly struct{ model.Client }

func (m headsOnly) Generate(ctx context.Context, call model.Call) model.Result {
	head := call.Files[0][0]
	head.Data = head.Data[:100]
	call.Files = [][]media.File{{head}}
	return m.Client.Generate(ctx, call)
}

func TestOpenCallsHoldNoMoreThanTheBound(t *testing.T) {
	const size, rows = 15_000_000, 20
	withDrawer(t, rows, func(d drawer) {
		d.file(1, "a.png", append(photo("large"), make([]byte, size)...))
		for row := 2; row <= rows; row++ {
			d.Set(row, "Review", "a.png")
		}
		// Slow enough that the last tickets expire in line.
		d.Gemini.Latency = func(geminisim.Call) time.Duration { return ledger.FileTicketTTL + time.Second }
		laptop := d.Laptop()
		laptop.Model = headsOnly{laptop.Model}
		_, err := laptop.Run(d.T.Context(), d.job("prompt: '{{ID}} {{Review}}'"), api.Request{Spreadsheet: d.Book.ID()}, func(*ledger.Report) {})
		d.Must(err)
		if open, done := d.Gemini.Counts().MostOpen, d.Count("triage status", "done"); open > process.FileMemory/size || done != rows {
			t.Errorf("%d calls were open at once, and %d rows are done", open, done)
		}
		d.WantPaid(rows)
	})
}

func TestATryBesideARunPaysOnce(t *testing.T) {
	withDrawer(t, 1, func(d drawer) {
		d.file(1, "a.png", photo("one"))
		d.Gemini.Latency = func(geminisim.Call) time.Duration { return 20 * time.Second }
		var both sync.WaitGroup
		began := time.Now()
		both.Go(func() { d.try("", 0) })
		d.run("")
		both.Wait()
		d.Want(1, "Summary", "Read <one>.")
		d.WantPaid(1)
		if took := time.Since(began); took > ledger.FileTicketTTL {
			t.Errorf("a ticket was left to expire: they took %v on the virtual clock", took)
		}
	})
}

func TestADocumentThatTheWholeBudgetCannotCoverFailsOnlyItsRow(t *testing.T) {
	withDrawer(t, 3, func(d drawer) {
		d.file(1, "long.pdf", document("long", 1000)) // 17 cents
		d.file(2, "a.png", photo("a"))
		d.file(3, "b.png", photo("b"))
		if report := d.run("budget: 0.03"); report.Stop != nil {
			t.Errorf("the run stopped: %v", report.Stop)
		}
		d.wantError(1, "raise budget")
		d.Want(3, "Summary", "Read <b>.")
		d.run("")
		d.Want(1, "Summary", "Read <long>.")
		d.WantPaid(3)
	})
}
