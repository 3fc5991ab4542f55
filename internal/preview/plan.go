package preview

import (
	"context"

	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/media"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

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
	t, err := newTariff(s, table.Scope{All: true, Refresh: options.Refresh})
	if err != nil {
		return nil, err
	}
	p := &Plan{Items: s.planItems(), Job: j.Name, Model: j.Model, Tab: s.Grid.Title, NoteWords: s.Layout.Notes(s.Grid, true)}
	if p.Destination, err = model.Resolve(j.Route()); err != nil {
		return nil, err
	}
	p.sortRows(t, options)
	notes, err := t.settle(ctx, l, options.Fetcher)
	if err != nil {
		return nil, err
	}
	p.NoteWords = append(p.NoteWords, notes...)
	for _, note := range p.NoteWords {
		p.Notes = append(p.Notes, note.Error())
	}
	a := &p.Answer
	for _, r := range t.toBuy {
		a.Calls, a.Repeats = a.Calls+1, a.Repeats+r.rows-1
	}
	a.Stored = a.Rows - a.Calls - a.Repeats
	p.Cost, p.Sheets = t.cost(), sheetsRequests(s, a.Rows)
	p.Time = t.time(s, a.Rows, p.Cost)
	return p, nil
}

// sortRows counts the rows, and notes the requests that are wanted, with some that only show what a call costs.
func (p *Plan) sortRows(t *tariff, options PlanOptions) {
	for row, v := range t.survey.Rows(options.Refresh) {
		t.seen.noteRow(v)
		if !v.Wanted() || options.Limit > 0 && p.Answer.Rows == options.Limit {
			p.Others.Add(v)
			if v.Wanted() && p.Others.Remaining <= maxMeasured || v.State == table.Done && p.Others.Done <= maxMeasured {
				t.note(row.Index, v)
			}
			continue
		}
		t.want(row.Index, v)
		p.Answer.add(v)
		if p.First == nil {
			p.First = &Prompt{Row: row.Index + 1, System: v.Request.System, Prompt: v.Request.Prompt, Examples: len(v.Request.Shots)}
		}
	}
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
