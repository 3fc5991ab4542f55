package ledger

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
)

// maxWastedPasses keeps inputs that never hold still from keeping a run paying.
const maxWastedPasses = 3

// A Pass is one trip of ingest down the rows that needed an answer when writeback last read the sheet.
type Pass struct {
	Number int   `json:"number"`
	Cursor int   `json:"cursor"`          // the next row to look at
	End    int   `json:"end"`             // just past the last one
	Again  []int `json:"again,omitempty"` // rows to look at first: picks, and those whose tickets came to nothing
	Room   int   `json:"room"`            // how many more tickets the cursor may give out

	Needs map[table.AnswerKey]float64 `json:"needs,omitempty"` // the worst cases of requests whose files outgrew a ticket

	PageRows int `json:"page_rows,omitempty"` // the most rows to read at once

	Findings table.Findings `json:"findings,omitzero"` // of the reading that opened it

	Base       int  `json:"base,omitempty"`       // Progress.Written when the current selection was taken up
	Opening    int  `json:"opening,omitempty"`    // Progress.Written when the pass opened
	Strays     bool `json:"strays,omitempty"`     // it got an answer that no row wanted any more
	Wasted     int  `json:"wasted,omitempty"`     // passes in a row, since the last trigger, that may have been in vain
	Abandoned  bool `json:"abandoned,omitempty"`  // its writeback died
	Superseded bool `json:"superseded,omitempty"` // and a new command, with a new budget, took over
	Cut        bool `json:"cut,omitempty"`        // it gives out no more tickets
}

// Pending reports whether ingest has rows left to look at.
func (p *Pass) Pending() bool { return len(p.Again) > 0 || p.Onward() }

// Onward reports whether the cursor has further to go.
func (p *Pass) Onward() bool { return p.Cursor < p.End && p.Room > 0 }

func (p *Pass) cutShort() { p.Cursor, p.Again, p.Cut = p.End, nil, true }

func (p *Pass) revisit(row int) {
	if !p.Cut && !slices.Contains(p.Again, row) {
		p.Again = append(p.Again, row)
	}
}

// PassOver reports whether the pass has nothing left to give out or to wait for.
func (r *Run) PassOver() bool { return !r.Pass.Pending() && len(r.Tickets) == 0 }

// Allowance returns how many more rows the selection's limit lets the run answer, or false if it has none.
func (r *Run) Allowance(written int) (rows int, limited bool) {
	return max(0, r.Selection.Limit-(written-r.Pass.Base)), r.Selection.Limit > 0
}

// BeginReading notes, before writeback reads the sheet between passes, which triggers that
// reading will cover. An edited job takes effect here.
func (r *Run) BeginReading() {
	if r.State != Running {
		return
	}
	if r.Triggers > r.TriggersRead {
		r.TriggersRead, r.Pass.Wasted = r.Triggers, 0
	}
	if r.NextSpec != nil {
		if r.Pass.Superseded && r.NextSpec.Job.Budget != r.Spec.Job.Budget {
			r.Budget.Spent = 0 // a killed command spent that under its own budget
		}
		r.setSpec(*r.NextSpec)
		r.NextSpec = nil
	}
}

// Needs is what a reading of the sheet found in need of an answer.
type Needs struct {
	Rows     []int          // ascending; picked rows are not among them
	Picked   map[string]int // where each picked row now is
	Replaces bool           // some hold an older answer
	PageRows int
	Findings table.Findings
}

// None reports whether no row needs an answer.
func (n Needs) None() bool { return len(n.Rows)+len(n.Picked) == 0 }

// First returns a row that will be among the first to be asked for.
func (n Needs) First() int {
	if len(n.Picked) > 0 {
		return slices.Min(slices.Collect(maps.Values(n.Picked)))
	}
	return n.Rows[0]
}

// OpenPass sets ingest to work on the picks and then the other rows.
// It halts the run instead if passes are getting nowhere.
func (r *Run) OpenPass(needs Needs, now time.Time) {
	if r.State != Running || r.NextSpec != nil {
		return
	}
	last, total := r.Pass, len(needs.Rows)+len(needs.Picked)
	switch {
	case last.Number == 0 || last.Cut:
	case last.Strays || needs.Replaces && r.Selection.Refresh || r.Progress.Written == last.Opening:
		last.Wasted++
	default: // it only has to go on to rows that have arrived
		last.Wasted = 0
	}
	if last.Wasted >= maxWastedPasses {
		r.Halt(problem.New(problem.Unsettled, "run.unsettled", `what is under "%s" keeps changing before its answers can be written (rows left: %d); `+
			"wait until people and scripts have stopped changing it, then run again", strings.Join(r.Spec.Job.Template().Inputs(), `", "`), total))
		return
	}
	r.Pass = Pass{
		Number: last.Number + 1, Room: len(needs.Rows), PageRows: needs.PageRows, Findings: needs.Findings,
		Base: last.Base, Opening: r.Progress.Written, Wasted: last.Wasted,
	}
	if len(needs.Rows) > 0 {
		r.Pass.Cursor, r.Pass.End = needs.Rows[0], needs.Rows[len(needs.Rows)-1]+1
	}
	if _, limited := r.Allowance(r.Progress.Written); !limited {
		r.Pass.Room = r.Pass.End // rows may be sorted into the cursor's way
	}
	for _, id := range slices.Sorted(maps.Keys(r.Picks)) {
		pick := r.Picks[id]
		if row, found := needs.Picked[id]; found {
			pick.Row = row
		}
		r.Picks[id] = pick
		r.Pass.revisit(pick.Row)
	}
	r.Progress.Total = r.Progress.Written + total
	r.Window.open(now)
}

// NoteStrays records answers that no row wanted by the time they came.
// If that is nearly all that the pass gets, it ends early rather than pay for more.
func (p *Pass) NoteStrays(strays, placed int) {
	p.Strays = p.Strays || strays > 0
	if strays >= firstWindow/2 && placed == 0 {
		p.Cursor = p.End
	}
}
