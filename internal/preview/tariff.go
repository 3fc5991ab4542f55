package preview

import (
	"cmp"
	"context"
	"time"

	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model/media"
	"github.com/rowcall/rowcall/internal/model/price"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

// maxMeasured is how many answered rows are enough to learn what a call costs.
const maxMeasured = 2000

// A tariff prices a tab's requests, from one look at the ledger.
type tariff struct {
	estimate
	survey   *Survey
	shared   float64 // tokens
	keys     []table.AnswerKey
	requests []request
	places   map[table.AnswerKey]int // in keys and requests
	unpaid   []int                   // the place of each request of toBuy, in order
}

// A request is what a tariff keeps of one distinct request.
type request struct {
	rows   int     // that a run would answer with it; 0 if it only shows what a call costs
	tokens float64 // of input, guessed from its text
	worst  float64
	cells  []string // that name files
	row    int      // the first that asks it
}

// newTariff refuses a job or a tab that a run of this scope would refuse.
func newTariff(s *Survey, scope table.Scope) (*tariff, error) {
	rate, err := price.For(s.Job, time.Now())
	if err := cmp.Or(err, s.Layout.Check(s.Grid, scope)); err != nil {
		return nil, err
	}
	return &tariff{estimate: estimate{job: s.Job, rate: rate}, survey: s, shared: sharedTokens(s.Job), places: map[table.AnswerKey]int{}}, s.checkItems()
}

// note returns the place of a row's request.
func (t *tariff) note(row int, v table.Verdict) int {
	if _, known := t.places[v.Key]; !known {
		t.places[v.Key], t.keys = len(t.keys), append(t.keys, v.Key)
		t.requests = append(t.requests, request{
			tokens: t.shared + rowTokens(v.Request), worst: t.rate.Worst(v.Request, t.job.MaxOutputTokens), cells: v.Request.FileCells(), row: row,
		})
	}
	return t.places[v.Key]
}

// want is note for a row that a run would answer.
func (t *tariff) want(row int, v table.Verdict) int {
	place := t.note(row, v)
	t.requests[place].rows++
	return place
}

// settle finds which of the requests must be bought, and measures the others. It returns notes on their files.
// No more can be noted afterwards.
func (t *tariff) settle(ctx context.Context, l *ledger.Ledger, fetcher media.Fetcher) ([]words.Message, error) {
	requests := t.requests
	t.places, t.requests, t.toBuy = nil, nil, requests[:0] // in place, as there may be millions
	if err := t.survey.LookUp(ctx, l, t.keys, func(i int, call *ledger.Call) {
		r := requests[i]
		if result := call.Stored("", t.job.MaxOutputTokens); result != nil {
			t.measure(r, result)
		} else if r.rows > 0 {
			t.unpaid, t.toBuy = append(t.unpaid, i), append(t.toBuy, r)
		}
		if r.rows > 0 { // a stored answer is fetched with a ticket too
			t.largest = max(t.largest, r.worst)
		}
	}); err != nil {
		return nil, err
	}
	if err := t.seen.complete(ctx, t.survey, l, t.rate); err != nil {
		return nil, err
	}
	return t.addFiles(ctx, fetcher)
}
