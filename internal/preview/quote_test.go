package preview_test

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/standin/rig/previewtest"
)

func quote(w previewtest.World, j *job.Job, rows ...int) *preview.Quote {
	w.T.Helper()
	q, err := preview.MakeQuote(w.T.Context(), w.Survey(j), w.Ledger(), preview.QuoteOptions{Rows: rows})
	w.Must(err)
	return q
}

func TestEachOfferIsWhatItsOrderAnswers(t *testing.T) {
	for name, pick := range map[string]func(*preview.Quote) *preview.Offer{
		"run":     func(q *preview.Quote) *preview.Offer { return q.Run },
		"refresh": func(q *preview.Quote) *preview.Offer { return q.Refresh },
		"whole":   func(q *preview.Quote) *preview.Offer { return q.Whole },
	} {
		t.Run(name, func(t *testing.T) {
			previewtest.Run(t, 30, func(w previewtest.World) {
				j := w.Job(previewtest.Triage)
				liveIn(w, j)
				calls, writes := w.Gemini.Counts(), w.Sheets.Counts().Writes
				q := quote(w, j)
				if w.Gemini.Counts() != calls || w.Sheets.Counts().Writes != writes {
					w.T.Error("counting called Gemini or wrote to the sheet")
				}
				if plan := w.Plan(j, preview.PlanOptions{}); !q.Measured || math.Abs(q.Run.USD/plan.Cost.USD-1) > 0.02 || q.Try.Rows != 5 || q.Try.USD >= q.Run.USD {
					w.T.Errorf("offered %+v and to try %+v; the plan says $%g", q.Run, q.Try, plan.Cost.USD)
				}
				offer := pick(q)
				run := w.Answer(j, api.Request{Refresh: offer.Order.Refresh, Limit: offer.Order.Limit, Rows: offer.Order.Rows})
				if run.Progress.Written != offer.Rows || math.Abs(run.Usage.USD/offer.USD-1) > 0.2 {
					w.T.Errorf("offered %+v, and the run answered %d rows for $%g", offer, run.Progress.Written, run.Usage.USD)
				}
			})
		})
	}
}

func TestAQuoteForSomeRowsSaysWhatEachNeeds(t *testing.T) {
	previewtest.Run(t, 30, func(w previewtest.World) {
		j := w.Job(previewtest.Triage)
		liveIn(w, j)
		const header, stale, done, failedOnce, broken = 1, 3, 7, 9, 14
		q := quote(w, j, header, stale, done, failedOnce, broken)
		if got, want := []preview.Order{q.Run.Order, q.Refresh.Order}, []preview.Order{{Rows: []int{failedOnce}}, {Refresh: true, Rows: []int{stale}}}; !cmp.Equal(got, want) {
			w.T.Errorf("got the orders %+v, want %+v", got, want)
		}
		if c := q.Counts; c.Rows != 4 || c.Error != 2 || len(q.Stuck) != 1 || q.Stuck[0].Row != broken || !strings.Contains(q.Stuck[0].Error, "#REF!") {
			w.T.Errorf("got %+v, and stuck %+v", c, q.Stuck)
		}
	})
}

func TestAnOutlineNamesTheColumnsThatATemplateWants(t *testing.T) {
	t.Parallel()
	for want, lines := range map[preview.Likely][]string{
		{Text: "Review", Language: "en"}:         {"When|Page|Review", "2026-11-01 10:00:00|https://shop.example/a-long-address|It leaks"},
		{Text: "感想", File: "写真", Language: "ja"}: {"写真|感想", "receipts/photo-0001.jpg|とても良いです"},
		{Text: "Avis", File: "Scan"}:             {"Scan|Avis", "https://drive.google.com/file/d/1AbCdEfGhIjKlMnOpQrStUvWxYz012345/view|Très déçu"},
	} {
		top := &grid.Grid{}
		for i, line := range lines {
			row := grid.Row{Index: i}
			for text := range strings.SplitSeq(line, "|") {
				row.Set(row.Width(), grid.TextCell(text))
			}
			top.Rows = append(top.Rows, row)
		}
		if got := preview.NewOutline(job.Fields{"name": "n"}.Sketch(), top).Likely; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
