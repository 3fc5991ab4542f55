package writeback

import (
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

// A view is the writer's reading of the tab, which each batch keeps current.
type view struct {
	*table.Layout
	grid   *grid.Grid
	steady bool // no row moved while it was read
	narrow bool // it holds only the header and the picked rows

	unread *table.Unused // the columns that it leaves out, if any

	unused   bool // it was read for a plan that had no time left
	triggers int  // how many came before that reading

	evidence table.Evidence // for a run that accepts stale answers

	items     map[int]*itemView // the targets that have been read, by output
	itemNotes []words.Message   // of their latest review

	unadded []table.Verdict // of the groups that have no row

	needsColumns bool // some row has something to be written

	pending, untried bool // as in [table.Verdict], of some row in scope

	wanted [][]wantedRow // the rows that needed an answer when it was read, ascending, in chunks that are looked up at once
	byKey  keyIndex      // the same
}

type wantedRow struct {
	row    int
	key    table.AnswerKey
	pickID string // empty unless the row is picked
	erred  bool
	stale  bool // it holds an older answer
}

// index finds the rows that need an answer.
func (v *view) index(scope table.Scope) {
	for _, verdict := range v.unadded {
		v.pending, v.untried = v.pending || verdict.Pending, v.untried || verdict.Untried
	}
	for _, row := range v.grid.From(v.First) {
		verdict := v.Judge(row, scope)
		v.needsColumns = v.needsColumns || verdict.Wanted() || verdict.InScope && verdict.State == table.Error
		v.pending, v.untried = v.pending || verdict.InScope && verdict.Pending, v.untried || verdict.InScope && verdict.Untried
		if !verdict.Wanted() {
			continue
		}
		w := wantedRow{row: row.Index, key: verdict.Key, erred: verdict.Erred(), stale: verdict.Receipt.Answered != table.AnswerKey{}}
		if verdict.Picked {
			w.pickID = verdict.ID
		}
		if len(v.wanted) == 0 || len(v.wanted[len(v.wanted)-1]) == lookupsAtOnce {
			v.wanted = append(v.wanted, make([]wantedRow, 0, min(lookupsAtOnce, len(v.grid.Rows))))
		}
		v.wanted[len(v.wanted)-1] = append(v.wanted[len(v.wanted)-1], w)
	}
	v.byKey = newKeyIndex(v.wanted)
}

func (v *view) batch(rows []int, edit func(grid.Row) []grid.Change) grid.Batch {
	inputs := slices.DeleteFunc(slices.Clone(v.Inputs), func(column int) bool { return column < 0 }) // another job has yet to add it
	return grid.Batch{Known: v.grid, Header: v.Header, Inputs: inputs, Rows: rows, Edit: edit}
}

// count sorts all of the tab's rows, whichever the run is for. A narrow view cannot, and returns nil.
func (v *view) count() (*table.Counts, []table.Cause) {
	if v.narrow {
		return nil, nil
	}
	counts, causes := &table.Counts{}, v.Causes()
	for _, row := range v.grid.From(v.First) {
		verdict := v.Judge(row, table.Scope{All: true})
		counts.Add(verdict)
		causes.Add(row, verdict)
	}
	for _, verdict := range v.unadded {
		counts.Add(verdict)
	}
	return counts, causes.Commonest()
}

// served returns the picks that need no answer, or whose rows have gone. A run that goes on keeps those that wait.
func (v *view) served(run *ledger.Run, needs ledger.Needs, goesOn bool) map[string]ledger.ServedPick {
	served := map[string]ledger.ServedPick{}
	for id, pick := range run.Picks {
		if _, needed := needs.Picked[id]; !needed {
			served[id] = ledger.ServedPick{Pick: pick}
		}
	}
	if len(served) == 0 {
		return nil
	}
	for _, row := range v.grid.From(v.First) {
		verdict := v.Judge(row, run.Scope())
		if pick, ok := served[verdict.ID]; ok && goesOn && verdict.Pending {
			delete(served, verdict.ID)
		} else if ok {
			served[verdict.ID] = ledger.ServedPick{Pick: pick.Pick, Verdict: verdict}
		}
	}
	return served
}
