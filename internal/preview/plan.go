package preview

import (
	"context"
	"time"

	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/media"
	"github.com/rowcall/rowcall/internal/model/price"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

// maxMeasured is how many answered rows are enough to learn what a call costs.
const maxMeasured = 2000

// PlanOptions are those of the run that is planned.
type PlanOptions struct {
	Limit   int // 0 for all rows
	Refresh bool
	Fetcher media.Fetcher // reads a sample of the files; nil to guess without
}

// A Plan is what a run would do if it started now.
type Plan struct {
	Job   string `json:"job"`
	Model string `json:"model"`
	Tab   string `json:"tab"`
	model.Destination

	Items []ItemPlan `json:"items,omitempty"`

	Answer Answer       `json:"answer"`
	Others table.Counts `json:"others"` // the rows that get no answer; those beyond the limit are remaining
	First  *Prompt      `json:"first_prompt,omitempty"`
	Cost   Cost         `json:"cost"`
	Time   *Time        `json:"time,omitempty"`            // nil if there is nothing to do, or no budget for it
	Sheets *Requests    `json:"sheets_requests,omitempty"` // nil for a file

	Notes     []string        `json:"notes,omitempty"` // on the rows that where leaves out, and on files
	NoteWords []words.Message `json:"-"`
}

// Answer sorts the rows that a run would answer: Rows = Calls + Repeats + Stored.
type Answer struct {
	Rows     int `json:"rows"`
	Calls    int `json:"calls"`           // one for each distinct request that must be bought
	Repeats  int `json:"repeats"`         // rows that ask what an earlier one asks
	Stored   int `json:"stored"`          // rows whose request has been paid for
	Replaced int `json:"replaced"`        // of Rows, those that hold an older answer
	Added    int `json:"added,omitempty"` // of Rows, those that keep their answer, and get only their empty cells filled
	Retried  int `json:"retried"`         // of Rows, those that say error:
}

// A Prompt is what the model would get for one row.
type Prompt struct {
	Row      int    `json:"row"` // from 1
	System   string `json:"system,omitempty"`
	Prompt   string `json:"prompt"`
	Examples int    `json:"examples,omitempty"`
}

// MakePlan plans a run. It refuses a job or a tab that the run would refuse.
func MakePlan(ctx context.Context, s *Survey, l *ledger.Ledger, options PlanOptions) (*Plan, error) {
	j := s.Job
	rate, err := price.For(j, time.Now())
	if err != nil {
		return nil, err
	}
	if err := s.Layout.Check(s.Grid, table.Scope{All: true, Refresh: options.Refresh}); err != nil {
		return nil, err
	}
	if err := s.checkItems(); err != nil {
		return nil, err
	}
	p := &Plan{Items: s.planItems(), Job: j.Name, Model: j.Model, Tab: s.Grid.Title, NoteWords: s.Layout.Notes(s.Grid, true)}
	if p.Destination, err = model.Resolve(j.Route()); err != nil {
		return nil, err
	}
	e := estimate{job: j, rate: rate}
	keys, requests := p.sortRows(s, &e, options)
	if err := s.LookUp(ctx, l, keys, func(i int, call *ledger.Call) {
		r := requests[i]
		if result := call.Stored("", j.MaxOutputTokens); result != nil {
			p.Answer.Stored += r.rows
			e.measure(r, result)
		} else if r.rows > 0 {
			p.Answer.Calls, p.Answer.Repeats = p.Answer.Calls+1, p.Answer.Repeats+r.rows-1
			e.toBuy = append(e.toBuy, r)
		}
		if r.rows > 0 { // a stored answer is fetched with a ticket too
			e.largest = max(e.largest, r.worst)
		}
	}); err != nil {
		return nil, err
	}
	if err := e.seen.complete(ctx, s, l, rate); err != nil {
		return nil, err
	}
	notes, err := e.addFiles(ctx, options.Fetcher)
	if err != nil {
		return nil, err
	}
	p.NoteWords = append(p.NoteWords, notes...)
	for _, note := range p.NoteWords {
		p.Notes = append(p.Notes, note.Error())
	}
	p.Cost, p.Sheets = e.cost(), sheetsRequests(s, p.Answer.Rows)
	p.Time = e.time(s, p.Answer.Rows, p.Cost)
	return p, nil
}

// A request is what a plan keeps of one distinct request.
type request struct {
	rows   int     // that the run would answer with it; 0 if it only shows what a call costs
	tokens float64 // of input, guessed from its text
	worst  float64
	cells  []string // that name files
	row    int      // the first that asks it
}

// sortRows counts the rows, and returns the distinct requests that are wanted, with some that are done.
func (p *Plan) sortRows(s *Survey, e *estimate, options PlanOptions) (keys []table.AnswerKey, requests []request) {
	places, shared := map[table.AnswerKey]int{}, sharedTokens(s.Job)
	note := func(row int, v table.Verdict) *request {
		if _, known := places[v.Key]; !known {
			places[v.Key], keys = len(keys), append(keys, v.Key)
			requests = append(requests, request{
				tokens: shared + rowTokens(v.Request),
				worst:  e.rate.Worst(v.Request, s.Job.MaxOutputTokens),
				cells:  v.Request.FileCells(), row: row,
			})
		}
		return &requests[places[v.Key]]
	}
	for row, v := range s.Rows(options.Refresh) {
		e.seen.noteRow(v)
		if !v.Wanted() || options.Limit > 0 && p.Answer.Rows == options.Limit {
			p.Others.Add(v)
			if v.Wanted() && p.Others.Remaining <= maxMeasured || v.State == table.Done && p.Others.Done <= maxMeasured {
				note(row.Index, v)
			}
			continue
		}
		note(row.Index, v).rows++
		p.Answer.add(v)
		if p.First == nil {
			p.First = &Prompt{Row: row.Index + 1, System: v.Request.System, Prompt: v.Request.Prompt, Examples: len(v.Request.Shots)}
		}
	}
	return keys, requests
}

func (a *Answer) add(v table.Verdict) {
	a.Rows++
	switch answered := v.Receipt.Answered; {
	case v.Erred():
		a.Retried++
	case v.Adds():
		a.Added++
	case answered != table.AnswerKey{} && answered != v.Key:
		a.Replaced++
	}
}
