package preview

import (
	"context"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model/media"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

const maxStuck = 3

// TrySample is what the editor tries.
var TrySample = Sample{Size: 5, Seed: 1}

// QuoteOptions say what is counted, and for whom.
type QuoteOptions struct {
	Rows    []int         // from 1; nil for the whole tab
	Fetcher media.Fetcher // reads a sample of the files; nil to guess without
	Reader  words.Reader
}

// A Quote says what each of a job's buttons would answer and cost. An offer with no rows is nil.
type Quote struct {
	Model    string       `json:"model"`
	Budget   float64      `json:"budget"`
	Measured bool         `json:"measured"` // the costs go by stored answers, and are no mere guess
	Grouped  bool         `json:"grouped"`
	Counts   table.Counts `json:"counts"`
	Stuck    []StuckRow   `json:"stuck,omitempty"` // the first few rows in error that no run would ask about again

	Run     *Offer `json:"run,omitempty"`     // the rows with no answer, or with an error that may pass
	Refresh *Offer `json:"refresh,omitempty"` // the stale rows, with those of Run if a request cannot name them
	Try     *Offer `json:"try,omitempty"`
	Whole   *Offer `json:"whole,omitempty"` // those of Run and the stale ones together
}

// A StuckRow needs a person to change something.
type StuckRow struct {
	Row   int    `json:"row"` // from 1
	Error string `json:"error"`
}

// An Offer is some rows, about what their answers cost, and how to ask for them.
type Offer struct {
	Rows  int     `json:"rows"`
	USD   float64 `json:"usd"`
	Time  string  `json:"time,omitempty"` // how long a run takes and why, in words
	Order Order   `json:"order"`
}

// An Order holds the keys of a request to run that say which rows it is for.
type Order struct {
	Refresh bool  `json:"refresh,omitempty"`
	Limit   int   `json:"limit,omitempty"`
	Rows    []int `json:"rows,omitempty"` // from 1
}

// MakeQuote counts a tab, or some of its rows, for free. It refuses a job or a tab that a run would refuse.
func MakeQuote(ctx context.Context, s *Survey, l *ledger.Ledger, options QuoteOptions) (*Quote, error) {
	t, err := newTariff(s, table.Scope{All: options.Rows == nil})
	if err != nil {
		return nil, err
	}
	q := &Quote{Model: s.Job.Model, Budget: s.Job.Budget, Grouped: s.Job.Grouped()}
	bill := &offers{tariff: t, reader: options.Reader, asks: map[int]int{}}
	needed, stale := q.sortRows(s, bill, options)
	if _, err := bill.settle(ctx, l, options.Fetcher); err != nil {
		return nil, err
	}
	q.Measured = len(bill.billedOutputs) > 0

	both := slices.Sorted(slices.Values(slices.Concat(needed, stale)))
	if options.Rows != nil {
		q.Run, q.Refresh = bill.offer(needed, Order{Rows: numbers(needed)}), bill.offer(stale, Order{Refresh: true, Rows: numbers(stale)})
		return q, nil
	}
	q.Run, q.Try = bill.offer(needed, Order{}), bill.offer(TrySample.Draw(both), Order{})
	q.Whole = bill.offer(both, Order{Refresh: true, Limit: len(both)})
	if q.Refresh = q.Whole; len(stale) == 0 || !q.Grouped && len(stale) <= ledger.MaxPicks {
		q.Refresh = bill.offer(stale, Order{Refresh: true, Rows: numbers(stale)})
	}
	return q, nil
}

// sortRows counts the rows, and returns those that a run would answer, and those that only a refresh would.
func (q *Quote) sortRows(s *Survey, bill *offers, options QuoteOptions) (needed, stale []int) {
	selected := map[int]bool{}
	for _, number := range options.Rows {
		selected[number-1] = true
	}
	done := 0
	for row, v := range s.Rows(false) {
		bill.seen.noteRow(v)
		if v.State == table.Done && done < maxMeasured {
			done++
			bill.note(row.Index, v)
		}
		if options.Rows != nil && !selected[row.Index] {
			continue
		}
		q.Counts.Add(v)
		switch {
		case v.Wanted():
			needed, bill.asks[row.Index] = append(needed, row.Index), bill.want(row.Index, v)
		case v.State == table.Stale:
			if v = s.Layout.Judge(row, table.Scope{All: true, Refresh: true}); v.Wanted() {
				stale, bill.asks[row.Index] = append(stale, row.Index), bill.want(row.Index, v)
			}
		case v.State == table.Error && len(q.Stuck) < maxStuck:
			q.Stuck = append(q.Stuck, StuckRow{Row: row.Index + 1, Error: s.whyStuck(row, options.Reader)})
		}
	}
	return needed, stale
}

func (s *Survey) whyStuck(row grid.Row, reader words.Reader) string {
	if _, cause := s.Layout.Request(row); !cause.IsZero() {
		return reader.Say(cause)
	}
	return row.At(s.Layout.Status).Shown
}

func numbers(indexes []int) []int {
	numbered := make([]int, len(indexes))
	for i, index := range indexes {
		numbered[i] = index + 1
	}
	return numbered
}

// offers prices any set of a tab's rows.
type offers struct {
	*tariff
	reader words.Reader
	asks   map[int]int // for each row that may be offered, the place of its request
}

func (t *offers) offer(rows []int, order Order) *Offer {
	if len(rows) == 0 {
		return nil
	}
	e, counted := t.estimate, map[int]bool{}
	e.toBuy = nil
	for _, row := range rows {
		if at, unpaid := slices.BinarySearch(t.unpaid, t.asks[row]); unpaid && !counted[at] {
			counted[at], e.toBuy = true, append(e.toBuy, t.toBuy[at])
		}
	}
	cost := e.cost()
	offer := &Offer{Rows: len(rows), USD: cost.USD, Order: order}
	if took := e.time(t.survey, len(rows), cost); took != nil && len(e.toBuy) > 0 {
		offer.Time = t.reader.Say(words.New("time.note", "Time: %s. That is an estimate: %s.", took.Summary(), took.Basis()))
	}
	return offer
}
